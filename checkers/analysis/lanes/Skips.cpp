#include "checkers/analysis/lanes/Skips.h"

#include "checkers/analysis/lanes/LaneGraph.h"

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
bool restoresGivenMask(const Function &F, const ExecWrites &Exec, InstrId Restore) {
  return F[Restore].Op->Truth == truth::Or && Exec.endOfRun(0, Restore + 1) == Restore + 1;
}

/// Follows the blocks from \p Join for as long as they do not fork.
bool reachRestore(const Function &F, const ExecWrites &Exec, BlockId Join, Skip &S) {
  // No compiler leaves more between a join and its restore, and it keeps the search linear.
  constexpr size_t MostBlocks = 16;
  for (BlockId B = Join; S.Blocks.size() < MostBlocks; B = F.Blocks[B].Successors.front()) {
    S.Blocks.push_back(B);
    for (InstrId I : F.Blocks[B].ids()) {
      if (Exec.steers(I)) {
        S.Restore = I;
        return mayWake(F[I]);
      }
      S.Stretch.push_back(I);
    }
    if (F.Blocks[B].Successors.size() != 1)
      break;
  }
  return false;
}

} // namespace

llvm::SmallVector<Cell, 4> perLaneCellsWritten(const Function &F, const Instruction &I) {
  llvm::SmallVector<Cell, 4> Cells;
  if (I.is(Unit::Meta))
    return Cells;
  for (const Operand &O : I.writes())
    if (O.Reg.isPerLane())
      llvm::append_range(Cells, accessOf(I, O, F.Chip).cells());
  if (Cells.empty() && (I.has(Trait::Store) || I.is(Role::Spill)))
    for (const Move &M : movesOf(F, I))
      Cells.push_back(M.To.Where);
  return Cells;
}

std::vector<Skip> findSkips(Context &Ctx) {
  const Function &F = Ctx.function();
  std::vector<Skip> Skips;
  for (const Block &B : F.Blocks) {
    std::optional<BlockId> Join = successorIfExecEmpty(F, B);
    if (!Join)
      continue;
    // With no write before it, the branch is LLVM's spelling of a uniform one.
    const ExecWrites &Exec = Ctx.get<ExecWrites>();
    auto Ids = llvm::reverse(B.ids());
    auto Narrowing = llvm::find_if(Ids, [&](InstrId I) { return Exec.steers(I); });
    Skip S;
    if (!reachRestore(F, Exec, *Join, S) ||
        (Narrowing == Ids.end() && !restoresGivenMask(F, Exec, S.Restore)))
      continue;
    S.Branch = *llvm::find_if(Ids, [&](InstrId I) {
      return F[I].is(Role::BranchExecZero) || F[I].is(Role::BranchExecNonZero);
    });
    S.Narrowing = Narrowing == Ids.end() ? S.Branch : *Narrowing;
    for (InstrId I : S.Stretch)
      if (!Exec.isInWindow(I) && obeysExec(F[I]) && !perLaneCellsWritten(F, F[I]).empty())
        S.MaskedWrites.push_back(I);
    if (S.MaskedWrites.empty())
      continue;
    auto BeforeJoin = llvm::seq(S.Narrowing + 1, B.End);
    S.Stretch.insert(S.Stretch.begin(), BeforeJoin.begin(), BeforeJoin.end());
    Skips.push_back(std::move(S));
  }
  return Skips;
}

bool mayHideSkippedWrites(Context &Final) {
  const Function &F = Final.function();
  const auto &Exec = Final.get<ExecWrites>();
  for (const Block &B : F.Blocks) {
    // The branch goes after blocks are last merged, and leaves the arm falling into the join.
    if (B.Predecessors.size() != 1 || F.Blocks[B.Predecessors.front()].Successors.size() != 1)
      continue;
    bool HasMove = false;
    for (InstrId I : B.ids()) {
      if (Exec.steers(I) && HasMove && mayWake(F[I]))
        return true;
      if (Exec.steers(I))
        break;
      HasMove |= obeysExec(F[I]) && !Exec.isInWindow(I) && !movesOf(F, F[I]).empty();
    }
  }
  return !findSkips(Final).empty();
}

} // namespace amdgpulint
