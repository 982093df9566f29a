/// \file
/// Checks a pass log as the compile that it records.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/compile/LlcArguments.h"
#include "driver/input/Source.h"

namespace amdgpulint {

/// \p Arguments may name the target. No llc is run.
llvm::Error checkPassLog(const Source &File, const LlcArguments &Arguments, Inspector &Rules);

} // namespace amdgpulint
