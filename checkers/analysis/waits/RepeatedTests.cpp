#include "checkers/analysis/waits/RepeatedTests.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Twine.h"

#include <map>

namespace amdgpulint {
namespace {

constexpr size_t MaxTests = 4 * sizeof(Outcomes);

/// A block's branch on SCC, and the comparison that it sees.
struct Decision {
  const Instruction *Test, *Branch;
};

bool writesSourceOf(const Instruction &I, const Instruction &Test) {
  return I.is(Role::Call) || I.is(Unit::InlineAsm) || I.Op->Stem.starts_with("S_MOVRELD") ||
         llvm::any_of(I.writes(), [&](const Operand &Written) {
           return llvm::any_of(Test.sources(),
                               [&](const Operand &O) { return O.Reg.overlaps(Written.Reg); });
         });
}

std::optional<Decision> decisionOf(const Function &F, const Block &B) {
  auto Backwards = llvm::reverse(F.body(B.Id));
  auto Branch =
      llvm::find_if(Backwards, [](const Instruction &I) { return I.is(Role::BranchScc); });
  auto Test = std::find_if(Branch, Backwards.end(),
                           [](const Instruction &I) { return I.writes(cell::Scc); });
  if (B.Successors.size() != 2 || Test == Backwards.end() || !Branch->find(Operand::Kind::Block) ||
      !Test->Op->matches("S_CMP_* S_CMPK_* S_BITCMP*"))
    return std::nullopt;
  bool IsPlain = llvm::all_of(Test->sources(), [](const Operand &O) {
    return O.isImmediate() || (O.isRegister() && O.Reg.end() <= cell::Vcc);
  });
  if (!IsPlain ||
      std::any_of(Branch, Test, [&](const Instruction &I) { return writesSourceOf(I, *Test); }))
    return std::nullopt;
  return Decision{&*Test, &*Branch};
}

bool isInverted(const Instruction &Test) { return Test.Op->Stem.contains("_LG_"); }

std::string spellingOf(const Instruction &Test) {
  auto [Head, Tail] = Test.Op->Stem.split("_LG_");
  std::string Text = isInverted(Test) ? (Head + "_EQ_" + Tail).str() : Head.str();
  for (const Operand &O : Test.sources())
    Text += " " + (O.isImmediate() ? std::to_string(O.Value) : O.Reg.str());
  return Text;
}

} // namespace

RepeatedTests::RepeatedTests(const Function &F) : Exits(F.Blocks.size()) {
  llvm::MapVector<std::string, std::vector<Decision>, std::map<std::string, unsigned>> ByTest;
  for (const Block &B : F.Blocks)
    if (std::optional<Decision> Made = decisionOf(F, B))
      ByTest[spellingOf(*Made->Test)].push_back(*Made);
  for (const std::vector<Decision> &Decisions : llvm::make_second_range(ByTest)) {
    if (Decisions.size() < 2)
      continue;
    if (Tests.size() == MaxTests) {
      Complete = false;
      break;
    }
    Outcomes Held = Outcomes{1} << 2 * Tests.size(), Failed = Held << 1;
    Tests.push_back(Decisions.front().Test);
    for (auto [Test, Branch] : Decisions) {
      Exit &Way = Exits[Branch->Block];
      bool TakenIfHeld = Branch->Op->branchesIfZero() == isInverted(*Test);
      Way.IfTaken = TakenIfHeld ? Held : Failed;
      Way.IfNot = TakenIfHeld ? Failed : Held;
      Way.Target = Branch->find(Operand::Kind::Block)->Value;
    }
  }
  for (const Instruction &I : F.Instructions)
    for (auto [Index, Test] : llvm::enumerate(Tests))
      if (writesSourceOf(I, *Test))
        Exits[I.Block].Forgets |= Outcomes{3} << 2 * Index;
}

std::optional<Outcomes> RepeatedTests::follow(Outcomes Known, BlockId From, BlockId To) const {
  const Exit &Way = Exits[From];
  Known &= ~Way.Forgets;
  if (Known & (To == Way.Target ? Way.IfNot : Way.IfTaken))
    return std::nullopt;
  return Known | (To == Way.Target ? Way.IfTaken : Way.IfNot);
}

} // namespace amdgpulint
