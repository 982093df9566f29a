/// \file
/// The forms that a report can take.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

std::string textReport(const Report &Verdict, bool Color);
/// The text report's last line.
std::string textSummary(const Report &Verdict);
/// As share/report.schema.json describes it.
std::string jsonReport(const Report &Verdict);
std::string sarifReport(const Report &Verdict);

/// Whether \p Bytes are a report in any of these forms.
bool isReport(llvm::StringRef Bytes);

} // namespace amdgpulint
