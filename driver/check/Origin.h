/// \file
/// Tells whose fault a finding is, as far as one snapshot shows. Blame may correct it.
#pragma once

#include "checkers/core/Checker.h"
#include "driver/input/Snapshot.h"

namespace amdgpulint {

FaultOrigin originOf(const Finding &Found, const Checker &Rule, const Snapshot &Now);

/// Whether llc printed \p Mir. People leave out the fields that it writes for every function.
bool isPrintedByLlc(llvm::StringRef Mir);

} // namespace amdgpulint
