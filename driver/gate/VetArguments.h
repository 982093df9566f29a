/// \file
/// Vets llc arguments that come from a file, which the user may never have read.
#pragma once

#include "driver/compile/LlcArguments.h"

namespace amdgpulint {

/// Leaves out the options that only print, verify or write files. Fails for those that load code or
/// read further files. \p Words may have `-` where the input stood.
llvm::Expected<LlcArguments> vetArguments(llvm::ArrayRef<std::string> Words);

} // namespace amdgpulint
