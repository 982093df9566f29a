/// \file
/// The instructions that are to run with all lanes on, in code where `exec` does not say so yet.
#pragma once

#include "checkers/model/Function.h"

#include "llvm/ADT/BitVector.h"

namespace amdgpulint::values {

/// By instruction: whether a whole-wave result is computed from it. Empty if none is.
llvm::BitVector awaitsWholeWave(const Function &F);

} // namespace amdgpulint::values
