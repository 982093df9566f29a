/// \file
/// `--emit`: repaired assembly for a user whose llc miscompiles their code.
#pragma once

#include "driver/report/Report.h"
#include "driver/run/Runner.h"

namespace amdgpulint {

/// Cures what it can in a copy of \p In, compiles that, cures the rest in the assembly, and writes
/// it to \p Path. Unless every error is shown to be gone it writes nothing, and adds the reason to
/// `NotChecked`.
void emitRepaired(Input &In, Report &Verdict, const std::string &Path, RunLimits Limits);

} // namespace amdgpulint
