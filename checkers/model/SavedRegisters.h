/// \file
/// The registers that a function keeps for its caller, whichever release compiled it.
#pragma once

#include "checkers/model/CellRange.h"
#include "checkers/model/Target.h"

namespace amdgpulint {

namespace abi {
/// A function that is called like a shader's returns its result in up to this many VGPRs.
constexpr unsigned ShaderResultVgprs = 136;

/// Without the return address and the stack pointer. \p Which must be known.
CellSet alwaysSaved(SavedSet Which, const Target &Chip);
/// The SGPRs that the usual convention also keeps up to release 20.
CellSet formerlySaved();
} // namespace abi

} // namespace amdgpulint
