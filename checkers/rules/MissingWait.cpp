/// \file
/// Invariant: on every path, what a memory operation has yet to write or read is touched only after
/// a wait that covers the operation, and so is whatever a fence or an atomic orders after it.
/// Nothing else stalls an instruction that comes too early.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/waits/FenceSites.h"
#include "checkers/core/Checker.h"
#include "checkers/model/WaveEffects.h"
#include "checkers/repair/Repairs.h"

namespace amdgpulint {
namespace {

using Harm = Conflict::Harm;
using Doubt = Conflict::Doubt;

struct Wording {
  std::string Message;
  const char *Label, *Why;
};

constexpr const char *NoInterlock = "in expert scheduling mode the hardware does not stall for it";

const char *drainMessageOf(const FindingKind &Kind) {
  if (&Kind == &wait_kind::SystemStore)
    return "a store at system scope does not wait for earlier accesses";
  if (&Kind == &wait_kind::OvertakenLoad)
    return "a store does not wait for a scalar load of its address";
  if (&Kind == &wait_kind::GeometryDone)
    return "the shader says that it is done with an access outstanding";
  return "a cache write-back does not wait for earlier accesses";
}

Wording wordingOf(const Conflict &Fault) {
  const Pending &P = Fault.Cause;
  std::string Reg = (Fault.Through ? Fault.Through->Reg : P.Reg).str();
  if (P.Origin == Pending::FromCaller && P.Reg.Count)
    return {"the function does not wait for its caller's loads", "comes before any such wait",
            "a caller leaves its loads outstanding, and they may write any register"};
  bool IsReplay = P.Kind == Event::VectorReplay || P.Kind == Event::ScalarReplay;
  if (Fault.Does == Harm::Overwrites && IsReplay)
    return {Reg + " is overwritten while an earlier access may still be replayed",
            "changes it too soon",
            "after a page fault the access runs again, and reads its sources again"};
  if (Fault.Does == Harm::Overwrites && P.IsSource)
    return {Reg + " is overwritten before an earlier instruction has read it",
            "changes it too soon",
            isValu(P.Kind) || precedesCompletion(P.Kind)
                ? NoInterlock
                : "exports and GDS, and stores on gfx6, read their sources long after they issue"};
  if (Fault.Through && isValu(P.Kind))
    return {Reg + (Fault.Does == Harm::Reads ? " is read" : " is overwritten") +
                " before an earlier instruction has written it",
            "may come first", NoInterlock};
  std::string Awaited = P.Kind == Event::BarrierScc ? "the barrier answers" : "its load returns";
  switch (Fault.Does) {
  case Harm::Reads:
    return {Reg + " is read before " + Awaited, "may still hold its old value",
            "the hardware does not stall such a read"};
  case Harm::Overwrites:
    return {Reg + " is overwritten before " + Awaited, "may be written again afterwards",
            "the earlier result may arrive last, and replace this one"};
  case Harm::TouchesLds:
    return {"LDS is accessed before a load into it has finished", "may come first",
            "LDS instructions do not stall for a load that writes LDS"};
  case Harm::OverwritesLds:
    return {"LDS is overwritten before a store from it has finished", "may come first",
            "an async store reads LDS long after it issues"};
  case Harm::Repeats:
    return {"an access that must run once follows one that may still be replayed", "may run twice",
            "after a page fault, the accesses behind the one that faulted run again too"};
  case Harm::NeedsDrain:
    return {drainMessageOf(*Fault.Kind), "may take effect first",
            "the hardware does not keep the two in order"};
  case Harm::Returns:
    if (isValu(P.Kind) || precedesCompletion(P.Kind))
      return {"the function returns before an instruction is done with " + Reg, "returns too soon",
              "a caller in expert scheduling mode does not wait for it"};
    return {"the function returns with a memory operation outstanding", "returns too soon",
            "the caller takes everything but stores to have finished, and does not wait"};
  case Harm::Publishes:
    return {P.Kind == Event::WriteBack ? "a release does not wait for its cache write-back"
                                       : "a release does not wait for an earlier access",
            "may take effect first",
            "another wave that synchronises with this may still see memory as it was"};
  case Harm::Overtakes:
    return {P.Kind == Event::Invalidate ? "an acquire does not wait for its cache invalidate"
                                        : "an acquire does not wait for its atomic",
            "may take effect first",
            "it may see or keep memory as it was before the matching release"};
  }
  llvm_unreachable("every harm has its wording");
}

const char *doubtOf(const Conflict &Fault, const FenceSite *Fence) {
  if (Fence && Fence->Order.Among == Scope::Unknown)
    return "could not tell the scope of the fence; one within a wave needs no wait";
  if (Fault.Unproved == Doubt::AddressesOverlap)
    return "could not prove that the access and the load are at different addresses";
  if (Fault.Unproved == Doubt::CounterIsFull)
    return "could not prove that the hardware stalls when the counter is full, as it is by now";
  return nullptr;
}

void explain(Finding &Found, const Function &F, InFlight &Flight, const Conflict &Fault) {
  const Pending &P = Fault.Cause;
  Counter Counts = Flight.counters().counterOf(P.Kind);
  std::string Start = "the function starts here";
  if (P.Origin != Pending::FromCaller) {
    Start =
        llvm::formatv("{0}; counted on {1}",
                      F[P.Origin].is(Role::Call) ? "may leave stores outstanding" : "issued here",
                      nameOf(F.Chip, Counts));
    Found.note(P.Origin, Start);
  }
  CodePath Path = Flight.pathOf(P, Fault.At);
  auto Backwards = llvm::reverse(Path);
  auto Weak = llvm::find_if(Backwards, [&](InstrId Id) {
    return Wait::of(F[Id], F.Chip).tighten(Wait::ofAlu(F[Id], F.Chip)).waitsOn(Counts);
  });
  if (Weak != Backwards.end())
    Found.note(*Weak, Flight.counters().finishInOrder(P.Kind, P.Kind)
                          ? "too weak to cover it"
                          : "too weak: it finishes out of order, so only 0 covers it");
  addWitness(Found, F, Path, Start, "no wait on the way covers it");
}

/// Where the wait belongs. Behind a barrier it would cover only this wave's own load into LDS, and
/// hide that those of the other waves may still be outstanding.
Conflict placedForAllWaves(const Function &F, InFlight &Flight, Conflict Fault) {
  if (Fault.Does != Harm::TouchesLds)
    return Fault;
  for (InstrId Id : Flight.pathOf(Fault.Cause, Fault.At))
    if (MemoryTraits::of(*F[Id].Op).IsBarrier) {
      Fault.At = Id;
      Fault.Needed = Wait().tighten(Flight.counters().counterOf(Fault.Cause.Kind), 0);
    }
  return Fault;
}

/// Reports either the faults that come from fences, or all the others.
void report(const Function &F, InFlight &Flight, bool OfFences, Reporter &R) {
  InstrId Floor = 0;
  for (const Conflict &Fault : Flight.faults()) {
    InstrId Previous = std::exchange(Floor, Fault.At + 1);
    uint32_t Index = Fault.Cause.Fence;
    if ((Index != Pending::NoFence) != OfFences)
      continue;
    // Code that may not have its waits yet is not held to the calling convention.
    if (F.InDoubt.Waits &&
        (Fault.Cause.Origin == Pending::FromCaller || Fault.Does == Harm::Returns))
      continue;
    Wording Words = wordingOf(Fault);
    Finding &Found = R.report(placeOf(F, Fault.At, Fault.Through), "{0}", Words.Message);
    Found.Label = Words.Label;
    const FenceSite *Fence = OfFences ? &Flight.fence(Index) : nullptr;
    const char *Unproved = doubtOf(Fault, Fence);
    Found.Severity = Unproved ? Level::Warning : Level::Error;
    Found.ofKind(*Fault.Kind);
    Conflict Cure = placedForAllWaves(F, Flight, Fault);
    Found.Why = llvm::formatv("{0}; {1}{2} would do", Unproved ? Unproved : Words.Why,
                              quoted(Cure.Needed, F.Chip),
                              Cure.At == Fault.At ? "" : " before the barrier");
    explain(Found, F, Flight, Fault);
    if (Fence)
      Found.note(Place::earlier(Fence->Fence), "this stood between them");
    Found.LikelyPass = "si-insert-waitcnts";
    if (F.InDoubt.Waits)
      Found.doubtStage();
    else
      Found.Fix = waitRepair(F, Cure, Cure.At == Fault.At ? Previous : 0);
    if (Found.Severity == Level::Error && Flight.skippedTests())
      R.giveUp("it repeats too many scalar comparisons to tell whether its errors can happen");
  }
  if (Flight.exceededBudget())
    R.giveUp(InFlight::OverBudgetReason);
}

struct MissingWait final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::Final}, {Stage::Final, Stage::BeforeFences}};
  }

  std::vector<FindingKind> kinds() const override {
    return {std::begin(wait_kind::All), std::end(wait_kind::All)};
  }
  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && (F.Done.Fences || F.Done.Waits);
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (std::optional<std::string> Lack = CounterModel::lacksFactsFor(F))
      return R.giveUp(*Lack);
    if (F.Chip.has(feature::ExpertScheduling) &&
        llvm::any_of(F.Instructions, setsUnknownSchedulingMode))
      R.giveUp("it sets its scheduling mode from a register, so expert mode may be on");
    if (llvm::none_of(wait_kind::All,
                      [&](const FindingKind &K) { return K.isCautious() && R.wants(K); }))
      return report(F, Now.get<InFlight>(), /*OfFences=*/false, R);
    InFlight Flight(F, {}, /*Cautious=*/true);
    report(F, Flight, /*OfFences=*/false, R);
  }

  void compare(Context &Before, Context &After, Reporter &R) const override {
    const Function &Earlier = Before.function(), &F = After.function();
    if (Earlier.VirtualRegisterCount || llvm::none_of(Earlier.Instructions, ordersWaves))
      return;
    if (std::optional<std::string> Lack = CounterModel::lacksFactsFor(F))
      return R.giveUp(*Lack);
    std::optional<std::vector<FenceSite>> Sites = findFenceSites(Earlier, F);
    if (!Sites)
      return R.giveUp("the code around a fence changed too much to tell where it stood");
    InFlight Flight(F, std::move(*Sites));
    report(F, Flight, /*OfFences=*/true, R);
  }
};

RegisterChecker<MissingWait> Registration("missing-wait");

} // namespace
} // namespace amdgpulint
