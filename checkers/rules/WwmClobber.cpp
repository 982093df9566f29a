/// \file
/// Invariant: code that runs on the whole wave leaves alone whatever a parked lane, or a lane that
/// the caller has switched off, will need again. The register allocator sees one thread, so to it a
/// register that is dead in this arm is free in every lane.
#include "checkers/analysis/lanes/Clobbers.h"
#include "checkers/core/Checker.h"

namespace amdgpulint {
namespace {

void report(const Clobber &C, Reporter &R) {
  Register Reg = Register::physical(C.Holder);
  Finding &Found =
      C.Parking
          ? R.report(C.Write,
                     "a whole-wave write destroys the value that a parked lane keeps in {0}", Reg)
          : R.report(C.Write,
                     "a whole-wave write destroys the caller's value of {0} in its inactive lanes",
                     Reg);
  Found.Label = "also writes the lanes that are switched off";
  Found.Why = C.Parking ? "a lane that sits out a branch keeps its registers, and this write does "
                          "not respect the mask that protects them"
                        : "a function must preserve the inactive lanes of every VGPR, and nothing "
                          "saves and restores this one";
  Place Reader(C.Use.Reader, C.Use.OperandIndex);
  const char *Harm =
      C.Parking ? "those lanes read the wrong value here" : "it is not restored by here";
  Found.note(Reader, Harm);
  if (C.Origin)
    Found.step(*C.Origin, "the lane computes the value");
  if (C.Parking)
    Found.note(*C.Parking, "lanes are parked here").step(*C.Parking, "the lane is parked");
  Found.step(C.Write, "its register is overwritten");
  for (InstrId Carrier : C.Use.Carriers)
    Found.step(Carrier, "the wrong value is passed on");
  Found.step(Reader, Harm);
  Found.LikelyPass = C.Parking ? "greedy" : "prologepilog";
}

struct WwmClobber final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool appliesTo(const Function &F) const override {
    return F.hasExplicitMasks() && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    const auto &Found = Now.get<Clobbers>();
    // Further writes to a register that is already lost are the same fault.
    llvm::DenseSet<std::pair<Cell, InstrId>> Reported;
    for (const Clobber &C : Found.all())
      if (Reported.insert({C.Holder, C.Use.Reader}).second)
        report(C, R);
    if (Found.gap())
      R.giveUp(*Found.gap());
  }
};

RegisterChecker<WwmClobber> Registration("wwm-clobber");

} // namespace
} // namespace amdgpulint
