#include "checkers/analysis/lanes/LostValues.h"

#include "checkers/analysis/Witness.h"
#include "checkers/analysis/lanes/LaneValues.h"

#include "llvm/ADT/MapVector.h"

namespace amdgpulint {
namespace {

/// What a cell should hold at the end of the stretch, and what it does, in terms of its start.
struct Views {
  ValueOrigin Expected, Actual;

  Views(Context &Ctx, const Skip &S, size_t Length, Cell C)
      : Expected(ValueOrigin::in(C)), Actual(Expected) {
    const Function &F = Ctx.function();
    const auto &Exec = Ctx.get<ExecWrites>();
    for (InstrId I : llvm::reverse(llvm::ArrayRef(S.Stretch).take_front(Length))) {
      MoveList Moves = movesOf(Ctx, F[I]);
      Expected = Expected.before(F, F[I], Moves);
      if (Exec.isInWindow(I) || !obeysExec(F[I]))
        Actual = Actual.before(F, F[I], Moves);
    }
  }
};

/// Each way through the skip for a lane that it parks and wakes: from the node of the narrowing to
/// the first one after the restore.
std::vector<std::vector<NodeId>> waysThrough(const LaneGraph &Graph, const Skip &S) {
  struct Partial {
    std::vector<NodeId> Nodes;
    size_t BlocksEntered = 0;
  };
  std::vector<std::vector<NodeId>> Ways;
  std::vector<Partial> Open;
  for (NodeId N : Graph.nodesOf(S.Narrowing))
    if (Graph[N].Active)
      Open.push_back({{N}});
  while (!Open.empty()) {
    Partial Way = std::move(Open.back());
    Open.pop_back();
    const LaneNode &Last = Graph[Way.Nodes.back()];
    bool IsRestored = Way.BlocksEntered == S.Blocks.size() && Last.End == S.Restore + 1;
    for (NodeId Next : Last.Successors) {
      const LaneNode &N = Graph[Next];
      bool Enters = N.Begin == Graph.function().Blocks[N.Block].Begin;
      if (N.Awake != IsRestored || (Enters && N.Block != S.Blocks[Way.BlocksEntered]))
        continue;
      std::vector<NodeId> Longer = Way.Nodes;
      Longer.push_back(Next);
      if (IsRestored)
        Ways.push_back(std::move(Longer));
      else
        Open.push_back({std::move(Longer), Way.BlocksEntered + Enters});
    }
  }
  return Ways;
}

using WriteOfCell = llvm::MapVector<Cell, InstrId>;

/// Whether the scalar that the instruction at \p Position makes still matters at the restore. What
/// it only does to masked code in between, the parked lanes miss anyway.
bool outlastsStretch(const Function &F, const Skip &S, size_t Position) {
  llvm::SmallDenseSet<Cell> Spoilt;
  for (InstrId Id : llvm::ArrayRef(S.Stretch).drop_front(Position)) {
    bool Reads =
        Id == S.Stretch[Position] || llvm::any_of(Spoilt, [&](Cell C) { return F[Id].reads(C); });
    if (Reads && (F[Id].is(Role::WriteLane) || F[Id].Op->isBranch() || F[Id].is(Unit::Smem)))
      return true;
    for (const Operand &O : F[Id].writes())
      for (Cell C : accessOf(F[Id], O, F.Chip).cells())
        if (Reads && O.Reg.isScalar())
          Spoilt.insert(C);
        else
          Spoilt.erase(C);
  }
  return llvm::any_of(Spoilt, [&](Cell C) {
    return leadsTo(F, S.Stretch.back(), [&](const Instruction &I) {
      return I.reads(C) ? Search::Found : I.writes(C) ? Search::DeadEnd : Search::Continue;
    });
  });
}

/// A lane read ahead of the restore, usually of the mask itself, takes a lane that was not written.
void findLaneReads(Context &Ctx, LostValues::AtSkip &At, const WriteOfCell &Written) {
  const Function &F = Ctx.function();
  for (auto [Position, I] : llvm::enumerate(At.Where.Stretch)) {
    if (!F[I].readsOneLane() || F[I].sources().empty())
      continue;
    Cell C = F[I].sources().front().Reg.First;
    if (!Written.contains(C) ||
        llvm::is_contained(llvm::map_range(At.Lost, std::mem_fn(&LostValue::Holder)), C))
      continue;
    if (Views V(Ctx, At.Where, Position, C);
        V.Expected != V.Actual && outlastsStretch(F, At.Where, Position))
      At.Lost.push_back({C, Written.lookup(C), std::nullopt, {Place(I, F[I].results().size())}});
  }
}

void findLost(LaneSearch &Search, LaneUses &Uses, LostValues::AtSkip &At) {
  const LaneGraph &Graph = Search.graph();
  Context &Ctx = Graph.context();
  const Function &F = Graph.function();
  const Skip &S = At.Where;
  WriteOfCell Written;
  for (InstrId I : S.MaskedWrites)
    for (Cell C : perLaneCellsWritten(Ctx, F[I]))
      Written[C] = I;
  findLaneReads(Ctx, At, Written);
  for (const LostValue &Known : At.Lost)
    Written.erase(Known.Holder);

  std::vector<std::vector<NodeId>> Ways = waysThrough(Graph, S);
  for (auto [C, Write] : Written) {
    Views V(Ctx, S, S.Stretch.size(), C);
    for (const std::vector<NodeId> &Way : Ways) {
      std::optional<LaneUse> Use = Uses.find({Way.back(), S.Restore + 1}, C);
      std::optional<LaneDifference> Difference =
          Use ? findDifference(Search, {Way.front(), S.Narrowing}, V.Expected, V.Actual)
              : std::nullopt;
      if (!Difference)
        continue;
      std::vector<NodeId> &Path = Difference->Path;
      Path.insert(Path.end(), Way.begin() + 1, Way.end() - 1);
      llvm::append_range(Path, Use->Path);
      // A path that is refuted leads to a finer graph, on which the other ways are tried.
      if (Search.confirms(Path))
        At.Lost.push_back({C, Write, Difference->Origin, std::move(*Use)});
      break;
    }
  }
}

} // namespace

LostValues::LostValues(Context &Ctx) {
  std::vector<Skip> Found;
  if (!findSkips(Ctx, Found)) {
    Gap = "its joins lie too far from their exec restores";
    return;
  }
  for (Skip &S : Found)
    Skips.push_back({std::move(S)});
  if (Skips.empty())
    return;
  Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
    LaneUses Uses(Search, LaneUses::Of::AnyReader);
    for (AtSkip &At : Skips)
      findLost(Search, Uses, At);
  });
  for (AtSkip &At : Skips)
    llvm::stable_sort(At.Lost, [](auto &A, auto &B) { return A.Write < B.Write; });
}

} // namespace amdgpulint
