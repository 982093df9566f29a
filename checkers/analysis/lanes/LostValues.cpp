#include "checkers/analysis/lanes/LostValues.h"

#include "checkers/analysis/lanes/LaneValues.h"

#include "llvm/ADT/MapVector.h"

namespace amdgpulint {
namespace {

/// What a cell should hold at the end of the stretch, and what it does, in terms of its start.
struct Views {
  LaneValue Expected, Actual;

  Views(const Function &F, const Skip &S, const ExecWrites &Exec, size_t Length, Cell C)
      : Expected(LaneValue::in(C)), Actual(Expected) {
    for (InstrId I : llvm::reverse(llvm::ArrayRef(S.Stretch).take_front(Length))) {
      Expected = Expected.before(F, F[I]);
      if (Exec.isInWindow(I) || !obeysExec(F[I]))
        Actual = Actual.before(F, F[I]);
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

using LastWrites = llvm::MapVector<Cell, InstrId>;

/// A lane read ahead of the restore, usually of the mask itself, takes a lane that was not written.
void findLaneReads(const Function &F, const ExecWrites &Exec, LostValues::AtSkip &At,
                   const LastWrites &Written) {
  for (auto [Position, I] : llvm::enumerate(At.Where.Stretch)) {
    if (!F[I].readsOneLane() || F[I].sources().empty())
      continue;
    Cell C = F[I].sources().front().Reg.First;
    if (!Written.contains(C) ||
        llvm::is_contained(llvm::map_range(At.Lost, std::mem_fn(&LostValue::Holder)), C))
      continue;
    if (Views V(F, At.Where, Exec, Position, C); V.Expected != V.Actual)
      At.Lost.push_back({C, Written.lookup(C), std::nullopt, {I, F[I].results().size()}});
  }
}

void findLost(LaneSearch &Search, LaneUses &Uses, const ExecWrites &Exec, LostValues::AtSkip &At) {
  const LaneGraph &Graph = Search.graph();
  const Function &F = Graph.function();
  const Skip &S = At.Where;
  LastWrites Written;
  for (InstrId I : S.MaskedWrites)
    for (Cell C : perLaneCellsWritten(F, F[I]))
      Written[C] = I;
  findLaneReads(F, Exec, At, Written);
  for (const LostValue &Known : At.Lost)
    Written.erase(Known.Holder);

  std::vector<std::vector<NodeId>> Ways = waysThrough(Graph, S);
  for (auto [C, Write] : Written) {
    Views V(F, S, Exec, S.Stretch.size(), C);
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
      // The next graph will tell, so the other ways need not be tried on this one.
      if (Search.confirms(Path))
        At.Lost.push_back({C, Write, Difference->Origin, std::move(*Use)});
      break;
    }
  }
}

} // namespace

LostValues::LostValues(Context &Ctx) {
  for (Skip &S : findSkips(Ctx))
    Skips.push_back({std::move(S)});
  if (Skips.empty())
    return;
  Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
    LaneUses Uses(Search, LaneUses::Of::AnyReader);
    for (AtSkip &At : Skips)
      findLost(Search, Uses, Ctx.get<ExecWrites>(), At);
  });
  for (AtSkip &At : Skips)
    llvm::stable_sort(At.Lost, [](auto &A, auto &B) { return A.Write < B.Write; });
}

} // namespace amdgpulint
