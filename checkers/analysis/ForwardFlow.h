/// \file
/// Solves a forward dataflow problem over the blocks of a function. A problem supplies
///
///     using State = ...;
///     State entry() const;
///     void step(State &, const Instruction &) const;
///     bool join(State &Into, const State &From) const; // whether Into changed
///
/// and, if a branch tells it something, `bool follow(State &, BlockId From, BlockId To) const`,
/// which returns false for an edge that cannot be taken. `join` must stop changing a state after a
/// bounded number of calls.
#pragma once

#include "checkers/model/Function.h"

#include "llvm/ADT/BitVector.h"

namespace amdgpulint {

template <typename Problem> class ForwardFlow {
public:
  using State = typename Problem::State;

  /// \p F and \p Rules must outlive the solution.
  ForwardFlow(const Function &F, const Problem &Rules)
      : F(F), Rules(Rules), AtStart(F.Blocks.size()) {
    solve();
  }

  /// Empty for a block that is never reached.
  const std::optional<State> &atStartOf(BlockId B) const { return AtStart[B]; }

  /// Calls \p Visit with each instruction that is reached and the state before it, in layout order.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (const Block &B : F.Blocks)
      forEachIn(B.Id, Visit);
  }
  template <typename Visitor> void forEachIn(BlockId B, Visitor &&Visit) const {
    if (!AtStart[B])
      return;
    State Now = *AtStart[B];
    for (const Instruction &I : F.body(B)) {
      Visit(I, std::as_const(Now));
      Rules.step(Now, I);
    }
  }

private:
  /// Sweeps the changed blocks in reverse post-order, so code without loops is walked once.
  void solve() {
    llvm::BitVector Changed(F.Order.size());
    AtStart[0] = Rules.entry();
    for (int Position = 0; Position >= 0;) {
      Changed.reset(Position);
      BlockId B = F.Order[Position];
      State Now = *AtStart[B];
      for (const Instruction &I : F.body(B))
        Rules.step(Now, I);
      for (BlockId Next : F.Blocks[B].Successors)
        if (propagate(Now, B, Next))
          Changed.set(F.Blocks[Next].Rank);
      Position = Changed.find_next(Position);
      if (Position < 0)
        Position = Changed.find_first();
    }
  }

  bool propagate(const State &AtEnd, BlockId From, BlockId To) {
    if constexpr (requires(State S) { Rules.follow(S, From, To); }) {
      State OnEdge = AtEnd;
      return Rules.follow(OnEdge, From, To) && merge(To, OnEdge);
    } else {
      return merge(To, AtEnd);
    }
  }

  bool merge(BlockId To, const State &Incoming) {
    if (AtStart[To])
      return Rules.join(*AtStart[To], Incoming);
    AtStart[To] = Incoming;
    return true;
  }

  const Function &F;
  const Problem &Rules;
  std::vector<std::optional<State>> AtStart;
};

} // namespace amdgpulint
