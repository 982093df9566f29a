/// \file
/// A symbol's address is added to the program counter, so its offset includes the bytes between the
/// instruction that reads the counter and the offset itself. Runs leave those bytes out.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint::values {

/// For an addition in real code; 0 if no counter is read for it.
int64_t distanceFromCounter(const Function &F, InstrId Adder);

/// For `SI_PC_ADD_REL_OFFSET`, which has the bytes already up to release 17. What it becomes in
/// \p Later tells.
int64_t distanceInPseudos(const Function &Earlier, const Function &Later);

} // namespace amdgpulint::values
