/// \file
/// Invariant: on every path, what a memory operation has yet to write or read is touched only after
/// a wait that covers the operation, and so is whatever a fence or an atomic orders after it.
/// Nothing else stalls an instruction that comes too early.
#include "checkers/analysis/Pairing.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"
#include "checkers/repair/Repairs.h"

namespace amdgpulint {
namespace {

using Harm = Conflict::Harm;
using Doubt = Conflict::Doubt;

/// Whether \p I is a fence that may need a wait, or the soft wait that one has become.
bool ordersWaves(const Instruction &I) {
  return I.is(Role::Fence) ? I.Sync.Among > Scope::Wave : I.is(Role::Wait) && I.has(Trait::Soft);
}

std::optional<Unit> keyOfLandmark(const Instruction &I) {
  bool IsOne = accessesSharedMemory(I) || MemoryTraits::of(*I.Op).IsBarrier ||
               I.is(Unit::InlineAsm) || I.isCall();
  return IsOne && !I.IsFromInlineAsm ? std::optional(I.Op->RunsOn) : std::nullopt;
}

/// The code between two landmarks. The ends of the function stand in where there is none.
struct Gap {
  std::optional<InstrId> Start, End;
  BlockId First, Last;

  Gap(const Function &F, llvm::ArrayRef<const Instruction *> Landmarks, size_t Index) {
    if (Index > 0)
      Start = F.idOf(*Landmarks[Index - 1]);
    while (Start && *Start + 1 < F.Instructions.size() && F[*Start + 1].IsFromInlineAsm)
      ++*Start;
    if (Index < Landmarks.size())
      End = F.idOf(*Landmarks[Index]);
    First = Start ? F[*Start].Block : 0;
    Last = End ? F[*End].Block : F.Blocks.size() - 1;
  }
};

FenceSite unplaced(const Function &F, InstrId Id) {
  if (F[Id].is(Role::Fence))
    return {Id, F[Id].Sync, Wait::forAll(F.Chip)};
  return {
      Id, {.Among = Scope::Device, .Acquires = true, .Releases = true}, Wait::of(F[Id], F.Chip)};
}

/// Returns false if the place of \p Home cannot be told.
bool place(FenceSite &Site, BlockId Home, const Gap &Was, const Gap &Is) {
  if (Was.Start && Home == Was.First)
    Site.After = Is.Start;
  else if (Was.End && Home == Was.Last)
    Site.Block = Is.Last;
  else if (Home == 0 || Is.Last - Is.First == Was.Last - Was.First)
    Site.Block = Is.First + (Home - Was.First);
  else
    return false;
  return true;
}

/// A site for each fence of \p Earlier that `ordersWaves`; nothing if one cannot be placed.
///
/// The passes from the memory legalizer on add and remove waits, branches and cache controls, but
/// keep the accesses to shared memory, the barriers and the calls, and their order. So these
/// landmarks pair up by position, and a fence is placed beside one of its block. A fence that is
/// alone in its block is placed by counting the blocks between two landmarks. Any place between the
/// same landmarks will do, since only they can observe a fence.
std::optional<std::vector<FenceSite>> findFenceSites(const Function &Earlier,
                                                     const Function &Later) {
  std::optional<Peers> Landmarks = pairInOrder(Earlier, Later, keyOfLandmark);
  if (!Landmarks)
    return std::nullopt;
  const auto &[Was, Is] = *Landmarks;
  std::vector<FenceSite> Sites;
  for (InstrId Id : Earlier.ids()) {
    if (!ordersWaves(Earlier[Id]))
      continue;
    size_t Index = llvm::lower_bound(Was, &Earlier[Id]) - Was.begin();
    if (!place(Sites.emplace_back(unplaced(Earlier, Id)), Earlier[Id].Block,
               Gap(Earlier, Was, Index), Gap(Later, Is, Index)))
      return std::nullopt;
  }
  return Sites;
}

struct Wording {
  std::string Message;
  const char *Label, *Why;
};

Wording wordingOf(const Conflict &Fault) {
  const Pending &P = Fault.Cause;
  std::string Reg = (Fault.Through ? Fault.Through->Reg : P.Reg).str();
  if (P.Origin == Pending::FromCaller && P.Reg.Count)
    return {"the function does not wait for its caller's loads", "comes before any such wait",
            "a caller leaves its loads outstanding, and they may write any register"};
  if (Fault.Does == Harm::Overwrites && readsLate(P.Kind))
    return {Reg + " is overwritten before an earlier instruction has read it",
            "changes it too soon",
            "exports and GDS, and stores on gfx6, read their sources long after they issue"};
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
  case Harm::Returns:
    return {"the function returns with a memory operation outstanding", "returns too soon",
            "the caller takes everything but stores to have finished, and does not wait"};
  case Harm::Publishes:
    return {P.Kind == Event::WriteBack ? "a release does not wait for its cache write-back"
                                       : "a release does not wait for an earlier access",
            "may take effect first",
            "another wave that synchronises with this may still see memory as it was"};
  case Harm::Overtakes:
    return {"an acquire does not wait for its atomic", "may take effect first",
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
  auto Weak =
      llvm::find_if(Backwards, [&](InstrId Id) { return Wait::of(F[Id], F.Chip).waitsOn(Counts); });
  if (Weak != Backwards.end())
    Found.note(*Weak, Flight.counters().finishInOrder(P.Kind, P.Kind)
                          ? "too weak to cover it"
                          : "too weak: it finishes out of order, so only 0 covers it");
  addWitness(Found, F, Path, Start, "no wait on the way covers it");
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
    Found.Why = llvm::formatv("{0}; {1} would do", Unproved ? Unproved : Words.Why,
                              quoted(Fault.Needed, F.Chip));
    explain(Found, F, Flight, Fault);
    if (Fence)
      Found.note(Place::earlier(Fence->Fence), "this stood between them");
    Found.LikelyPass = "si-insert-waitcnts";
    if (F.InDoubt.Waits)
      Found.doubtStage();
    else
      Found.Fix = waitRepair(F, Fault, Previous);
    if (Found.Severity == Level::Error && Flight.skippedTests())
      R.giveUp("it repeats too many scalar comparisons to tell whether its errors can happen");
  }
  if (Flight.exceededBudget())
    R.giveUp(llvm::formatv("more than {0} memory operations are in flight", InFlight::Budget));
}

struct MissingWait final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::Final}, {Stage::Final, Stage::BeforeFences}};
  }

  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && (F.Done.Fences || F.Done.Waits);
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (std::optional<std::string> Lack = CounterModel::lacksFactsFor(F))
      return R.giveUp(*Lack);
    report(F, Now.get<InFlight>(), /*OfFences=*/false, R);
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
