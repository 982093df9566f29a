#include "checkers/analysis/values/Conditions.h"

namespace amdgpulint::values {
namespace {

constexpr size_t MostSteps = 64, MostSites = 8;

/// Whether it is a step that conditions are made of, as against the numbers that are compared.
bool carriesConditions(const Step &S) {
  return S.is(Micro::Move) || S.is(Micro::And) || S.is(Micro::Or) || S.is(Micro::Xor) ||
         S.is(Micro::AndNot) || S.is(Micro::Select) || S.is(Action::Ballot) ||
         S.is(Action::LaneBit) || S.is(Action::Compare);
}

bool isExec(Slot S) { return S == slot::ExecLow || S == slot::ExecHigh; }

} // namespace

template <typename Visitor>
void Conditions::forEachSource(llvm::ArrayRef<uint32_t> Starts, Visitor Visit,
                               llvm::SmallVectorImpl<BlockId> *Choosers) const {
  llvm::SmallVector<std::pair<uint32_t, bool>, MostSteps> Work;
  auto Add = [&](uint32_t Index, bool Wanted) {
    if (Work.size() < MostSteps && !llvm::is_contained(llvm::make_first_range(Work), Index))
      Work.emplace_back(Index, Wanted);
  };
  for (uint32_t Index : Starts)
    Add(Index, true);
  for (size_t Next = 0; Next < Work.size();) {
    auto [Index, Wanted] = Work[Next++];
    const Step &S = Code.Steps[Index];
    if (S.is(Action::Compare))
      Visit(S.Constant, Wanted);
    if (S.is(Action::Compare) && !Choosers)
      continue;
    // A condition that is a constant on each way here depends on which way was taken.
    if (Choosers && S.is(Micro::Move) && Code.Cells[S.A] == Program::Literal)
      Choosers->push_back(Code.instructionOf(Index).Block);
    // The upper half of a mask comes from where the lower one does.
    bool IsMask = !S.isMicro() && !S.is(Action::Compare);
    for (auto [Number, Source] : llvm::enumerate(llvm::ArrayRef({S.A, S.B, S.C}))) {
      if (isExec(Source) || (IsMask && Number))
        continue;
      bool Negates = S.is(Micro::Xor) || (S.is(Micro::AndNot) && Number == 1);
      // A phi has a writer on each way in.
      for (uint32_t Writer = Writers[Index][Number], Ways = 0; Writer != None && Ways < 4; ++Ways) {
        if (carriesConditions(Code.Steps[Writer]))
          Add(Writer, Wanted != Negates);
        Writer = Code.Cells[Source] == Program::Variable ? Writers[Writer][3] : None;
      }
    }
  }
}

void Conditions::collect(BlockId B, unsigned Depth, llvm::SmallVectorImpl<uint32_t> &Into) const {
  llvm::SmallVector<uint32_t> Starts;
  for (uint32_t Index = Code.BlockStarts[B + 1];
       Index-- > Code.BlockStarts[B] && Starts.size() < 3;)
    if (const Step &S = Code.Steps[Index];
        S.To == slot::ExecLow || S.is(Action::JumpIfZero) || S.is(Action::JumpUnlessZero))
      Starts.push_back(Index);
  llvm::SmallVector<BlockId> Choosers;
  auto Take = [&](uint32_t Site, bool /*Wanted*/) {
    if (Into.size() < MostSites && !llvm::is_contained(Into, Site))
      Into.push_back(Site);
  };
  forEachSource(Starts, Take, &Choosers);
  for (BlockId Chooser : llvm::ArrayRef(Choosers).take_front(Depth ? 3 : 0))
    for (BlockId Before : llvm::ArrayRef(Code.Code->Blocks[Chooser].Predecessors).take_front(2))
      collect(Before, Depth - 1, Into);
}

Conditions::Conditions(const Program &Code)
    : Code(Code), Deciders(Code.Code->Blocks.size()), DecidesBranch(Code.Sites.size()),
      Votes(Code.Sites.size()) {
  if (Code.Sites.empty())
    return;
  std::vector<uint32_t> LastWriters(Code.Cells.size(), None);
  // By slot: the longest chain of steps that leads to its value.
  std::vector<int> Depths(Code.Cells.size());
  Writers.reserve(Code.Steps.size());
  for (auto [Index, S] : llvm::enumerate(Code.Steps)) {
    Writers.push_back({LastWriters[S.A], LastWriters[S.B], LastWriters[S.C],
                       std::exchange(LastWriters[S.To], Index)});
    int A = Depths[S.A], B = Depths[S.B], C = Depths[S.C];
    if (uint32_t Test = Writers.back()[0];
        S.is(Micro::Select) && Test != None && 2 * std::abs(B - C) > std::max(B, C) + 2)
      forEachSource(
          Test, [&](uint32_t Site, bool Wanted) { Votes[Site] += Wanted ? B - C : C - B; },
          nullptr);
    Depths[S.To] = std::max({S.is(Micro::Select) ? 0 : A, B, C}) + !S.is(Micro::Move);
  }
  for (const Block &B : Code.Code->Blocks)
    if (B.Successors.size() > 1) {
      collect(B.Id, 1, Deciders[B.Id]);
      for (uint32_t Site : Deciders[B.Id])
        DecidesBranch.set(Site);
    }
}

} // namespace amdgpulint::values
