/// \file
/// Checks what llc reads and writes: IR, bitcode, MIR and pass logs.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/input/Source.h"

namespace amdgpulint {

/// IR is compiled. MIR is checked as it stands, unless the arguments say where to start compiling.
llvm::Error checkLlcInput(const Source &Input, Inspector &Rules);

/// For an input that is not compiled: a mistake in llc's arguments must not pass for a check.
llvm::Error checkUnusedArguments(const Job &Task);

/// What the job's llc, embedded or named, prints for \p Input. It sets LLVM's global options.
llvm::Expected<std::string> compileToAssembly(const Job &Task, const Source &Input);

} // namespace amdgpulint
