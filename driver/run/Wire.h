/// \file
/// Carries an outcome from a child process to its parent, which is the same program.
#pragma once

#include "driver/support/Outcome.h"

namespace amdgpulint {

std::string encodeOutcome(Outcome Result);
/// \p Bytes must be all that `encodeOutcome` returned.
Outcome decodeOutcome(llvm::StringRef Bytes);

} // namespace amdgpulint
