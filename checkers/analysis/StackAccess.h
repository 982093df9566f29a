/// \file
/// Loads and stores whose address is the same for every lane, as those of the stack are.
#pragma once

#include "checkers/analysis/Origins.h"

namespace amdgpulint {

struct StackAccess {
  /// The first register of the buffer resource; 0 for a scratch instruction.
  Cell Buffer = 0;
  /// Where its base register comes from, without what was added on the way.
  Origins::Set Base;
  /// In bytes for each lane, from the base.
  int64_t Offset = 0;
  unsigned Size = 0;

  bool hasBaseOf(const StackAccess &Other) const {
    return Buffer == Other.Buffer && Base == Other.Base;
  }
  bool overlaps(const StackAccess &Other) const {
    return hasBaseOf(Other) && Offset < Other.Offset + Other.Size && Other.Offset < Offset + Size;
  }
};

/// Encoded code does not tell the stack from other buffers, so there `Buffer` has to.
std::optional<StackAccess> stackAccessOf(Context &Ctx, const Instruction &I);

} // namespace amdgpulint
