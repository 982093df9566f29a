/// \file
/// Invariant: no pass merges, hoists or sinks a cross-lane operation to where other lanes are
/// active, unless its result cannot depend on them. Generic passes see one thread, to which such an
/// operation looks like any pure function of its operands.
#include "checkers/analysis/ssa/ActiveLanes.h"
#include "checkers/analysis/ssa/Motion.h"
#include "checkers/core/Checker.h"

namespace amdgpulint {
namespace {

struct Wording {
  llvm::StringRef Verb, AtNewPlace, IrPass, MachinePass;
};

/// By `Motion::Kind`.
constexpr Wording Wordings[] = {
    {"merged with one", "this one now stands in for it", "early-cse", "machine-cse"},
    {"hoisted to a place", "it now runs here", "licm", "early-machinelicm"},
    {"sunk to a place", "it now runs here", "sink", "machine-sink"},
};

bool mayHaveMotion(Context &Before) {
  const Function &F = Before.function();
  return (F.Blocks.size() > 1 || hasKillOrMaskWrite(F)) &&
         !Before.get<LaneDependence>().Operations.empty();
}

bool canChangeResult(const Motion &Moved, Context &Before) {
  if (Moved.RunsUnder == Motion::Lanes::Same || Moved.Operation.Depends == Dependence::None)
    return false;
  // At an earlier place at least as many lanes are active, which does these no harm.
  if (Moved.Operation.Depends <= Dependence::OnFullWave && Moved.Was != Motion::Kind::Sunk)
    return false;
  return !Moved.Operation.PassesUniform ||
         llvm::any_of(Before.function()[Moved.From].reads(), [&](const Operand &O) {
           return Before.get<Divergence>().isDivergent(O.Reg);
         });
}

Repair barrierFor(const Motion &Moved) {
  bool IsSunk = Moved.Was == Motion::Kind::Sunk;
  return {.Description = IsSunk ? "pass its result through an empty inline assembly statement"
                                : "pass its operand through an empty inline assembly statement",
          .Source = SourceEdit{IsSunk ? SourceEdit::Kind::BarrierOnResult
                                      : SourceEdit::Kind::BarrierOnOperand,
                               Place::earlier(Moved.From)}};
}

void explainHarm(Finding &Found, const Motion &Moved) {
  if (Moved.Operation.Depends == Dependence::Suspected) {
    Found.Severity = Level::Warning;
    Found.Why = "it is convergent, but it could not be proved that it reads other lanes";
  } else if (Moved.RunsUnder == Motion::Lanes::Unknown) {
    Found.Severity = Level::Warning;
    Found.Why = "the branches around it have changed so much that it could not be proved whether "
                "the same lanes are active";
  } else if (Moved.Operation.Depends == Dependence::OnFullWave) {
    Found.Why = "it works on the registers of every lane, and some lanes are off in the new place";
  } else if (Moved.Operation.Depends == Dependence::OnSources && Moved.OperandsFollowed) {
    Found.Why = "it reads other lanes, and those that are off in the new place never compute its "
                "operand";
  } else if (Moved.Operation.Depends == Dependence::OnSources) {
    Found.Severity = Level::Warning;
    Found.Why =
        "it reads lanes that are off in the new place, and it could not be proved that their "
        "operands are still in the right registers there";
  } else {
    Found.Why = "its result depends on which lanes are active";
  }
}

void report(const Motion &Moved, bool IsHarmful, bool IsIr, Reporter &R) {
  const Wording &Words = Wordings[static_cast<size_t>(Moved.Was)];
  Place From = Place::earlier(Moved.From);
  Finding &Found = R.report(From, "{0} is {1} {2}", Moved.Operation.Family, Words.Verb,
                            IsHarmful ? "where other lanes are active" : "in another block");
  Found.Label = "belongs here";
  Found.note(Moved.To, Words.AtNewPlace.str());
  if (IsHarmful)
    explainHarm(Found, Moved);
  else
    Found.Why = "the result is the same, but LLVM forbids merging convergent operations across "
                "blocks";

  bool IsSunk = Moved.Was == Motion::Kind::Sunk;
  Note Old = {From, "its place before the pass"}, New = {Moved.To, "its place after the pass"};
  Found.Path = {IsSunk ? Old : New, IsSunk ? New : Old};
  if (Moved.Across && IsHarmful) {
    Note Parting = {IsSunk ? Place(*Moved.Across) : Place::earlier(*Moved.Across),
                    "the lanes part here"};
    Found.Notes.push_back(Parting);
    Found.Path.insert(Found.Path.begin() + 1, Parting);
  }
  Found.LikelyPass = IsIr ? Words.IrPass : Words.MachinePass;
  Found.Fix = barrierFor(Moved);
}

struct ConvergentMotion final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::LoweredIr, Stage::InputIr}, {Stage::Optimized, Stage::Selected}};
  }

  InputForm lastInputForm() const override { return InputForm::Mir; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs == Form::Ir || F.VirtualRegisterCount;
  }

  void compare(Context &Before, Context &After, Reporter &R) const override {
    Form Written = Before.function().WrittenAs;
    if (Written != After.function().WrittenAs || !mayHaveMotion(Before))
      return;
    if (Before.get<Loops>().isTooDeep() || After.get<Loops>().isTooDeep())
      return R.giveUp(Loops::TooDeepReason);
    Motions All(Before, After);
    if (All.Gap)
      R.giveUp(All.Gap);
    for (const Motion &Moved : All.Found) {
      bool IsHarmful = canChangeResult(Moved, Before);
      if (IsHarmful || (R.strict() && Moved.Was == Motion::Kind::Merged))
        report(Moved, IsHarmful, Written == Form::Ir, R);
    }
  }
};

RegisterChecker<ConvergentMotion> Registration("convergent-motion");

} // namespace
} // namespace amdgpulint
