/// \file
/// Invariant: on every path, a function returns to the address that it found in `s[30:31]`, and a
/// tail call finds that address there again. The return is a plain jump: nothing checks its target.
#include "checkers/analysis/Calls.h"
#include "checkers/analysis/Returns.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

constexpr Register AtEntry{abi::ReturnAddress, 2, Bank::Scalar};

/// The register that it jumps through. A pseudo that returns does not name it.
Register targetOf(const Instruction &Exit) {
  llvm::ArrayRef<Operand> Sources = Exit.sources();
  bool IsNamed = !(Exit.is(Role::Return) && Exit.is(Unit::Pseudo)) && !Sources.empty() &&
                 Sources.front().isRegister();
  return IsNamed ? Sources.front().Reg : AtEntry;
}

/// Most functions never touch the register.
bool staysInPlace(const Function &F) {
  return llvm::none_of(F.Instructions, [&](const Instruction &I) {
    return (I.is(Role::Return) && targetOf(I) != AtEntry) ||
           llvm::any_of(I.writes(), [](auto &O) { return O.Reg.overlaps(AtEntry); });
  });
}

bool buildsLongBranch(const Function &F, InstrId At) {
  const Block &Home = F.Blocks[F[At].Block];
  return F[Home.End - 1].is(Role::IndirectJump) && !Home.Successors.empty();
}

void report(Context &Ctx, InstrId At, Register Through, ValueOrigin Wrong,
            std::optional<InstrId> Loss, Reporter &R) {
  const Function &F = Ctx.function();
  Finding &Found = R.report(At, "{0} no longer holds the return address", Through);
  Found.Label = F[At].is(Role::TailCall) ? "the callee returns to the wrong place"
                                         : "does not lead back to the caller";
  Found.Why = "a return jumps to whatever the register holds";
  Found.LikelyPass = Loss && buildsLongBranch(F, *Loss) ? "branch-relaxation" : "prologepilog";
  if (!Loss)
    return;
  Found.note(*Loss, "overwrites the return address");
  addWitness(Found, F, shortestPathBetween(F, *Loss, At), "the return address is overwritten",
             "and is needed here");
  if (Ctx.get<Returns>().mayEndInCall(*Loss)) {
    Found.Severity = Level::Warning;
    Found.Why = "could not prove that the call on this path ever returns";
  } else if (Wrong.isComputed() && F[Wrong.By].is(Role::Call) &&
             !F[Wrong.By].writes(Wrong.At.Where) &&
             Ctx.get<Calls>().fateOf(F[Wrong.By], Wrong.At.Where) == Calls::Fate::InDoubt) {
    Found.Severity = Level::Warning;
    Found.Why = "could not prove that the callee keeps the register that holds the copy";
  }
}

struct ReturnAddress final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  /// Until the frame is made, saving the register is a later pass's job.
  bool appliesTo(const Function &F) const override { return hasFinishedFrame(F); }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (F.CalledAs == Convention::Entry || F.CalledAs == Convention::Chain || staysInPlace(F))
      return;
    llvm::DenseSet<InstrId> Reported;
    auto &Address = Now.get<Returns>();
    for (const Instruction &I : llvm::make_pointee_range(Address.exits())) {
      Register Through = I.is(Role::TailCall) ? AtEntry : targetOf(I);
      // Hand-written subroutines have conventions of their own.
      if (F.CalledAs == Convention::Unknown && Through != AtEntry)
        continue;
      Returns::Verdict Found = Address.judge(I, Through, AtEntry);
      // In encoded code a return and a tail call are one instruction, and either reading will do.
      if (Found.Wrong && (F.WrittenAs == Form::Encoded || I.is(Role::IndirectJump)))
        if (Returns::Verdict Other =
                Address.judge(I, Through == AtEntry ? targetOf(I) : AtEntry, AtEntry);
            !Other.Wrong)
          Found = Other;
      if (!Found.Wrong) {
        if (Found.IsUntraced)
          R.giveUp("the return address goes through a place that could not be followed");
        continue;
      }
      std::optional<InstrId> Loss = Address.lossBefore(I, AtEntry, *Found.Wrong);
      if (!Loss || Reported.insert(*Loss).second)
        report(Now, F.idOf(I), Through, *Found.Wrong, Loss, R);
    }
  }
};

RegisterChecker<ReturnAddress> Registration("return-address");

} // namespace
} // namespace amdgpulint
