/// \file
/// A line of MIR as people would read it out.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpulint {

/// Registers are spelled as in messages, `s[4:5]` for `$sgpr4_sgpr5`. Memory operands, debug
/// locations and the flags that only steer the allocator are left out.
class PlainMir {
public:
  explicit PlainMir(llvm::StringRef Line);

  const std::string &text() const { return Text; }
  /// Where a byte offset of the line has gone.
  size_t offsetOf(size_t InLine) const {
    return InLine < Moved.size() ? Moved[InLine] : Text.size();
  }

private:
  std::string Text;
  std::vector<size_t> Moved;
};

} // namespace amdgpulint
