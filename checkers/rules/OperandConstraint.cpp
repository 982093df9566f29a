/// \file
/// Invariant: each operand is one that its instruction can hold and will read as it is meant. No
/// result lands on a source that is read late or again.
#include "checkers/analysis/EarlyClobber.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"
#include "checkers/model/Access.h"
#include "checkers/model/OperandLimits.h"

namespace amdgpulint {
namespace {

constexpr FindingKind Clobbered{
    "early-clobber", "inline assembly overwrites an input through an output that lacks `&`"};

FindingKind kindOf(const OperandLimit &Limit, bool IsEncoded) {
  Grade Strength = IsEncoded && Limit.IsCommon ? Grade::Cautious : Limit.Ground.Strength;
  return {Limit.Name, Limit.Summary, Evidence{Strength, Limit.Ground.Source}};
}

/// Whether all that a 64-bit multiply-add loses is an upper half that nobody wants. A compiler that
/// needs only the lower half leaves that of the addend undefined, and so free to overlap.
bool losesUnusedHalf(const Function &F, const Instruction &I, const Operand &Addend) {
  Cell Upper = I.results().front().Reg.First + 1;
  return Upper == Addend.Reg.end() && !leadsTo(F, F.idOf(I), [&](const Instruction &Later) {
           // What is left there may well stand for the undefined half of the next one's addend.
           const Operand *Use = operandReading(Later, Upper, F.Chip);
           bool IsWholePair = Use && Use->Reg.Count == 2 && Use->Reg.end() == Upper + 1;
           // The allocator copies and spills a pair whole, whatever it holds.
           bool OnlyMoves =
               Later.is(Role::Copy) || Later.is(Role::Spill) || Later.is(Unit::Scratch);
           if (Use && !OnlyMoves && !(IsWholePair && Later.is(Unit::Valu)))
             return Search::Found;
           return operandWriting(Later, Upper, F.Chip) ? Search::DeadEnd : Search::Continue;
         });
}

void report(const Function &F, const Instruction &I, const OperandLimit &Limit, const Operand &O,
            Reporter &R) {
  bool IsEncoded = F.WrittenAs == Form::Encoded || I.IsFromInlineAsm;
  Finding &Found =
      R.report(placeOf(F, F.idOf(I), &O), "{0}", Limit.Summary).ofKind(kindOf(Limit, IsEncoded));
  Found.Label = (O.isRegister() ? O.Reg.str() : "this") + " " + Limit.Fault.str();
  Found.Why = Limit.Effect;
  Found.LikelyPass = Limit.LikelyPass;
  if (!Limit.Excuse.empty() && IsEncoded) {
    Found.Severity = Level::Warning;
    Found.Why += "; but " + Limit.Excuse.str();
  }
}

void checkStatement(const Function &F, const Instruction &Asm, Reporter &R) {
  std::optional<EarlyClobber> Wrong = findEarlyClobber(F, Asm);
  if (!Wrong)
    return;
  Finding &Found =
      R.report(placeOf(F, Wrong->Read, operandReading(F[Wrong->Read], Wrong->Shared, F.Chip)),
               "inline assembly reads its operand {0} after it has written operand {1}, and both "
               "are in {2}",
               Wrong->Input, Wrong->Output, Register::physical(Wrong->Shared));
  Found.ofKind(Clobbered).note(Wrong->Write, "the output is written here");
  Found.Label = "no longer holds the input";
  Found.Why = "an output may share the register of an input, unless its constraint has `&`";
}

struct OperandConstraint final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  std::vector<FindingKind> kinds() const override {
    std::vector<FindingKind> All{Clobbered};
    for (const OperandLimit &Limit : allOperandLimits()) {
      All.push_back(kindOf(Limit, /*IsEncoded=*/false));
      if (Limit.IsCommon)
        All.push_back(kindOf(Limit, /*IsEncoded=*/true));
    }
    return All;
  }

  /// A run of the code takes each operand as it is meant, so it never meets these faults.
  bool isAboutValues() const override { return false; }

  /// Until registers are assigned, passes still make operands legal.
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (!F.Chip.Hazards) {
      // Unfinished code may not say which chip it is for.
      if (F.Done.WaitStates)
        R.giveUp(F.Chip.Cpu.empty() ? "the chip is not known"
                                    : "the operands of " + F.Chip.Cpu + " are not known");
      return;
    }
    llvm::ArrayRef<OperandLimit> Limits = allOperandLimits();
    uint64_t Wanted = 0;
    for (auto [Index, Limit] : llvm::enumerate(Limits))
      if (Limit.Chips & F.Chip.Hazards && R.wants(kindOf(Limit, F.WrittenAs == Form::Encoded)))
        Wanted |= uint64_t{1} << Index;
    for (const Instruction &I : F.Instructions) {
      if (I.is(Unit::InlineAsm))
        checkStatement(F, I, R);
      for (uint64_t Left = operandLimitsOn(*I.Op) & Wanted; Left; Left &= Left - 1) {
        const OperandLimit &Limit = Limits[llvm::countr_zero(Left)];
        const Operand *O = Limit.FindBreach(F, I);
        if (O && !(Limit.Name == "mad-overlap" && losesUnusedHalf(F, I, *O))) {
          report(F, I, Limit, *O, R);
          break;
        }
      }
    }
  }
};

RegisterChecker<OperandConstraint> Registration("operand-constraint");

} // namespace
} // namespace amdgpulint
