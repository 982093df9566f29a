/// \file
/// Inline assembly that writes an output and then reads an input in the same register. Unless the
/// output is marked with `&`, the allocator takes the statement to read all before it writes any.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

struct EarlyClobber {
  InstrId Write, Read;
  /// As the text numbers them.
  unsigned Output, Input;
  Cell Shared;
};

/// The first one in \p Asm. Only the text tells an input from an output that shares its register,
/// so a statement whose lines are not its instructions, one for one, has none.
std::optional<EarlyClobber> findEarlyClobber(const Function &F, const Instruction &Asm);

} // namespace amdgpulint
