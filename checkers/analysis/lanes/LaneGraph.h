/// \file
/// One lane's way through a function, as a graph of (place, lane state).
///
/// A node is a run of instructions over which `exec` does not change, with what is known of the
/// lane's mask bits at its start. A vector instruction does nothing in a node where the lane is
/// off, so ordinary searches on this graph answer questions about lanes. If the lane is active,
/// `exec` is not empty, which decides a branch on it. If it is inactive, both edges are followed.
///
/// The graph has every path that the lane can take, and more: a condition that the slice does not
/// remember may go either way each time it is tested, and so may every uniform branch.
#pragma once

#include "checkers/analysis/lanes/ExecWrites.h"
#include "checkers/analysis/lanes/LaneState.h"

namespace amdgpulint {

using NodeId = uint32_t;

struct LaneNode {
  BlockId Block;
  /// Only the last instruction can change `exec`.
  InstrId Begin, End;
  /// The lane's bit of `exec`.
  bool Active;
  /// Whether control flow has the lane on. It differs from `Active` only inside a window.
  bool Awake;
  /// The first predecessor is on a shortest path from the entry.
  llvm::SmallVector<NodeId, 2> Successors, Predecessors;
};

/// The place just before \p Instr, which is in the node or is its end.
struct LanePoint {
  NodeId Node;
  InstrId Instr;
};

class LaneGraph {
public:
  /// The coarse graph, which remembers no condition.
  explicit LaneGraph(Context &Ctx) : LaneGraph(Ctx, {}) {}
  LaneGraph(Context &Ctx, const RememberedConditions &Remembered);

  /// The lane is on as the function starts, or off. Neither node has a predecessor.
  static constexpr NodeId ActiveEntry = 0, InactiveEntry = 1;

  /// False if the graph outgrew its budget. It must not be searched then.
  bool isComplete() const { return Complete; }
  const Function &function() const { return F; }
  Context &context() const { return Ctx; }
  size_t size() const { return Nodes.size(); }
  const LaneNode &operator[](NodeId N) const { return Nodes[N]; }
  /// The nodes that \p I is in.
  llvm::ArrayRef<NodeId> nodesOf(InstrId I) const;
  /// Whether \p I, which is in \p N, does nothing to the lane.
  bool misses(const LaneNode &N, const Instruction &I) const;

private:
  class Builder;

  Context &Ctx;
  const Function &F;
  std::vector<LaneNode> Nodes;
  /// Sorted by the nodes' ends, and without empty nodes.
  std::vector<NodeId> ByPlace;
  bool Complete = true;
};

} // namespace amdgpulint
