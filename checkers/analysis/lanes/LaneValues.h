/// \file
/// Whether a lane holds the value that it should, found on demand.
///
/// A search goes backward over (node, expected, actual). Each of the two is a symbolic value, and
/// stepping back over a move that the lane executes replaces a cell by the move's source. They
/// agree on a path once they are one cell or one constant, or the expected value is undefined.
/// Two computations count as different, even where they would give the same bits.
#pragma once

#include "checkers/analysis/Origins.h"
#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {

struct LaneDifference {
  /// From where the two were seen to differ to the node where the search began.
  std::vector<NodeId> Path;
  /// What computed the expected value; empty for a constant or an argument.
  std::optional<InstrId> Origin;
};

/// A way to \p At on which the two differ. If the lane is not awake there, it is expected to keep
/// what it held when it was parked, whatever whole-wave code has written since.
std::optional<LaneDifference> findDifference(LaneSearch &Search, LanePoint At, ValueOrigin Expected,
                                             ValueOrigin Actual);

} // namespace amdgpulint
