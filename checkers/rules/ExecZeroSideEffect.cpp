/// \file
/// Invariant: an instruction that acts for the whole wave runs only if some lane has come to it.
/// `exec` does not mask such an instruction, so a branch has to skip it when no lane is active.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/scalar/EmptyExec.h"
#include "checkers/core/Checker.h"
#include "checkers/model/WaveEffects.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

/// A mode that is set and put back within a block is not seen outside it.
bool isLoneModeWrite(const Function &F, const Instruction &I) {
  std::optional<ModeWrite> Write = modeWriteOf(I);
  auto Overlaps = [&](const Instruction &Other) {
    std::optional<ModeWrite> Second = modeWriteOf(Other);
    return Second && Second->Bits & Write->Bits;
  };
  const Block &Home = F.Blocks[I.Block];
  llvm::ArrayRef<Instruction> Body = F.body(I.Block);
  size_t Index = F.idOf(I) - Home.Begin;
  return Write && llvm::none_of(llvm::reverse(Body.take_front(Index)), Overlaps) &&
         llvm::none_of(Body.drop_front(Index + 1), Overlaps);
}

llvm::StringRef effectOf(const Function &F, const Instruction &I) {
  if (I.is(Unit::Valu))
    return "";
  return modeWriteOf(I) && isLoneModeWrite(F, I) ? "changes the floating-point mode"
                                                 : effectWithoutLanes(I, F.Chip);
}

/// A scalar access has its kind of offset in its opcode.
std::string mnemonicOf(const Instruction &I) {
  return I.Op->Stem.split("_SGPR").first.split(I.is(Unit::Smem) ? "_IMM" : "_DONE").first.lower();
}

struct ExecZeroSideEffect final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool appliesTo(const Function &F) const override {
    return F.hasExplicitMasks() && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    // One missing skip is one fault.
    llvm::DenseSet<InstrId> Reported;
    for (const Instruction &I : F.Instructions) {
      llvm::StringRef Effect = effectOf(F, I);
      if (Effect.empty())
        continue;
      std::optional<InstrId> Cause = Now.get<EmptyExec>().causeAt(F.idOf(I));
      // A shader has to end its exports even when a kill has left no lane.
      if (!Cause || (I.is(Unit::Export) && !F[*Cause].is(Role::SaveExec)) ||
          !Reported.insert(*Cause).second)
        continue;
      Finding &Found =
          R.report(F.idOf(I), "{0} is not skipped when no lane is active", mnemonicOf(I));
      Found.Label = "runs even if exec is empty";
      Found.Why = "exec does not mask it, so it " + Effect.str() +
                  " although no lane has taken this branch";
      Found.note(*Cause, "may switch off every lane, and no s_cbranch_execz follows");
      addWitness(Found, F, shortestPathBetween(F, *Cause, F.idOf(I)),
                 "the condition is false in every lane", "the wave gets here all the same");
      Found.LikelyPass = "si-pre-emit-peephole";
    }
  }
};

RegisterChecker<ExecZeroSideEffect> Registration("exec-zero-side-effect");

} // namespace
} // namespace amdgpulint
