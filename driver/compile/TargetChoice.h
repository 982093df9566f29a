/// \file
/// Settles the triple and the cpu of a compile, so that llc never falls back on the host.
#pragma once

#include "driver/compile/LlcArguments.h"
#include "driver/input/Source.h"
#include "driver/support/Job.h"

namespace amdgpulint {

/// The job's llc arguments, with `--mcpu` as `-mcpu` unless they name a cpu themselves.
llvm::Expected<LlcArguments> argumentsOf(const Job &Task);

/// The same, completed from \p Input until they name an AMDGPU triple and a cpu.
llvm::Expected<LlcArguments> argumentsToCompile(const Job &Task, const Source &Input);

} // namespace amdgpulint
