/// \file
/// Finds where fences stood, in code that no longer has them.
///
/// The passes from the memory legalizer on add and remove waits, branches and cache controls, but
/// keep the accesses to shared memory, the barriers and the calls, and their order. So these
/// landmarks pair up by position, and a fence is placed beside one of its block. A fence that is
/// alone in its block is placed by counting the blocks between two landmarks. Any place between the
/// same landmarks will do, since only they can observe a fence.
#pragma once

#include "checkers/model/Function.h"
#include "checkers/model/Wait.h"

namespace amdgpulint {

struct FenceSite {
  /// In the earlier snapshot.
  InstrId Fence;
  Synchronization Order;
  /// The counters that it concerns.
  Wait Drains;
  /// In the later one: right after an instruction, or else at the start of `Block`.
  std::optional<InstrId> After;
  BlockId Block = 0;
};

/// Whether \p I is a fence that may need a wait, or the soft wait that one has become.
inline bool ordersWaves(const Instruction &I) {
  return I.is(Role::Fence) ? I.Sync.Among > Scope::Wave : I.is(Role::Wait) && I.has(Trait::Soft);
}

/// A site for each fence of \p Earlier that `ordersWaves`; nothing if one cannot be placed.
std::optional<std::vector<FenceSite>> findFenceSites(const Function &Earlier,
                                                     const Function &Later);

} // namespace amdgpulint
