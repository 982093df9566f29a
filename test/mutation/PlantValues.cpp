/// \file
/// plant-values INSTRUCTIONS-PER-FAULT PERCENT FILE [LLC-ARGUMENT...]
///
/// Plants one fault at a time in the final code of a compile, and counts those that `changed-value`
/// finds by default. An edit may be harmless, so it counts as a fault only if some effort shows a
/// difference. Fails if fewer than PERCENT of those are found. Lists the edits that are not found.
#include "checkers/analysis/values/Validation.h"
#include "checkers/core/Checker.h"
#include "driver/check/Lint.h"

#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace amdgpulint;

namespace {

constexpr unsigned HighEffort = 40, Nearby = 8;

class Planter {
public:
  Planter(Function &F, std::mt19937 &Dice) : F(F), Dice(Dice) {}

  /// False if the fault that was drawn does not fit the place.
  bool plant() {
    InstrId At = Dice() % F.Instructions.size();
    Instruction &I = F.Instructions[At];
    InstrId Other = At - 1 - Dice() % Nearby;
    if (!isPlain(I) || Other < F.Blocks[I.Block].Begin || Other > At)
      return false;
    unsigned Kind = Dice() % 5;
    constexpr const char *Kinds[] = {"source", "result", "constant", "drop", "swap"};
    Edit = llvm::formatv("{0} of {1} in block {2}, at {3}", Kinds[Kind], I.Op->Name, I.Block,
                         At - F.Blocks[I.Block].Begin);
    switch (Kind) {
    case 0:
      return replaceRegister(I, F[Other], /*Written=*/false);
    case 1:
      return replaceRegister(I, F[Other], /*Written=*/true);
    case 2:
      return changeConstant(I);
    case 3:
      return drop(I);
    default:
      return swapWithPrevious(I, F.Instructions[At - 1]);
    }
  }

  std::string Edit;

private:
  static bool isPlain(const Instruction &I) {
    return (I.is(Unit::Salu) || I.Op->isVector()) && !I.Op->isBranch() && !I.isCall() &&
           behaviourOf(*I.Op) != Behaviour::Nothing && !I.is(Role::Nop) && !I.is(Role::Return);
  }

  Operand &ownOperand(Instruction &I, size_t Index) {
    llvm::MutableArrayRef<Operand> Own = I.Operands.copy(*F.Arena);
    I.Operands = Own;
    return Own[Index];
  }

  bool replaceRegister(Instruction &I, const Instruction &Donor, bool Written) {
    if (I.Operands.empty() || Donor.Operands.empty())
      return false;
    size_t Index = Dice() % I.Operands.size();
    const Operand &Old = I.Operands[Index], &New = Donor.Operands[Dice() % Donor.Operands.size()];
    if (!Old.Reg.Count || Old.IsImplicit || Old.IsDef != Written || Old.IsDead || Old.IsUndef ||
        New.IsImplicit || Old.Reg.Count != New.Reg.Count || Old.Reg.File != New.Reg.File ||
        Old.Reg == New.Reg)
      return false;
    Edit += llvm::formatv(": {0} for {1}", New.Reg, Old.Reg);
    ownOperand(I, Index).Reg = New.Reg;
    return true;
  }

  bool changeConstant(Instruction &I) {
    if (!I.is(Role::Copy) || I.sources().size() != 1 || !I.sources().front().isImmediate())
      return false;
    ownOperand(I, 1).Value ^= 1 << Dice() % 16;
    return true;
  }

  static bool drop(Instruction &I) {
    if (!I.is(Role::Copy))
      return false;
    I.Op = &Opcode::named("KILL");
    return true;
  }

  static bool swapWithPrevious(Instruction &I, Instruction &Previous) {
    auto Feeds = [](const Instruction &Writer, const Instruction &Reader) {
      return llvm::any_of(Writer.results(), [&](const Operand &Result) {
        return llvm::any_of(Reader.reads(), [&](auto &O) { return O.Reg.overlaps(Result.Reg); });
      });
    };
    if (!isPlain(Previous) || (!Feeds(Previous, I) && !Feeds(I, Previous)))
      return false;
    std::swap(I, Previous);
    return true;
  }

  Function &F;
  std::mt19937 &Dice;
};

struct Planting final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final, Stage::Selected}}; }
  bool appliesTo(const Function &F) const override { return F.WrittenAs == Form::Mir; }

  void compare(Context &Before, Context &After, Reporter & /*R*/) const override {
    for (Owed += After.function().Instructions.size(); Owed >= Spacing; Owed -= Spacing)
      plantOne(Before.function(), After.function());
  }

  void plantOne(const Function &Earlier, Function Later) const {
    constexpr unsigned MostDraws = 200;
    Planter Editor(Later, Dice);
    if (llvm::none_of(llvm::seq(MostDraws), [&](unsigned) { return Editor.plant(); }))
      return;
    auto Finds = [&](unsigned Effort) {
      return values::validate(Earlier, Later, {}, Effort).Fault.has_value();
    };
    ++Edits;
    bool IsFound = Finds(1), IsFault = IsFound || Finds(HighEffort);
    Found += IsFound;
    Faults += IsFault;
    if (!IsFound)
      llvm::outs() << (IsFault ? "missed: " : "never shown: ") << Editor.Edit << ", in "
                   << Later.Name << '\n';
  }

  size_t Spacing = 1;
  mutable size_t Owed = 0, Edits = 0, Faults = 0, Found = 0;
  mutable std::mt19937 Dice;
};

} // namespace

int main(int Count, char **Words) {
  Planting Rule;
  unsigned Percent = 0;
  if (Count < 4 || llvm::StringRef(Words[1]).getAsInteger(10, Rule.Spacing) || !Rule.Spacing ||
      llvm::StringRef(Words[2]).getAsInteger(10, Percent)) {
    llvm::errs() << "usage: plant-values INSTRUCTIONS-PER-FAULT PERCENT FILE [LLC-ARGUMENT...]\n";
    return 2;
  }
  Source Input = llvm::ExitOnError("plant-values: ", 2)(Source::open(Words[3]));
  Job Task{.Path = Words[3], .Rules = {&Rule}, .LlcArguments = {Words + 4, Words + Count}};
  for (const Unchecked &Missed : lint(Task, Input).NotChecked)
    llvm::errs() << "not checked: " << Missed.Reason << '\n';
  llvm::outs() << Rule.Found << " found of " << Rule.Faults << " faults in " << Rule.Edits
               << " edits\n";
  return Rule.Faults && 100 * Rule.Found >= Percent * Rule.Faults ? 0 : 1;
}
