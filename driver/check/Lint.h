/// \file
/// Checks one input, whatever its kind.
#pragma once

#include "driver/input/Source.h"
#include "driver/support/Job.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

/// Whatever goes wrong is in `Outcome::NotChecked`. Compiling sets LLVM's global options and may
/// abort, so this belongs in a child process.
Outcome lint(const Job &Task, const Source &Input);

} // namespace amdgpulint
