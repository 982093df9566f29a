/// \file
/// Invariant: a scalar value from a loop that lanes leave at different times is not read per lane
/// after the loop, unless it is the same in every trip or keeps the bits of the lanes that left. A
/// scalar register holds one value, that of the last trip, and each lane needs that of its own.
#include "checkers/analysis/ssa/Divergence.h"
#include "checkers/analysis/ssa/LoopEscapes.h"
#include "checkers/core/Checker.h"

namespace amdgpulint {
namespace {

bool mayLoopOnLanes(const Function &F) {
  bool GoesBack = llvm::any_of(F.Blocks, [](const Block &B) {
    return !B.Successors.empty() && B.Successors.front() <= B.Id;
  });
  return GoesBack && llvm::any_of(F.Instructions, [](const Instruction &I) {
           return I.is(Role::Loop) || I.is(Role::BranchExecNonZero) || I.is(Role::BranchExecZero);
         });
}

void report(const Function &F, const LoopEscape &Escape, Reporter &R) {
  Finding &Found = R.report(
      Escape.Read,
      "{0} is set in a loop that lanes leave at different times, and read per lane after it",
      Escape.Value);
  Found.Label = "sees only the last trip";
  Found.LikelyPass = "machine-sink";
  if (Escape.Is == LoopEscape::Kind::Mask) {
    Found.Why = "each trip writes 0 to the bits of the lanes that have left, so only the lanes of "
                "the last trip keep their result";
    Found.LikelyPass = "machine-cse";
  } else if (Escape.Is == LoopEscape::Kind::Counter && F.WrittenAs == Form::Encoded) {
    Found.Severity = Level::Warning;
    Found.Why = "every lane gets the count of the last lane to leave, and it could not be proved "
                "that each wanted its own";
  } else {
    Found.Why = "a scalar register holds one value for the wave, so a lane that left early gets "
                "the value of the last trip, and not that of its own";
  }
  Found.note(Escape.Definition, "written again in every trip")
      .note(Escape.Exit, "lanes leave here")
      .step(Escape.Definition, "a lane's last trip sets the value")
      .step(Escape.Exit, "that lane leaves, and others go round again")
      .step(Escape.Definition, "a later trip overwrites the value")
      .step(Escape.Read, "the lane that left reads it");
}

struct TemporalDivergence final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Optimized}}; }

  bool appliesTo(const Function &F) const override { return F.WrittenAs != Form::Ir; }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (!mayLoopOnLanes(F))
      return;
    if (Now.get<Loops>().isTooDeep())
      return R.giveUp(Loops::TooDeepReason);
    std::optional<std::vector<LoopEscape>> Escapes =
        F.VirtualRegisterCount ? escapesInSsaForm(Now) : escapesInRegisters(Now);
    if (!Escapes)
      return R.giveUp(Divergence::IncompleteReason);
    for (const LoopEscape &Escape : *Escapes)
      report(F, Escape, R);
  }
};

RegisterChecker<TemporalDivergence> Registration("temporal-divergence");

} // namespace
} // namespace amdgpulint
