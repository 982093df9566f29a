/// \file
/// The cross-lane operations that passes moved between two snapshots in SSA form.
///
/// Passes add and remove blocks, so the active lanes are compared and not the blocks. The start of
/// each block that both snapshots have, and each kill, ties a name for lanes in one to a name in
/// the other. An operation has changed lanes if nothing ties its old name to its new one. It is
/// therefore enough for one of the two snapshots to show that a branch is uniform.
#pragma once

#include "checkers/core/Context.h"
#include "checkers/model/CrossLane.h"

namespace amdgpulint {

/// The cross-lane operations of a function in SSA form, and what each one's result depends on,
/// given how it is used.
struct LaneDependence {
  struct Operation {
    InstrId Id;
    CrossLane Is;
  };

  explicit LaneDependence(Context &Ctx);

  /// Leaves out those that never run or have no user, and compares whose mask is only read lane by
  /// lane.
  std::vector<Operation> Operations;
};

struct Motion {
  enum class Kind : uint8_t { Merged, Hoisted, Sunk };
  enum class Lanes : uint8_t { Same, Other, Unknown };

  /// In the earlier snapshot, and in the later one.
  InstrId From, To;
  CrossLane Operation;
  Kind Was;
  Lanes RunsUnder;
  /// The branch or kill between the two places, in the earlier snapshot unless it was sunk.
  std::optional<InstrId> Across;
  /// It was sunk, and an operand is now computed only for the lanes of the new place.
  bool OperandsFollowed = false;
};

struct Motions {
  Motions(Context &Before, Context &After);

  /// Those that now run under other lanes, and those merged across blocks under the same lanes.
  std::vector<Motion> Found;
  /// Why there may be more, if there may.
  const char *Gap = nullptr;
};

} // namespace amdgpulint
