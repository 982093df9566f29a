/// \file
/// A file's text under line edits. It keeps the byte-order mark and every line end as they are, and
/// remembers where each line came from.
#pragma once

#include "driver/support/Outcome.h"

namespace amdgpulint {

class EditedText {
public:
  /// \p Bytes must outlive this. Lines are counted as `Source::text` counts them.
  explicit EditedText(llvm::StringRef Bytes);

  /// Applies, of \p Fixes, each that keeps clear of the lines that those before it touch. Their
  /// line numbers are those of the text as it now stands.
  void apply(llvm::ArrayRef<const Fix *> Fixes);

  /// Where a line comes from.
  struct Origin {
    /// The line that it is, or stands for, in the original. 0 if it was added.
    unsigned Line = 0;
    /// An edit wrote its text.
    bool IsNew = false;
    /// It was moved, or added by a fix that moves others.
    bool IsInMove = false;
  };
  unsigned size() const { return Lines.size(); }
  Origin originOf(unsigned Line) const {
    return Line - 1 < size() ? Lines[Line - 1].From : Origin();
  }

  std::string bytes() const;
  /// The change so far, as `diff -u` would show it and `patch -p0` takes it.
  std::string diff(llvm::StringRef Path) const;

private:
  struct Line {
    std::string Text;
    llvm::StringRef End;
    Origin From;
  };
  static std::vector<Line> linesOf(llvm::StringRef Bytes);

  llvm::StringRef Original;
  std::vector<Line> Lines;
};

} // namespace amdgpulint
