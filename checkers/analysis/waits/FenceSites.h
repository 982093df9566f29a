/// \file
/// Finds where the fences of an earlier snapshot stood, in code that no longer has them.
#pragma once

#include "checkers/analysis/waits/InFlight.h"

namespace amdgpulint {

/// Whether \p I is a fence that may need a wait, or the soft wait that one has become.
bool ordersWaves(const Instruction &I);

/// A site for each fence of \p Earlier that `ordersWaves`; nothing if one cannot be placed.
///
/// The passes from the memory legalizer on add and remove waits, branches and cache controls, but
/// keep the accesses to shared memory, the barriers and the calls, and their order. So these
/// landmarks pair up by position, and a fence is placed beside one of its block. A fence that is
/// alone in its block is placed by counting the blocks between two landmarks. Any place between the
/// same landmarks will do, since only they can observe a fence.
std::optional<std::vector<FenceSite>> findFenceSites(const Function &Earlier,
                                                     const Function &Later);

} // namespace amdgpulint
