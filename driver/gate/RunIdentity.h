/// \file
/// One spelling for all the ways to write an llc command.
#pragma once

#include "driver/compile/LlcArguments.h"

namespace amdgpulint {

/// The same whatever the order of \p Arguments, whether they spell out a default, and which name
/// they give the chip. Baselines hold it: a change here needs a new version of their format.
std::string identityOfRun(const LlcArguments &Arguments,
                          llvm::ArrayRef<std::vector<std::string>> Seds,
                          llvm::StringRef ModuleTriple);

} // namespace amdgpulint
