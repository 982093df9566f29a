/// \file
/// Reads IR or MIR as it stands, with no compile.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/compile/LlcArguments.h"
#include "driver/input/Source.h"

namespace amdgpulint {

/// Calls \p Each for every function that the job wants. \p Arguments may name the target.
llvm::Error readUncompiled(const Source &File, const LlcArguments &Arguments,
                           const Inspector &Rules, llvm::function_ref<void(Snapshot)> Each);

} // namespace amdgpulint
