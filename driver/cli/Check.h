/// \file
/// The `check` and `compare` commands: plan, run, judge, report.
#pragma once

#include "driver/gate/Options.h"

#include "llvm/Support/Error.h"

namespace amdgpulint {

/// Returns the exit status. An error is a fault of the command, not of one input.
llvm::Expected<int> check(Options Opts);

} // namespace amdgpulint
