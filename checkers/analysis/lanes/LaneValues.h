/// \file
/// Whether a lane holds the value that it should, found on demand.
///
/// A search goes backward over (node, expected, actual). Each of the two is a symbolic value, and
/// stepping back over a move that the lane executes replaces a cell by the move's source. They
/// agree on a path once they are one cell or one constant, or the expected value is undefined.
/// Two computations count as different, even where they would give the same bits.
#pragma once

#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {

struct LaneValue {
  enum class Kind : uint8_t { Held, Constant, Undefined, Computed };
  Kind Is = Kind::Held;
  Home At;
  /// The constant, or the instruction that computed it.
  int64_t Detail = 0;

  static LaneValue in(Cell C) { return {Kind::Held, {C}}; }
  /// The same value in terms of what held it before \p I, which the lane executes.
  LaneValue before(const Function &F, const Instruction &I) const;
  bool isHeld() const { return Is == Kind::Held; }
  auto operator<=>(const LaneValue &) const = default;
};

struct LaneDifference {
  /// From where the two were seen to differ to the node where the search began.
  std::vector<NodeId> Path;
  /// What computed the expected value; empty for a constant or an argument.
  std::optional<InstrId> Origin;
};

/// A way to \p At on which the two differ. If the lane is not awake there, it is expected to keep
/// what it held when it was parked, whatever whole-wave code has written since.
std::optional<LaneDifference> findDifference(LaneSearch &Search, LanePoint At, LaneValue Expected,
                                             LaneValue Actual);

/// The same for a lane that is off from the function's entry to \p At: the caller's.
std::optional<LaneDifference> findCallersLoss(LaneSearch &Search, LanePoint At, LaneValue Value);

} // namespace amdgpulint
