/// \file
/// Invariant: on every path, two instructions that the hardware does not keep apart by itself have
/// the wait states, or the cure, that the chip needs between them.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/hazard/Hazards.h"
#include "checkers/core/Checker.h"
#include "checkers/repair/Repairs.h"

#include "llvm/ADT/DenseMap.h"

using llvm::formatv;

namespace amdgpulint {
namespace {

using hazard::Breach;

/// One missing `s_nop` exposes all the instructions behind it; only the first is worth a report.
/// The rest are returned in layout order.
std::vector<Breach> withoutFollowOns(std::vector<Breach> All) {
  llvm::stable_sort(All, [](const Breach &A, const Breach &B) {
    return std::tuple(A.consumer(), B.isCertain(), B.missing()) <
           std::tuple(B.consumer(), A.isCertain(), A.missing());
  });
  std::vector<Breach> Kept;
  llvm::DenseMap<InstrId, unsigned> Padding;
  for (Breach &Next : All) {
    unsigned Gained = 0;
    for (InstrId At : llvm::drop_begin(Next.Path))
      Gained += Padding.lookup(At);
    if (Next.missing() && Gained >= Next.missing())
      continue;
    auto SameConsumer =
        llvm::make_range(llvm::partition_point(
                             Kept, [&](const Breach &B) { return B.consumer() < Next.consumer(); }),
                         Kept.end());
    if (llvm::any_of(SameConsumer, [&](const Breach &B) {
          return B.Of->CuredBy == Next.Of->CuredBy &&
                 (Next.missing() || B.Of->ClearedBy == Next.Of->ClearedBy);
        }))
      continue;
    if (Next.missing() && Next.isCertain())
      Padding[Next.consumer()] = Next.missing();
    Kept.push_back(std::move(Next));
  }
  return Kept;
}

std::string triggerOf(const Breach &B) {
  const Operand *Named = B.Consumed ? B.Consumed : B.Produced;
  if (B.Consumed && B.Produced && B.Produced->Reg.Count < Named->Reg.Count)
    Named = B.Produced;
  auto [Before, After] = B.Of->Trigger.split("{0}");
  std::string Name = Before == B.Of->Trigger ? "" : Named ? Named->Reg.str() : "a register";
  return (Before + Name + After).str();
}

std::string faultOf(const Breach &B, const Function &F) {
  if (B.missing())
    return formatv("too few wait states (needs {0}, has {1})", B.Needs, B.Has);
  std::string Cure = hazard::nameOfCure(B, F);
  return Cure.empty() ? "never safe" : "missing " + Cure;
}

void report(const Breach &B, const Function &F, Reporter &R) {
  Finding &Found =
      R.report(placeOf(F, B.consumer(), B.Consumed), "{0}: {1}", faultOf(B, F), triggerOf(B));
  Found.Severity = B.isCertain() ? Level::Error : Level::Warning;
  Found.Label = B.missing() ? formatv("comes {0} wait state{1} too early", B.missing(),
                                      B.missing() == 1 ? "" : "s")
                                  .str()
                            : "runs into the hazard";
  Found.Why = B.isCertain() ? formatv("{0} does not stall here, so what the code computes depends "
                                      "on timing",
                                      F.Chip.Cpu)
                                  .str()
                            : formatv("could not prove {0}", B.Of->Doubt).str();
  if (B.Primer)
    Found.note(*B.Primer, "makes the hazard possible");
  if (B.Path.size() > 1)
    Found.note(placeOf(F, B.Path.front(), B.Produced), "the hazard starts here");
  addWitness(Found, F, B.Path, "the hazard starts here", "and has not passed here");
  Found.LikelyPass = B.Of->Pass;
  if (B.Of->Pass == hazard::SgprWaitPass ? F.InDoubt.SgprWaits : F.InDoubt.WaitStates)
    Found.doubtStage();
  else
    Found.Fix = hazard::repairOf(B, F);
}

struct HazardWaitStates final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && F.Done.WaitStates;
  }

  void check(Context &Ctx, Reporter &R) const override {
    const Function &F = Ctx.function();
    if (!F.Chip.Hazards)
      return R.giveUp(formatv("the hazards of {0} are not known",
                              F.Chip.Cpu.empty() ? "an unnamed chip" : F.Chip.Cpu));
    if (!F.UnreadAssembly.empty())
      return R.giveUp(F.UnreadAssembly);
    hazard::ProfiledCode Code(F);
    std::vector<Breach> All;
    bool IsComplete = findOpenWindows(Code, All);
    findTrippedLatches(Code, All);
    findBadSequences(Code, All);
    for (const Breach &B : withoutFollowOns(std::move(All)))
      if (F.Done.SgprWaits || B.Of->Pass != hazard::SgprWaitPass)
        report(B, F, R);
    if (!IsComplete)
      R.giveUp("too many paths lie within the reach of its hazards");
  }
};

RegisterChecker<HazardWaitStates> Registration("hazard-wait-states");

} // namespace
} // namespace amdgpulint
