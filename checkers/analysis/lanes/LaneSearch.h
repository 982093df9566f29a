/// \file
/// Looks for faults coarsely, then confirms each with just the conditions that it depends on.
///
/// Remembering every condition doubles the states for each one that is tested twice. So a search
/// starts on the graph that remembers none, and each witness is replayed alone with all of them.
/// Where the replay gets stuck, that condition is remembered and the search runs again.
#pragma once

#include "checkers/analysis/lanes/LaneGraph.h"

namespace amdgpulint {

class LaneSearch {
public:
  /// Calls \p Search once for each graph, until every path that it finds is confirmed.
  /// Returns the reason if it had to stop early.
  static std::optional<std::string> run(Context &Ctx,
                                        llvm::function_ref<void(LaneSearch &)> Search);

  const LaneGraph &graph() const { return *Graph; }

  /// Whether the lane can really take \p Path, after some way from the entry to its first node.
  bool confirms(llvm::ArrayRef<NodeId> Path);

  /// Counts the work of searches on the graph. Once it returns false, they must stop.
  bool spend(size_t Steps) { return (StepsLeft -= Steps) > 0; }

private:
  explicit LaneSearch(Context &Ctx);
  using States = std::vector<LaneState>;
  /// The last node that the lane gets to on the shortest way to \p Goal.
  NodeId replayFromEntry(NodeId Goal);
  States follow(const States &Now, NodeId From, NodeId To);
  /// Picks the last condition of \p N that is not remembered yet, if there is one.
  bool rememberCondition(NodeId N);

  Context &Ctx;
  const LaneGraph *Graph;
  std::optional<LaneGraph> Refined;
  std::optional<MaskSlice> Exact;
  RememberedConditions Remembered;
  /// Learnt from the current graph.
  llvm::DenseSet<InstrId> ToRemember;
  /// The exact states on the shortest ways from the entry, which witnesses share.
  llvm::DenseMap<NodeId, States> Reached;
  bool Refuted = false;
  int64_t StepsLeft;
};

} // namespace amdgpulint
