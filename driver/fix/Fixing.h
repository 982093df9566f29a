/// \file
/// `--fix` and `--diff`.
#pragma once

#include "driver/fix/Repairer.h"
#include "driver/report/Report.h"

namespace amdgpulint {

/// Reads each text input now and has the checks use that copy, so that the lines which they name
/// are the lines which get edited.
void holdTexts(std::vector<Input> &Inputs);

/// The errors of \p In that no comment or baseline waives, and the project does not make warnings.
std::vector<FindingRef> activeErrorsOf(Input &In, const Report &Verdict);

/// Writes the verified fixes to the files. What cannot be written is added to `NotChecked`.
void fixFiles(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits);

/// The same fixes as a patch, with no file changed.
std::string diffFiles(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits);

} // namespace amdgpulint
