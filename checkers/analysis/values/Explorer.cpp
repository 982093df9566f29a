#include "checkers/analysis/values/Explorer.h"

namespace amdgpulint::values {

Explorer::Explorer(const Program &Code, Limits Given, unsigned Effort)
    : Allowed(Given), Code(Code), F(*Code.Code), Uses(Code), MostAttempts(32 * Effort),
      Reached(F.Blocks.size()) {}

LaneSet Explorer::anyAnswer(uint32_t Site) {
  bool IsScalar = Code.Sites[Site].IsScalar;
  if (Uses.decidesBranch(Site) && (IsScalar || roll(2)))
    return roll(2) ? AllLanes : 0;
  LaneSet Odd = anyLanes();
  std::optional<bool> Preferred = Uses.preferred(Site);
  // A value has to pass a whole chain of selections, so few lanes may turn off at each.
  for (unsigned Halvings = Preferred ? RunCount % 4 : 0; Halvings--;)
    Odd &= anyLanes();
  return Preferred == true ? ~Odd : Odd;
}

void Explorer::drawInputs() {
  using enum Scenario::Inputs;
  constexpr Scenario::Inputs Rota[] = {Wide, Mixed, Alike, Wide, Wide, Mixed, Wide};
  Current.Seed = Dice();
  Current.Are = Rota[RunCount % std::size(Rota)];
  if (Current.Are == Alike && (RunCount > 2 * std::size(Rota) || Allowed.IsUniform))
    Current.Are = Mixed;
  if (!Allowed.AllowsAliases && Current.Are == Alike)
    Current.Are = Wide;
  Current.IsHonest = RunCount == 1;
  Current.OthersWrite = Allowed.Synchronizes && RunCount % 5 == 3;
  // With some lanes off, whole-wave code has something to harm.
  Current.Active = RunCount % 3 == 1 ? anyLanes() | anyLanes() | 1 << roll(LaneCount) : AllLanes;
  if (Allowed.IsUniform) {
    Current.Identities = {};
  } else if (Allowed.HasQuads) {
    Current.Identities = {0, 0, 0, 0, 4, 4, 4, 4};
    Current.Active = RunCount % 2 ? 0xf0 | (1 + roll(14)) : RunCount % 6 == 4 ? 0x0f : AllLanes;
  }
}

bool Explorer::leadsToNewBlock(const Block &B) const {
  return llvm::any_of(B.Successors, [&](BlockId Next) { return !Reached[Next].By; });
}

std::vector<BlockId> Explorer::frontier() const {
  std::vector<BlockId> Found;
  for (const Block &B : F.Blocks) {
    const Reach &Known = Reached[B.Id];
    // An edge is worth less than a block.
    bool HasNewEdge = B.Successors.size() == 2 && Known.Exits != 3;
    if (Known.By &&
        Known.Attempts < (leadsToNewBlock(B) ? MostAttempts : HasNewEdge * MostAttempts / 5))
      Found.push_back(B.Id);
  }
  return Found;
}

void Explorer::steer(BlockId From, const Past &Parent) {
  Reach &Known = Reached[From];
  uint32_t Attempt = Known.Attempts++;
  for (auto [Index, Site] : llvm::enumerate(Uses.deciding(From))) {
    LaneSet &Answer = Current.Answers[Site];
    // Lanes that part take the one edge whichever way they part.
    bool IsSplit = Answer && Answer != AllLanes && !leadsToNewBlock(F.Blocks[From]);
    // First the nearest, then all, and then any.
    if (Attempt == 0 ? Index == 0 : Attempt == 1 || roll(2))
      Answer = !IsSplit && (Attempt < 2 || roll(2)) ? ~Answer : roll(2) ? AllLanes : 0;
  }
  if (Attempt >= 4 && Known.SitesBefore && roll(2)) {
    uint32_t Back = roll(std::min(Known.SitesBefore, Attempt));
    LaneSet &Answer = Current.Answers[Parent.Answers[Known.SitesBefore - 1 - Back].first];
    Answer = ~Answer;
  }
}

void Explorer::explore(llvm::ArrayRef<BlockId> Open) {
  std::pair<uint32_t, uint32_t> Best{~0U, 0};
  for (BlockId B : Open)
    Best = std::min(Best,
                    {(Reached[B].Attempts + (leadsToNewBlock(F.Blocks[B]) ? 0 : 4)) * 4 + roll(4),
                     *Reached[B].By});
  const Past &Parent = Archive[Best.second];
  for (auto [Site, Answer] : Parent.Answers)
    Current.Answers[Site] = Answer;
  bool IsFirst = true;
  for (BlockId B : llvm::reverse(Open))
    if (*Reached[B].By == Best.second && (std::exchange(IsFirst, false) || roll(2)))
      steer(B, Parent);
  Current.Active = Parent.Active;
  // Comparisons that are true to life go as before only on the same inputs.
  if (roll(2)) {
    Current.Seed = Parent.Seed;
    Current.Are = Parent.Are;
  }
}

void Explorer::revisit() {
  Reach *Rarest = nullptr;
  uint64_t Greatest = 0;
  for (auto [Known, B] : llvm::zip(Reached, F.Blocks))
    if (uint64_t Need =
            (uint64_t{B.End - B.Begin + 4U} << 24) / (Known.Weight + 4) / (Known.Weight + 4);
        Known.By && Need >= Greatest) {
      Greatest = Need;
      Rarest = &Known;
    }
  ++Rarest->Weight;
  const Past &Parent = Archive[*Rarest->By];
  // Every lane goes where one of those went, or the lanes part as they did.
  bool Gathers = roll(2);
  for (auto [Site, Answer] : llvm::ArrayRef(Parent.Answers).take_front(Rarest->SitesBefore))
    if (Uses.decidesBranch(Site))
      Current.Answers[Site] = !Gathers ? Answer : Answer >> Rarest->Lane & 1 ? AllLanes : 0;
  if (roll(2))
    Current.Are = Parent.Are == Scenario::Inputs::Alike ? Scenario::Inputs::Mixed : Parent.Are;
  if (!roll(4)) {
    Current.Seed = Parent.Seed;
    Current.Are = Parent.Are;
  }
}

const Scenario &Explorer::next(bool Explores) {
  drawInputs();
  Current.Answers.resize(Code.Sites.size());
  for (auto [Site, Answer] : llvm::enumerate(Current.Answers))
    Answer = anyAnswer(Site);
  std::vector<BlockId> Open = Explores ? frontier() : std::vector<BlockId>();
  IsExploring = Explores && (Archive.empty() || !Open.empty());
  ++RunCount;
  if (Archive.empty() || Current.IsHonest || Current.Are == Scenario::Inputs::Alike)
    return Current;
  if (IsExploring)
    explore(Open);
  else if (RunCount % 5)
    revisit();
  return Current;
}

bool Explorer::learn(const Interpreter &Ran, const Decisions &Answers, const Record &Seen) {
  if (Seen.Ended == Ending::Void)
    return false;
  bool IsNew = false, IsKept = false;
  for (const Interpreter::Visit &V : Ran.path()) {
    Reach &Known = Reached[V.Block];
    IsNew |= !Known.By || V.Exits & ~Known.Exits;
    Known.Exits |= V.Exits;
    // Another way to a block may be the one that leads on, and a whole run is worth more.
    if (!Known.By || Known.Attempts % 4 == 3 ||
        (Seen.Ended == Ending::Returned && !Archive[*Known.By].Returned)) {
      Known.By = Archive.size();
      Known.SitesBefore = V.SitesBefore;
      Known.Lane = llvm::countr_zero(V.Active);
      IsKept = true;
    }
  }
  if (IsKept) {
    Past &Kept = Archive.emplace_back(
        Past{Current.Seed, Current.Are, Current.Active, Seen.Ended == Ending::Returned});
    for (uint32_t Site : Answers.order())
      Kept.Answers.emplace_back(Site, Answers.histories()[Site].AtFirst);
  }
  return IsNew;
}

void Explorer::countComparison(const Interpreter &Ran) {
  for (const Interpreter::Visit &V : Ran.path())
    Reached[V.Block].Weight += llvm::popcount(V.Active);
}

unsigned Explorer::instructionsRun() const {
  unsigned Count = 0;
  for (const Block &B : F.Blocks)
    Count += Reached[B.Id].By ? B.End - B.Begin : 0;
  return Count;
}

} // namespace amdgpulint::values
