/// \file
/// A fault that a specific rule explains is reported once, by that rule.
#pragma once

#include "driver/support/Job.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

const Checker &ruleOf(const Job &Task, const LocatedFinding &Found);

/// Removes what a rule that samples has found in a function where a rule about values has an
/// error, unless blame has observed that they come from different passes. The findings from index
/// \p First on are those of one compile.
void dropExplained(const Job &Task, std::vector<LocatedFinding> &Findings, size_t First = 0);

} // namespace amdgpulint
