/// \file
/// Whether two places in SSA form run under the same lanes, before control flow becomes masks.
///
/// Each place gets a name for its lanes, in two parts. The first stands for the divergent branches
/// and loops that it depends on: a uniform branch passes on the name of its own block. The second
/// stands for the last kill or write of `exec`: it flows forward, a restore brings back the name
/// that was saved, and where two names meet a new one starts.
///
/// Equal names mean equal lanes. Conditions are not compared, so two branches on one condition
/// give different names.
#pragma once

#include "checkers/analysis/ssa/Divergence.h"

#include <map>

namespace amdgpulint {

class ActiveLanes {
public:
  using Name = std::pair<uint32_t, uint32_t>;

  explicit ActiveLanes(Context &Ctx) : ActiveLanes(Ctx, Ctx.get<Divergence>()) {}
  ActiveLanes(Context &Ctx, const Divergence &Parts);

  Name atStartOf(BlockId B) const { return {Controls[B], MaskAtStart[B]}; }
  /// Once \p I has run.
  Name at(const Instruction &I) const { return {Controls[I.Block], Masks[F.idOf(I)]}; }
  /// The kills that some lanes survive, and the writes of `exec`.
  llvm::ArrayRef<InstrId> changes() const { return Changes; }
  /// Those in \p B that come before \p End.
  llvm::ArrayRef<InstrId> changesIn(BlockId B, InstrId End) const;
  /// The branch or kill that left just those lanes, if one can be named.
  std::optional<InstrId> causeOf(Name Lanes) const;

private:
  using Edge = std::pair<BlockId, BlockId>;

  bool changesMask(const Instruction &I) const;
  void nameControls(const Reconvergence &Meets);
  uint32_t controlOf(BlockId B, llvm::ArrayRef<Edge> Deciders);
  uint32_t intern(std::vector<uint32_t> Key, std::optional<InstrId> Cause);
  bool nameMasks(std::vector<bool> &StartsAnew);
  uint32_t maskAfter(const Instruction &I) const;
  uint32_t maskBefore(const Instruction &I) const;

  const Function &F;
  const Values &Uses;
  const Loops &Nest;
  const Divergence &Parts;
  std::vector<uint32_t> Controls, MaskAtStart, Masks;
  std::vector<InstrId> Changes;
  std::map<std::vector<uint32_t>, uint32_t> ControlNames;
  std::vector<std::optional<InstrId>> Causes;
};

/// Whether lanes can change inside a block. It needs no analysis.
bool hasKillOrMaskWrite(const Function &F);

} // namespace amdgpulint
