/// \file
/// Spells the cure of a hazard as an edit.
#pragma once

#include "checkers/analysis/hazard/Hazards.h"
#include "checkers/core/Finding.h"

namespace amdgpulint::hazard {

/// What is missing, for a message: `s_waitcnt_depctr with va_vdst 0`.
std::string nameOfCure(const Breach &B, const Function &F);

/// Empty where there is no cure, or no room for one.
std::optional<Repair> repairOf(const Breach &B, const Function &F);

} // namespace amdgpulint::hazard
