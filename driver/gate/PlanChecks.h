/// \file
/// Turns options into inputs, each with the checks to run on it.
#pragma once

#include "driver/gate/Options.h"
#include "driver/run/Input.h"

namespace amdgpulint {

llvm::Expected<std::vector<Input>> planChecks(const Options &Opts);

} // namespace amdgpulint
