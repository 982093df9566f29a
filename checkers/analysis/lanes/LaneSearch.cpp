#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {
namespace {

constexpr unsigned MostRounds = 64;
/// A replay that keeps only some of its states can fail to confirm, but cannot confirm wrongly.
constexpr size_t MostReplayedStates = 256;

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
    S.Graph = &S.Refined.emplace(Ctx, S.Remembered);
  }
  return "a possible fault depends on conditions that could not be decided";
}

bool LaneSearch::confirms(llvm::ArrayRef<NodeId> Path) {
  std::vector<NodeId> Whole = Graph->pathTo(Path.front());
  llvm::append_range(Whole, Path);
  size_t Followed = replay(Whole);
  if (Followed == Whole.size())
    return true;
  Refuted = true;
  rememberLastCondition(llvm::ArrayRef(Whole).take_front(Followed));
  return false;
}

size_t LaneSearch::replay(llvm::ArrayRef<NodeId> Path) {
  if (!Exact)
    Exact.emplace(Ctx.function(), RememberedConditions{.All = true});
  std::vector<LaneState> Now{LaneState((*Graph)[Path.front()].Active)};
  for (size_t Step = 1; Step < Path.size(); ++Step) {
    const LaneNode &From = (*Graph)[Path[Step - 1]], &To = (*Graph)[Path[Step]];
    std::vector<LaneState> Next;
    for (const LaneState &State : Now)
      if (auto After = State.after(Exact->ops(From.Begin, From.End));
          After.size() <= LaneState::MostStates)
        llvm::append_range(Next, After);
    spend(Next.size());
    llvm::erase_if(Next, [&](const LaneState &State) { return State.isActive() != To.Active; });
    if (To.Begin == Ctx.function().Blocks[To.Block].Begin)
      for (LaneState &State : Next)
        State.keepOnly(Exact->liveInto(To.Block));
    llvm::sort(Next);
    Next.erase(llvm::unique(Next), Next.end());
    if (Next.empty())
      return Step;
    Now.assign(Next.begin(), Next.begin() + std::min(Next.size(), MostReplayedStates));
  }
  return Path.size();
}

/// The graph let the lane through because it had forgotten a condition, most likely the last one.
void LaneSearch::rememberLastCondition(llvm::ArrayRef<NodeId> Path) {
  for (NodeId N : llvm::reverse(Path))
    for (const MaskOp &Op : llvm::reverse(Exact->ops((*Graph)[N].Begin, (*Graph)[N].End)))
      if ((Op.A.Narrows || Op.B.Narrows) && !Remembered.At.contains(Op.Instr)) {
        ToRemember.insert(Op.Instr);
        return;
      }
}

} // namespace amdgpulint
