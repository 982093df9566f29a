#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {
namespace {

constexpr unsigned MostRounds = 64;
/// A replay that keeps only some of its states can fail to confirm, but cannot confirm wrongly.
constexpr size_t MostReplayedStates = 256;
constexpr size_t StepsForEachState = 16;

} // namespace

LaneSearch::LaneSearch(Context &Ctx)
    : Ctx(Ctx), Graph(&Ctx.get<LaneGraph>()),
      StepsLeft(100'000'000 + 1000 * Ctx.function().Instructions.size()) {}

std::optional<std::string> LaneSearch::run(Context &Ctx,
                                           llvm::function_ref<void(LaneSearch &)> Search) {
  LaneSearch S(Ctx);
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    if (!S.graph().isComplete())
      return "its masks have more states than the lane analysis will follow";
    Search(S);
    if (!S.spend(S.graph().size()))
      return "following its values lane by lane takes more steps than the analysis will spend";
    if (!std::exchange(S.Refuted, false))
      return std::nullopt;
    if (S.ToRemember.empty())
      break;
    S.Remembered.At.insert_range(std::exchange(S.ToRemember, {}));
    S.Reached.clear();
    S.Graph = &S.Refined.emplace(Ctx, S.Remembered);
  }
  return "a possible fault depends on conditions that could not be decided";
}

bool LaneSearch::confirms(llvm::ArrayRef<NodeId> Path) {
  if (!Exact)
    Exact.emplace(Ctx, RememberedConditions{.All = true});
  NodeId Last = replayFromEntry(Path.front());
  States Now = Reached[Last];
  size_t Followed = Last == Path.front();
  while (Followed && Followed < Path.size() &&
         !(Now = follow(Now, Path[Followed - 1], Path[Followed])).empty())
    ++Followed;
  if (Followed == Path.size())
    return true;

  // The path is in the graph only because a condition was forgotten, most likely the last one.
  Refuted = true;
  if (llvm::none_of(llvm::reverse(Path.take_front(Followed)),
                    [&](NodeId N) { return rememberCondition(N); }))
    while (!rememberCondition(Last) && !(*Graph)[Last].Predecessors.empty())
      Last = (*Graph)[Last].Predecessors.front();
  return false;
}

NodeId LaneSearch::replayFromEntry(NodeId Goal) {
  std::vector<NodeId> Ahead;
  NodeId N = Goal;
  for (; !Reached.contains(N) && !(*Graph)[N].Predecessors.empty();
       N = (*Graph)[N].Predecessors.front())
    Ahead.push_back(N);
  Reached.try_emplace(N, States{LaneState((*Graph)[N].Active)});
  for (NodeId Next : llvm::reverse(Ahead)) {
    States There = follow(Reached[N], N, Next);
    if (There.empty())
      break;
    Reached[N = Next] = std::move(There);
  }
  spend(Ahead.size());
  return N;
}

LaneSearch::States LaneSearch::follow(const States &Now, NodeId FromNode, NodeId ToNode) {
  const LaneNode &From = (*Graph)[FromNode], &To = (*Graph)[ToNode];
  States Next;
  for (const LaneState &State : Now)
    if (auto After = State.after(Exact->ops(From.Begin, From.End));
        After.size() <= LaneState::MostStates)
      llvm::append_range(Next, After);
  spend(StepsForEachState * Next.size());
  llvm::erase_if(Next, [&](const LaneState &State) { return State.isActive() != To.Active; });
  if (To.Begin == Ctx.function().Blocks[To.Block].Begin)
    for (LaneState &State : Next)
      State.keepOnly(Exact->liveInto(To.Block));
  llvm::sort(Next);
  Next.erase(Next.begin() + std::min<size_t>(llvm::unique(Next) - Next.begin(), MostReplayedStates),
             Next.end());
  return Next;
}

bool LaneSearch::rememberCondition(NodeId N) {
  for (const MaskOp &Op : llvm::reverse(Exact->ops((*Graph)[N].Begin, (*Graph)[N].End)))
    if ((Op.A.Narrows || Op.B.Narrows) && !Remembered.At.contains(Op.Instr)) {
      ToRemember.insert(Op.Instr);
      return true;
    }
  return false;
}

} // namespace amdgpulint
