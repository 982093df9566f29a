/// \file
/// `--fix`, `--diff` and `--emit`.
#pragma once

#include "driver/fix/Repairer.h"
#include "driver/report/Report.h"

namespace amdgpulint {

/// Reads each text input now and has the checks use that copy, so that the lines which they name
/// are the lines which get edited.
void holdTexts(std::vector<Input> &Inputs);

/// The findings of \p In that are errors by the project's levels, and that nothing waives.
std::vector<FindingRef> activeErrorsOf(Input &In, const Report &Verdict);

/// Writes the verified fixes to the files. What cannot be written is added to `NotChecked`.
void fixFiles(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits);

/// The same fixes as a patch, with no file changed.
std::string diffFiles(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits);

/// Cures what it can in a copy of \p In, compiles that, cures the rest in the assembly, and writes
/// it to \p Path. Unless every error is shown to be gone it writes nothing, and adds the reason to
/// `NotChecked`.
void emitRepaired(Input &In, Report &Verdict, const std::string &Path, RunLimits Limits);

} // namespace amdgpulint
