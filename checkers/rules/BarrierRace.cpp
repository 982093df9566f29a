/// \file
/// Invariant: what a wave writes to LDS for others has arrived before it signals the barrier behind
/// which they read it, what it reads has arrived before they overwrite it, and each signal is
/// waited for. A barrier waits for waves, not for memory.
#include "checkers/analysis/lds/LdsBytes.h"
#include "checkers/analysis/lds/Rehearsal.h"
#include "checkers/core/Checker.h"
#include "checkers/model/KernelDescriptor.h"
#include "checkers/repair/Repairs.h"

namespace amdgpulint {
namespace {

using Proof = lds::Race::Proof;

constexpr FindingKind Store{
    "lds-write", "a write to LDS is outstanding at a barrier behind which another wave reads it",
    Evidence{Grade::Believed, "the work-group release in the memory model of AMDGPUUsage"}},
    Transfer{"load-into-lds",
             "a load into LDS is outstanding at a barrier behind which another wave reads it"},
    Prefetch{"prefetch", "an access that is kept in flight on purpose may race after a loop",
             Evidence{Grade::Cautious, "tuned kernels leave their last prefetch in flight"}},
    Overwrite{"overwritten-read",
              "a read of LDS is outstanding at a barrier behind which another wave overwrites it",
              Evidence{Grade::Believed, "Triton's issue 11696, on gfx942"}},
    Signal{"unanswered-signal", "a wave signals a barrier and never waits for it"},
    Unjoined{"unjoined", "a wave waits for or leaves a named barrier, and has joined none"};

/// For a kernel that does not say how large its work-groups are, or only gives the default.
constexpr unsigned UsualWorkItems = 256, DefaultLimit = 1024;

unsigned wavesOf(const Function &F) {
  unsigned Items = DefaultLimit;
  if (F.Descriptor && F.Descriptor->Metadata)
    Items = F.Descriptor->Metadata->MostWorkItems.value_or(Items);

  return llvm::divideCeil(Items < DefaultLimit ? Items : UsualWorkItems, F.Chip.WaveSize);
}

/// A quick test: whether some way from an access to LDS has this barrier first, and no wait for 0.
bool followsAccess(const Function &F, InstrId Barrier) {
  auto Guide = [&](const Instruction &I) {
    if (lds::writesLds(I, F.Chip) || lds::readsLds(I, F.Chip))
      return Search::Found;
    bool Ends = MemoryTraits::of(*I.Op).IsBarrier || Wait::of(I, F.Chip).drains(Counter::Ds);
    return Ends ? Search::DeadEnd : Search::Continue;
  };
  return !shortestPathTo(F, Barrier, Guide).empty();
}

/// A lower bound on the instructions that run from \p From to \p To.
unsigned leastDistance(const Function &F, InstrId From, InstrId To) {
  if (F[From].Block == F[To].Block && From < To)
    return To - From;
  return F.Blocks[F[From].Block].End - From + To - F.Blocks[F[To].Block].Begin;
}

/// Of \p Barriers, which are in layout order, those at which an access to LDS may be outstanding.
lds::Suspects withAccessInFlight(Context &Ctx, llvm::ArrayRef<InstrId> Barriers, bool WantsReads) {
  const Function &F = Ctx.function();
  lds::Suspects Found;
  auto Note = [&](const Instruction &I, llvm::ArrayRef<Pending> All) {
    if (!MemoryTraits::of(*I.Op).IsBarrier)
      return;
    bool IsSuspect = false;
    for (const Pending &P : All) {
      if (P.Origin == Pending::FromCaller)
        continue;
      bool Reads = WantsReads && lds::readsLds(F[P.Origin], F.Chip) &&
                   leastDistance(F, P.Origin, F.idOf(I)) <= lds::OvertakingRange;
      if (Reads)
        Found.Reads.insert(P.Origin);
      IsSuspect |= Reads || lds::writesLds(F[P.Origin], F.Chip);
    }
    if (IsSuspect)
      Found.Barriers.push_back(F.idOf(I));
  };
  std::optional<BlockId> Walked;
  for (InstrId Id : Barriers)
    if (std::exchange(Walked, F[Id].Block) != F[Id].Block)
      Ctx.get<InFlight>().forEachIn(*Walked, Note);
  return Found;
}

std::string byteOf(const lds::Race &Race) {
  return Race.Byte ? llvm::formatv("byte {0:x}", *Race.Byte).str() : "a byte";
}

constexpr const char *NoWaiting =
    "a barrier does not wait for memory, and no wave can wait for another's accesses";

void adviseWait(const Function &F, const lds::Race &Race, InstrId Outstanding, Finding &Found) {
  Found.Label = "lets the other waves go on";
  Found.Why += "; " + quoted(Race.Needed, F.Chip) + " before the barrier would do";
  Found.LikelyPass = "si-insert-waitcnts";
  if (F.InDoubt.Waits)
    return Found.doubtStage();
  Found.Fix =
      waitRepair(F, {.Cause = {.Origin = Outstanding}, .Needed = Race.Needed, .At = Race.Barrier},
                 /*Floor=*/0);
}

void reportOverwrite(const Function &F, const lds::Race &Race, Reporter &R) {
  Finding &Found = R.report(Race.Barrier, "{0}", Overwrite.Summary)
                       .ofKind(Race.Has == Proof::Doubtful ? Prefetch : Overwrite);
  Found.note(Race.Read, "issued here");
  Found.note(Race.Write, llvm::formatv("wave {0} overwrites {1}, which wave {2} reads", Race.Writer,
                                       byteOf(Race), Race.Reader));
  Found.Why = NoWaiting;
  adviseWait(F, Race, Race.Read, Found);
}

void reportRace(const Function &F, const lds::Race &Race, Reporter &R) {
  bool IsTransfer = F[Race.Write].has(Trait::LdsDma);
  Finding &Found =
      R.report(Race.Barrier, "{0} is outstanding at a barrier behind which another wave reads it",
               IsTransfer ? "a load into LDS" : "a write to LDS")
          .ofKind(Race.Has == Proof::Doubtful ? Prefetch
                  : IsTransfer                ? Transfer
                                              : Store);
  Found.note(Race.Write, "issued here");
  if (Race.Has == Proof::None) {
    Found.note(Race.Read, "may read it");
    Found.Why = "could not prove that the two are at different addresses";
  } else {
    Found.note(Race.Read, llvm::formatv("wave {0} reads {1}, which wave {2} writes", Race.Reader,
                                        byteOf(Race), Race.Writer));
    Found.Why = NoWaiting;
  }
  // The runs take the work-group to have one dimension.
  bool HasOneId = F.Descriptor && F.Descriptor->WorkItemIdVgprs == 1;
  if (Race.Has != Proof::Shown || !HasOneId)
    Found.Severity = Level::Warning;
  adviseWait(F, Race, Race.Write, Found);
}

/// The work-group's barrier, which the wave must wait for before it signals again.
bool signalsWorkGroup(const Instruction &I) {
  return MemoryTraits::of(*I.Op).IsBarrier && barrierNamedBy(I) == -1;
}

void checkSignal(const Function &F, InstrId At, Reporter &R) {
  std::optional<InstrId> Instead;
  bool MayBeAnswered = leadsTo(F, At, [&](const Instruction &I) {
    if (MemoryTraits::of(*I.Op).IsBarrierWait || I.isCall() || F.leaves(I))
      return Search::Found;
    if (!signalsWorkGroup(I) && !I.is(Role::EndProgram))
      return Search::Continue;
    Instead = Instead.value_or(F.idOf(I));
    return Search::DeadEnd;
  });
  if (MayBeAnswered || !Instead)
    return;
  Finding &Found = R.report(At, "the wave signals a barrier and never waits for it").ofKind(Signal);
  Found.Label = "no `s_barrier_wait` follows";
  Found.Why = "the wave runs on before the others have arrived";
  Found.note(*Instead, F[*Instead].is(Role::EndProgram) ? "it ends here" : "it signals again here");
  if (F[*Instead].is(Role::EndProgram)) {
    Found.Severity = Level::Warning;
    Found.Why += "; but it may need nothing from them";
  }
}

bool leavesBarrier(const Instruction &I) { return I.Op->Stem.starts_with("S_BARRIER_LEAVE"); }

/// A wait for a named barrier goes to the one last joined, whichever it names.
bool needsJoin(const Instruction &I) {
  if (!MemoryTraits::of(*I.Op).IsBarrierWait)
    return MemoryTraits::of(*I.Op).Raises == Event::BarrierScc && leavesBarrier(I);
  return barrierNamedBy(I) > 0;
}

void checkJoined(const Function &F, InstrId At, Reporter &R) {
  auto Joins = [](const Instruction &I) {
    if (I.isCall() || I.Op->Stem.starts_with("S_BARRIER_JOIN"))
      return Search::Found;
    return leavesBarrier(I) ? Search::DeadEnd : Search::Continue;
  };
  if (!shortestPathTo(F, At, Joins).empty())
    return;
  Finding &Found =
      R.report(At, "the wave uses a named barrier without having joined one").ofKind(Unjoined);
  Found.Severity = Level::Warning;
  Found.Label = "no `s_barrier_join` holds here";
  Found.Why = "it acts on the barrier that the wave last joined, whichever it names";
}

struct BarrierRace final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }
  std::vector<FindingKind> kinds() const override {
    return {Store, Transfer, Prefetch, Overwrite, Signal, Unjoined};
  }

  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.hasExplicitMasks() && F.Done.Waits && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    std::vector<InstrId> Barriers;
    bool HasTransfers = false;
    bool StartsUnjoined = F.Chip.has(feature::Clusters) && F.CalledAs == Convention::Entry;
    for (const Instruction &I : F.Instructions) {
      if (StartsUnjoined && needsJoin(I))
        checkJoined(F, F.idOf(I), R);
      HasTransfers |= I.has(Trait::LdsDma);
      if (I.is(Unit::Salu) && MemoryTraits::of(*I.Op).IsBarrier)
        Barriers.push_back(F.idOf(I));
    }
    if (Barriers.empty())
      return;
    if (std::optional<std::string> Lack = CounterModel::lacksFactsFor(F))
      return R.giveUp(*Lack);
    for (InstrId Id : Barriers)
      if (signalsWorkGroup(F[Id]))
        checkSignal(F, Id, R);
    auto FollowsAccess = [&](InstrId Id) { return followsAccess(F, Id); };
    if (wavesOf(F) < 2 || (!HasTransfers && llvm::none_of(Barriers, FollowsAccess)))
      return;
    lds::Suspects Open = withAccessInFlight(Now, Barriers, R.wants(Overwrite));
    if (Now.get<InFlight>().exceededBudget())
      R.giveUp(InFlight::OverBudgetReason);
    if (Open.Barriers.empty())
      return;
    lds::Rehearsed Seen = lds::rehearse(Now, wavesOf(F), Open);
    for (const lds::Race &Race : llvm::make_second_range(Seen.Races))
      reportRace(F, Race, R);
    for (const lds::Race &Race : llvm::make_second_range(Seen.Overwrites))
      reportOverwrite(F, Race, R);
    if (!Seen.Unreached.empty())
      R.giveUp("it has too long a loop, or too many ways, to tell the addresses at every barrier");
  }
};

RegisterChecker<BarrierRace> Registration("barrier-race");

} // namespace
} // namespace amdgpulint
