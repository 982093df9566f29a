#include "checkers/analysis/lanes/LaneValues.h"

#include <set>

namespace amdgpulint {
namespace {

struct Item {
  LanePoint At;
  ValueOrigin Expected, Actual;
  /// The lane has not been awake between here and where the search began.
  bool StillParked = true;
  size_t Parent = 0;
};

enum class Verdict : uint8_t { Open, Agree, Differ };

Verdict judgeAtEntry(const Function &F, const Item &Now) {
  bool NeverRan = Now.At.Node == LaneGraph::InactiveEntry && F.CalledAs != Convention::Callable;
  // Encoded code does not mark undefined values, and a kernel starts with at most three VGPRs set.
  Cell FirstUnset = F.WrittenAs == Form::Encoded && F.CalledAs != Convention::Callable
                        ? cell::Vgpr + 3
                        : cell::PhysicalEnd;
  bool IsUnset = Now.Expected.isHeld() && Now.Expected.At.Where >= FirstUnset;
  return NeverRan || IsUnset || Now.Expected == Now.Actual ? Verdict::Agree : Verdict::Differ;
}

Verdict scan(LaneSearch &Search, Item &Now) {
  const Function &F = Search.graph().function();
  const LaneNode &N = Search.graph()[Now.At.Node];
  constexpr size_t StepsForEachNode = 16;
  if (!Search.spend(StepsForEachNode + Now.At.Instr - N.Begin))
    return Verdict::Agree;
  Now.StillParked &= !N.Awake;
  for (InstrId Id = Now.At.Instr;; --Id) {
    if (Now.Expected.Is == ValueOrigin::Kind::Undefined ||
        (Now.Expected == Now.Actual && !(Now.StillParked && Now.Expected.isHeld())))
      return Verdict::Agree;
    // A constant can still be matched by an earlier move of the same constant.
    if (!Now.Expected.isHeld() &&
        (!Now.Actual.isHeld() || Now.Expected.Is == ValueOrigin::Kind::Computed) &&
        !Now.StillParked)
      return Verdict::Differ;
    if (Id == N.Begin)
      return N.Predecessors.empty() ? judgeAtEntry(F, Now) : Verdict::Open;
    const Instruction &I = F[Id - 1];
    bool IsPerLane = Now.Expected.At.Where >= cell::Vgpr && Now.Expected.At.Lane == Home::AllLanes;
    auto MayWrite = [&](const ValueOrigin &V) {
      return V.At.Where >= cell::Stack || I.writes(V.At.Where);
    };
    if ((!MayWrite(Now.Expected) && !MayWrite(Now.Actual)) || Search.graph().misses(N, I))
      continue;
    MoveList Moves = movesOf(Search.graph().context(), I);
    if (!Now.StillParked || !IsPerLane)
      Now.Expected = Now.Expected.before(F, I, Moves);
    Now.Actual = Now.Actual.before(F, I, Moves);
  }
}

} // namespace

std::optional<LaneDifference> findDifference(LaneSearch &Search, LanePoint At, ValueOrigin Expected,
                                             ValueOrigin Actual) {
  const LaneGraph &Graph = Search.graph();
  std::vector<Item> Queue{{At, Expected, Actual}};
  std::set<std::tuple<NodeId, ValueOrigin, ValueOrigin, bool>> Seen;
  for (size_t Index = 0; Index < Queue.size(); ++Index) {
    Item Now = Queue[Index];
    Verdict Result = scan(Search, Now);
    if (Result == Verdict::Differ) {
      LaneDifference Found{{Now.At.Node}};
      for (size_t Later = Index; Later;)
        Found.Path.push_back(Queue[Later = Queue[Later].Parent].At.Node);
      if (Now.Expected.Is == ValueOrigin::Kind::Computed)
        Found.Origin = Now.Expected.By;
      return Found;
    }
    if (Result == Verdict::Open)
      for (NodeId Previous : Graph[Now.At.Node].Predecessors)
        if (Seen.emplace(Previous, Now.Expected, Now.Actual, Now.StillParked).second)
          Queue.push_back(
              {{Previous, Graph[Previous].End}, Now.Expected, Now.Actual, Now.StillParked, Index});
  }
  return std::nullopt;
}

} // namespace amdgpulint
