/// \file
/// `--reference-llc`: a gate that fails only on what another compiler does not have.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

/// One entry for each input of \p Verdict. It has the same checks, for \p Llc, if that input goes
/// through llc and has a finding or a gap that nothing waives; the others have none.
std::vector<Input> planReference(const Report &Verdict, const std::string &Llc);

/// Waives what \p Reference has too, once its checks have been run, and lists what only it has.
/// \p Verdict then points into it.
void applyReference(llvm::ArrayRef<Input> Reference, Report &Verdict);

} // namespace amdgpulint
