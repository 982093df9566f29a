#include "checkers/analysis/lanes/PartialRestore.h"

#include "checkers/analysis/Returns.h"
#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {
namespace {

/// An epilogue restores after the last change of the mask, and then there is nothing to search.
bool isRestoredLast(Context &Ctx, const Instruction &Exit, Cell C) {
  const Function &F = Ctx.function();
  for (InstrId I = F.idOf(Exit); I-- > F.Blocks[Exit.Block].Begin;)
    if (Ctx.get<ExecWrites>().steers(I) || F[I].writes(C))
      return F[I].writes(C);
  return false;
}

bool restores(Context &Ctx, const Instruction &I, Cell C) {
  std::optional<Move> M = moveInto({C}, movesOf(Ctx, I));
  return M && M->Is == Move::Kind::Copy &&
         llvm::is_contained(Ctx.get<Origins>().before(I, M->From), ValueOrigin::in(C));
}

std::optional<PartialRestore> follow(LaneSearch &Search, Cell C) {
  struct Item {
    NodeId Node;
    /// The write whose value the lane holds in place of the caller's.
    std::optional<InstrId> Spoilt;
    size_t Parent;
  };
  const LaneGraph &Graph = Search.graph();
  const Function &F = Graph.function();
  std::vector<Item> Queue{{LaneGraph::ActiveEntry, std::nullopt, 0}};
  std::vector<bool> Seen(2 * Graph.size());
  for (size_t Index = 0; Index < Queue.size(); ++Index) {
    const LaneNode &N = Graph[Queue[Index].Node];
    std::optional<InstrId> Spoilt = Queue[Index].Spoilt;
    for (InstrId I : llvm::seq(N.Begin, N.End)) {
      if (operandWriting(F[I], C, F.Chip) && !Graph.misses(N, F[I]))
        Spoilt = restores(Graph.context(), F[I], C) ? std::nullopt : std::optional(I);
      if (!Spoilt || !returnsToCaller(F, F[I]))
        continue;
      std::vector<NodeId> Way{Queue[Index].Node};
      for (size_t On = Index; On; On = Queue[On].Parent)
        Way.push_back(Queue[Queue[On].Parent].Node);
      std::ranges::reverse(Way);
      return Search.confirms(Way) ? std::optional(PartialRestore{C, *Spoilt, I}) : std::nullopt;
    }
    for (NodeId Next : N.Successors)
      if (size_t State = 2 * size_t{Next} + Spoilt.has_value(); !Seen[State]) {
        Seen[State] = true;
        Queue.push_back({Next, Spoilt, Index});
      }
  }
  return std::nullopt;
}

} // namespace

std::optional<PartialRestore> findPartialRestore(Context &Ctx, const CellSet &Restored,
                                                 std::optional<std::string> &Gap) {
  llvm::SmallVector<Cell> Suspects;
  for (Cell C : llvm::seq(cell::Vgpr, cell::PhysicalEnd))
    if (Restored[C] && !llvm::all_of(Ctx.get<Returns>().exits(), [&](const Instruction *Exit) {
          return Exit->reads(C) || isRestoredLast(Ctx, *Exit, C);
        }))
      Suspects.push_back(C);
  std::optional<PartialRestore> Found;
  if (!Suspects.empty())
    Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
      for (Cell C : Suspects)
        if (!Found)
          Found = follow(Search, C);
    });
  return Found;
}

} // namespace amdgpulint
