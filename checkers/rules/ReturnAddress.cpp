/// \file
/// Invariant: on every path, a function returns to the address that it found in `s[30:31]`, and a
/// tail call finds that address there again. The return is a plain jump: nothing checks its target.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/scalar/ReturnAddressFlow.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

bool buildsLongBranch(const Function &F, InstrId At) {
  const Block &Home = F.Blocks[F[At].Block];
  return F[Home.End - 1].is(Role::IndirectJump) && !Home.Successors.empty();
}

/// Encoded code does not show that a callee never returns: its call seems to fall through into the
/// code that other paths branch to. Old releases do not save the address for such a call.
bool mayEndInCall(const Function &F, InstrId At) {
  const Block &Home = F.Blocks[F[At].Block];
  return F.WrittenAs == Form::Encoded && F[Home.End - 1].is(Role::Call) &&
         llvm::all_of(Home.Successors,
                      [&](BlockId B) { return F.Blocks[B].Predecessors.size() > 1; });
}

void report(const Function &F, const ReturnAddressFlow::BadExit &Exit, Reporter &R) {
  const auto &[At, Through, Loss] = Exit;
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
  if (mayEndInCall(F, *Loss)) {
    Found.Severity = Level::Warning;
    Found.Why = "could not prove that the call on this path ever returns";
  }
}

struct ReturnAddress final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  /// Until the frame is made, saving the register is a later pass's job. A return that is no
  /// pseudo shows that it has been done.
  bool appliesTo(const Function &F) const override {
    auto IsRealReturn = [&](const Instruction &I) { return I.is(Unit::Salu) && F.isReturn(I); };
    return F.WrittenAs != Form::Ir &&
           (F.Done.Frame ||
            (!F.VirtualRegisterCount && llvm::any_of(F.Instructions, IsRealReturn)));
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (F.CalledAs == Convention::Entry || F.CalledAs == Convention::Chain)
      return;
    llvm::DenseSet<InstrId> Reported;
    for (const auto &Exit : Now.get<ReturnAddressFlow>().badExits()) {
      // Hand-written subroutines have conventions of their own.
      if (F.CalledAs == Convention::Unknown && Exit.Through != ReturnAddressAtEntry)
        continue;
      if (Exit.Loss && !Reported.insert(*Exit.Loss).second)
        continue;
      report(F, Exit, R);
    }
  }
};

RegisterChecker<ReturnAddress> Registration("return-address");

} // namespace
} // namespace amdgpulint
