/// \file
/// Invariant: `SI_ELSE` sits in the block that its `SI_IF` targets. It ends its block, but the mask
/// switch that it becomes lands at the top, so code that a split leaves in an earlier block runs
/// under the lanes of the first arm alone.
#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ssa/Values.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {
namespace {

bool dependsOnLanes(const Instruction &I) {
  if (I.is(Unit::Meta) || I.is(Role::Phi) || I.is(Role::Undef) || I.Op->isBranch())
    return false;
  return I.Op->isVector() || I.is(Role::KillLanes) || I.is(Role::Call) || I.reads(cell::Exec) ||
         llvm::any_of(I.writes(), [](const Operand &O) { return O.Reg.isPerLane(); });
}

bool isKill(const Instruction &I) { return I.is(Role::KillLanes); }

/// The instructions that run from the start of \p Target until \p End is entered.
std::vector<const Instruction *> codeBetween(const Function &F, BlockId Target, BlockId End) {
  std::vector<const Instruction *> Code;
  for (BlockId B :
       blocksReached(F, Target, &Block::Successors, [&](BlockId B) { return B == End; }))
    llvm::append_range(Code, llvm::make_pointer_range(F.body(B)));
  return Code;
}

/// A later pass will split the block at a kill, though not at a demote. A compile sees that split
/// itself.
std::vector<const Instruction *> killsAheadOf(const Function &F, const Instruction &Else) {
  std::vector<const Instruction *> Kills;
  for (const Instruction &I : F.before(Else))
    if (isKill(I) && I.Op->Stem.starts_with("SI_KILL_"))
      Kills.push_back(&I);
  return Kills;
}

struct Split {
  /// The instruction that best shows the harm, or null if there is none.
  const Instruction *Stranded;
  llvm::StringRef Cause, LikelyPass;
};

Split explain(llvm::ArrayRef<const Instruction *> Code) {
  auto First = [&](auto Fits) -> const Instruction * {
    const auto *Found = llvm::find_if(Code, [&](const Instruction *I) { return Fits(*I); });
    return Found == Code.end() ? nullptr : *Found;
  };
  if (const Instruction *Kill = First(isKill))
    return {Kill, "a kill", "finalize-isel"};
  if (const Instruction *Loop = First([](const Instruction &I) { return I.is(Role::SaveExec); }))
    return {Loop, "a waterfall loop", "si-fix-sgpr-copies"};
  return {First(dependsOnLanes), "a block split", "finalize-isel"};
}

void checkElse(const Function &F, const Instruction &If, const Instruction &Else, Reporter &R) {
  const Operand *Target = If.find(Operand::Kind::Block);
  bool IsSplit = Target && Target->Value != Else.Block;
  if (!Target || (!IsSplit && !F.StandsAlone))
    return;
  Split Fault =
      explain(IsSplit ? codeBetween(F, Target->Value, Else.Block) : killsAheadOf(F, Else));
  if (!Fault.Stranded && !(IsSplit && R.strict()))
    return;
  InstrId At = F.idOf(Fault.Stranded ? *Fault.Stranded : Else);
  Finding &Found = R.report(At, "{0} comes between an if's target and its SI_ELSE", Fault.Cause);
  Found.Label = Fault.Stranded ? "runs under the lanes of the first arm alone"
                               : "is not in the block that its SI_IF targets";
  Found.Why = Fault.Stranded
                  ? "the mask switch of SI_ELSE lands at the top of its own block, so the lanes "
                    "that skipped the first arm are still off in the blocks before it"
                  : "nothing in between depends on the active lanes, so the code is right, but "
                    "control flow lowering expects the two in one block";
  Found.note(F.idOf(If), "parks the lanes that skip the first arm")
      .step(F.idOf(If), "some lanes skip the first arm");
  if (Fault.Stranded)
    Found.note(F.idOf(Else), "wakes them only at the top of this block")
        .step(At, "runs without them");
  Found.step(F.idOf(Else), "they are woken in this block");
  Found.LikelyPass = Fault.LikelyPass;
  Found.Fix = Repair{.Description = "split the block just before its branch",
                     .Source = SourceEdit{SourceEdit::Kind::SplitBeforeBranch, F.idOf(Else)}};
}

struct ElseBlockSplit final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Selected}}; }

  InputForm lastInputForm() const override { return InputForm::Mir; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs == Form::Mir && (F.VirtualRegisterCount || F.HasStructuredControlFlow);
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    // Outside SSA form a register has no one definition, and the latest if that wrote it counts.
    llvm::DenseMap<Cell, const Instruction *> LatestIf;
    for (const Instruction &I : F.Instructions) {
      if (I.is(Role::If) && !I.results().empty())
        LatestIf[I.results().front().Reg.First] = &I;
      if (!I.is(Role::Else) || I.sources().empty())
        continue;
      Register Parked = I.sources().front().Reg;
      const Instruction *If = Now.get<Values>().originOf(Parked);
      if (!If)
        If = LatestIf.lookup(Parked.First);
      if (If && If->is(Role::If))
        checkElse(F, *If, I, R);
    }
  }
};

RegisterChecker<ElseBlockSplit> Registration("else-block-split");

} // namespace
} // namespace amdgpulint
