#include "checkers/analysis/lanes/Skips.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/Moves.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {
namespace {

bool mayWake(const Instruction &I) {
  if (I.is(Role::Copy) || I.is(Role::Select))
    return true;
  if (!I.Op->Truth)
    return false;
  bool ExecIsA =
      I.is(Role::Bitwise) && !I.sources().empty() && I.sources()[0].Reg.contains(cell::Exec);
  bool ExecIsB = !ExecIsA && I.reads(cell::Exec);
  return I.Op->Truth & (ExecIsA ? truth::NotA : ExecIsB ? truth::NotB : truth::A | truth::NotA);
}

/// A fragment written by hand may start with lanes parked, and their mask in a register.
bool restoresGivenMask(const Function &F, const ExecWrites &Exec, const Skip &S) {
  return F[S.Restore].Op->Truth == truth::Or && !Exec.followsSteering(F, S.Branch);
}

bool isMaskedWrite(Context &Ctx, const ExecWrites &Exec, InstrId Id) {
  const Instruction &I = Ctx.function()[Id];
  return !Exec.isInWindow(Id) && obeysExec(I) && !perLaneCellsWritten(Ctx, I).empty();
}

/// Finds the nearest write of `exec` from \p Join on, and returns whether it is a restore. It looks
/// past a fork only for the sake of a masked write that comes before it.
bool reachRestore(Context &Ctx, BlockId Join, Skip &S, int64_t &StepsLeft) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  llvm::SmallVector<BlockId> Queue = {Join};
  llvm::SmallDenseMap<BlockId, BlockId> Previous = {{Join, NoBlock}};
  for (size_t Index = 0; Index < Queue.size() && --StepsLeft >= 0; ++Index) {
    const Block &B = F.Blocks[Queue[Index]];
    if (auto Write = llvm::find_if(B.ids(), [&](InstrId I) { return Exec.steers(I); });
        Write != B.ids().end()) {
      S.Restore = *Write;
      for (BlockId On = B.Id; On != NoBlock; On = Previous[On])
        S.Blocks.push_back(On);
      std::ranges::reverse(S.Blocks);
      return mayWake(F[S.Restore]);
    }
    if (B.Successors.size() > 1 && !std::exchange(S.Forks, true) &&
        llvm::none_of(Queue, [&](BlockId On) {
          return llvm::any_of(F.Blocks[On].ids(),
                              [&](InstrId I) { return isMaskedWrite(Ctx, Exec, I); });
        }))
      break;
    for (BlockId Next : B.Successors)
      if (Previous.try_emplace(Next, B.Id).second)
        Queue.push_back(Next);
  }
  return false;
}

} // namespace

llvm::SmallVector<Cell, 4> perLaneCellsWritten(Context &Ctx, const Instruction &I) {
  llvm::SmallVector<Cell, 4> Cells;
  if (I.is(Unit::Meta))
    return Cells;
  for (const Operand &O : I.writes())
    if (O.Reg.isPerLane())
      llvm::append_range(Cells, accessOf(I, O, Ctx.function().Chip).cells());
  if (Cells.empty() && (I.has(Trait::Store) || I.is(Role::Spill)))
    for (const Move &M : movesOf(Ctx, I))
      Cells.push_back(M.To.Where);
  return Cells;
}

bool findSkips(Context &Ctx, std::vector<Skip> &Skips) {
  const Function &F = Ctx.function();
  // Real code has its restore within a few blocks of the join.
  int64_t StepsLeft = 200'000 + 16 * F.Blocks.size();
  for (const Block &B : F.Blocks) {
    std::optional<BlockId> Join = successorIfExecEmpty(F, B);
    if (!Join)
      continue;
    const ExecWrites &Exec = Ctx.get<ExecWrites>();
    auto Ids = llvm::reverse(B.ids());
    auto Narrowing = llvm::find_if(Ids, [&](InstrId I) { return Exec.steers(I); });
    Skip S;
    S.Branch = *llvm::find_if(Ids, [&](InstrId I) {
      return F[I].is(Role::BranchExecZero) || F[I].is(Role::BranchExecNonZero);
    });
    // With no write before it, the branch is most often LLVM's spelling of a uniform one.
    bool IsNarrowed = Narrowing != Ids.end();
    if (!IsNarrowed && Exec.endOfRun(0, S.Branch + 1) <= S.Branch)
      continue;
    if (!reachRestore(Ctx, *Join, S, StepsLeft) || (!IsNarrowed && !restoresGivenMask(F, Exec, S)))
      continue;
    S.Narrowing = IsNarrowed ? *Narrowing : S.Branch;
    llvm::append_range(S.Stretch, llvm::seq(S.Narrowing + 1, B.End));
    for (BlockId On : S.Blocks)
      for (InstrId I = F.Blocks[On].Begin; I != F.Blocks[On].End && I != S.Restore; ++I) {
        S.Stretch.push_back(I);
        if (isMaskedWrite(Ctx, Exec, I))
          S.MaskedWrites.push_back(I);
      }
    if (!S.MaskedWrites.empty())
      Skips.push_back(std::move(S));
  }
  return StepsLeft >= 0;
}

bool showsOnlyCleanSkips(Context &Ctx) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  for (const Block &B : F.Blocks) {
    bool MayPark = successorIfExecEmpty(F, B).has_value();
    for (InstrId I : llvm::reverse(B.ids())) {
      if (!Exec.steers(I)) {
        MayPark = MayPark && !isMaskedWrite(Ctx, Exec, I);
        continue;
      }
      bool OnlyWakes = F[I].Op->Truth == truth::Or && F[I].reads(cell::Exec);
      if (!OnlyWakes && !MayPark)
        return false;
      MayPark = OnlyWakes;
    }
  }
  std::vector<Skip> Found;
  return findSkips(Ctx, Found) && Found.empty();
}

} // namespace amdgpulint
