/// \file
/// Differences that a correct pass may cause, given what it is allowed to assume about memory.
#pragma once

#include "checkers/analysis/values/Difference.h"
#include "checkers/analysis/values/Trace.h"

namespace amdgpulint::values {

/// Whether two accesses met at one address though the compiler could take them to be apart, and the
/// later code has them in another order.
bool reordersSeparateAccesses(const Trace &Earlier, const Trace &Later, const Scenario &Run);

} // namespace amdgpulint::values
