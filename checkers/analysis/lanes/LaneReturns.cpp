#include "checkers/analysis/lanes/LaneReturns.h"

#include "checkers/analysis/Returns.h"
#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {
namespace {

struct Item {
  LanePoint At;
  /// Where the value is that the return will find. Empty once it is known to be another.
  std::optional<Home> Place;
  std::optional<InstrId> Write;
  InstrId Exit;
  /// Its own index, for an item at a return.
  size_t Later;
};

/// Takes \p Now back to the start of its node.
void stepBack(const LaneGraph &Graph, Item &Now, Cell Holder) {
  const Function &F = Graph.function();
  const LaneNode &N = Graph[Now.At.Node];
  for (InstrId Id = Now.At.Instr; Now.Place && Id-- > N.Begin;) {
    const Instruction &I = F[Id];
    if ((Now.Place->Where < cell::Stack && !I.writes(Now.Place->Where)) || I.is(Unit::Meta) ||
        Graph.misses(N, I))
      continue;
    ValueOrigin Earlier = ValueOrigin{.At = *Now.Place}.before(F, I, movesOf(Graph.context(), I));
    Now.Place = Earlier.isHeld() ? std::optional(Earlier.At) : std::nullopt;
    if (!Now.Write && Now.Place != Home{Holder})
      Now.Write = Id;
  }
}

std::optional<LaneReturns::Loss> findLoss(LaneSearch &Search, NodeId Entry, bool MayBeAwake,
                                          Cell Holder) {
  const LaneGraph &Graph = Search.graph();
  std::vector<Item> Queue;
  for (const Instruction *Exit : Graph.context().get<Returns>().exits())
    // MIR lists the registers in which the active lanes pass a value on.
    if (Entry == LaneGraph::InactiveEntry || !Exit->reads(Holder))
      for (InstrId At = Graph.function().idOf(*Exit); NodeId N : Graph.nodesOf(At))
        if (Graph[N].Active == Graph[Entry].Active)
          Queue.push_back({{N, At}, Home{Holder}, std::nullopt, At, Queue.size()});
  std::set<std::pair<NodeId, std::optional<Home>>> Seen;
  for (size_t Index = 0; Index < Queue.size(); ++Index) {
    Item Now = Queue[Index];
    if (!Search.spend(1 + Now.At.Instr - Graph[Now.At.Node].Begin))
      break;
    stepBack(Graph, Now, Holder);
    if (Now.At.Node == Entry && Now.Write && Now.Place != Home{Holder}) {
      std::vector<NodeId> Way{Entry};
      for (size_t On = Index; On != Queue[On].Later; On = Queue[On].Later)
        Way.push_back(Queue[Queue[On].Later].At.Node);
      if (!Search.confirms(Way))
        break;
      return LaneReturns::Loss{Holder, *Now.Write, Now.Exit};
    }
    for (NodeId Previous : Graph[Now.At.Node].Predecessors)
      if ((MayBeAwake || !Graph[Previous].Awake) && Seen.emplace(Previous, Now.Place).second)
        Queue.push_back({{Previous, Graph[Previous].End}, Now.Place, Now.Write, Now.Exit, Index});
  }
  return std::nullopt;
}

} // namespace

LaneReturns::LaneReturns(Context &Ctx, Lanes Which, const CellSet &Asked) {
  if (Asked.none())
    return;
  bool IsActive = Which == Lanes::Active, MayBeAwake = IsActive || takesWholeWave(Ctx);
  NodeId Entry = IsActive ? LaneGraph::ActiveEntry : LaneGraph::InactiveEntry;
  Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
    for (Cell C : llvm::seq(cell::Vgpr, cell::PhysicalEnd))
      if (Asked[C] && !Losses.contains(C))
        if (std::optional<Loss> Found = findLoss(Search, Entry, MayBeAwake, C))
          Losses.emplace(C, *Found);
  });
}

bool takesWholeWave(Context &Ctx) {
  const Function &F = Ctx.function();
  return llvm::any_of(F.Blocks[0].ids(), [&](InstrId Id) {
    return Ctx.get<ExecWrites>().steers(Id) && !F[Id].sources().empty() &&
           F[Id].sources()[0].isImmediate() && F[Id].sources()[0].Value == -1;
  });
}

} // namespace amdgpulint
