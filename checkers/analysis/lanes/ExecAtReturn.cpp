#include "checkers/analysis/lanes/ExecAtReturn.h"

#include "checkers/analysis/Returns.h"
#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {
namespace {

/// The shortest way from \p Entry to a return at which the lane's bit has changed, or nothing.
std::vector<NodeId> wayToChange(const LaneGraph &Graph, NodeId Entry) {
  constexpr NodeId None = ~0U;
  const Function &F = Graph.function();
  llvm::ArrayRef<const Instruction *> Exits = Graph.context().get<Returns>().exits();
  std::vector<NodeId> Parents(Graph.size(), None), Queue{Entry};
  for (size_t Index = 0; Index < Queue.size(); ++Index) {
    const LaneNode &N = Graph[Queue[Index]];
    if (N.Active != Graph[Entry].Active && N.Successors.empty() && N.Begin != N.End &&
        llvm::any_of(Exits, [&](auto *I) { return F.idOf(*I) - N.Begin < N.End - N.Begin; })) {
      std::vector<NodeId> Way;
      for (NodeId On = Queue[Index]; On != None; On = Parents[On])
        Way.push_back(On);
      return {Way.rbegin(), Way.rend()};
    }
    for (NodeId Next : N.Successors)
      if (Parents[Next] == None) {
        Parents[Next] = Queue[Index];
        Queue.push_back(Next);
      }
  }
  return {};
}

} // namespace

ExecAtReturn::ExecAtReturn(Context &Ctx) {
  const Function &F = Ctx.function();
  bool Kills = false;
  for (const Instruction &I : F.Instructions) {
    // The source may ask for another mask, and a test may declare one.
    if ((I.is(Unit::InlineAsm) || I.is(Role::Nop)) && I.writes(cell::Exec))
      return;
    // A kill ends the wave once no lane is left.
    Kills |= I.is(Role::EndProgram) && F.Saves != SavedSet::Usual;
  }
  Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
    const LaneGraph &Graph = Search.graph();
    for (NodeId Entry : {LaneGraph::ActiveEntry, LaneGraph::InactiveEntry}) {
      std::vector<NodeId> Way = wayToChange(Graph, Entry);
      if (Wrong || Way.empty() || (Kills && Graph[Entry].Active) || !Search.confirms(Way))
        continue;
      const LaneNode &Last = Graph[Way.back()];
      NodeId Before = *llvm::find_if(llvm::reverse(Way),
                                     [&](NodeId N) { return Graph[N].Awake != Last.Active; });
      Wrong = {Graph[Before].End - 1, Last.End - 1, Last.Active};
    }
  });
}

} // namespace amdgpulint
