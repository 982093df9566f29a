/// \file
/// Which values differ from lane to lane in SSA form, which branches part the lanes, and which
/// loops they leave at different times.
///
/// A value is uniform until shown divergent. It is divergent if the hardware makes it so, if an
/// operand is, if it is a phi where two ways from a divergent branch meet, or if it is computed
/// outside a divergent loop from a value of that loop. A lane mask counts as one bit a lane.
///
/// Arithmetic is not understood, so `id / 64` is divergent, as it is to the compiler.
#pragma once

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ssa/Values.h"

namespace amdgpulint {

class Divergence {
public:
  /// The branches in \p Decided are known to send all lanes one way.
  explicit Divergence(Context &Ctx, llvm::ArrayRef<InstrId> Decided = {});

  /// If not, more may be divergent.
  bool isComplete() const { return StepsLeft >= 0; }
  static constexpr const char *IncompleteReason = "its branches have too many joins to search";

  bool isDivergent(Register R) const {
    return R.isVirtual() ? DivergentValues[R.virtualNumber()] : R.isPerLane();
  }
  /// The branch that parts the lanes at the end of \p B, if there is one.
  std::optional<InstrId> branchOf(BlockId B) const { return Branches[B]; }
  /// A branch by which some lanes leave the loop before others, if there is one.
  std::optional<InstrId> exitOf(BlockId Header) const { return Exits[Header]; }

private:
  void markInstruction(const Instruction &I);
  void markBranch(const Instruction &Branch);
  void markJoins(const Instruction &Branch);
  void markPhis(BlockId B);
  void markLoop(BlockId Header, InstrId Exit);

  const Function &F;
  const Values &Uses;
  const Loops &Nest;
  const Reconvergence &Meets;
  std::vector<bool> DivergentValues, Marked, Joins;
  std::vector<std::optional<InstrId>> Branches, Exits;
  std::vector<InstrId> Pending;
  /// For the search for joins, which takes a step for each block and each branch around it.
  int64_t StepsLeft = 2'000'000 + Loops::MaxDepth * F.Blocks.size();
};

} // namespace amdgpulint
