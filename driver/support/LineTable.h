/// \file
/// Goes from a place in a text to its line, and from a line's number to its text.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace amdgpulint {

/// Lines count from 1. The text must outlive this, and is split only on first use.
class LineTable {
public:
  explicit LineTable(llvm::StringRef Text = "") : Text(Text) {}

  unsigned size() const { return lines().size(); }
  /// Without its line end. Empty if there is no such line.
  llvm::StringRef operator[](unsigned Number) const {
    return Number - 1 < size() ? lines()[Number - 1] : "";
  }
  unsigned numberOf(const char *At) const {
    auto StartsBy = [&](llvm::StringRef Line) { return Line.begin() <= At; };
    return llvm::partition_point(lines(), StartsBy) - lines().begin();
  }

private:
  const llvm::SmallVector<llvm::StringRef, 0> &lines() const {
    if (Lines.empty())
      Text.split(Lines, '\n');
    return Lines;
  }

  llvm::StringRef Text;
  mutable llvm::SmallVector<llvm::StringRef, 0> Lines;
};

} // namespace amdgpulint
