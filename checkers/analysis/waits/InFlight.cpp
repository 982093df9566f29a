#include "checkers/analysis/waits/InFlight.h"

#include "checkers/analysis/ForwardFlow.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

using Duty = Pending::Duty;

/// What a walk over the solved states saw.
struct Record {
  std::vector<Conflict> Faults;
  /// An instruction, and the origin of an event that it saw finished.
  llvm::DenseSet<std::pair<InstrId, InstrId>> Finished;
};

class Transfer {
public:
  struct State {
    PendingSet Events;
    LdsContents Lds = LdsContents::Nothing;
    bool MayBeExpert = false;
    Outcomes Known = 0;
  };

  Transfer(const Function &F, std::vector<FenceSite> Sites, bool Cautious)
      : F(F), Counters(F, Cautious), Fences(std::move(Sites)), Cautious(Cautious),
        Early(F, Counters, Cautious), Conflicts(F, Counters, Early.runsAhead(), Cautious) {
    for (auto [Index, Site] : llvm::enumerate(Fences))
      (Site.After ? FencesAfter[*Site.After] : FencesAtStart[Site.Block]).push_back(Index);
  }

  State entry() const {
    State S;
    // A fragment that never returns is not held to the calling convention, whatever convention it
    // states.
    auto Leaves = [&](const Instruction &I) { return F.leaves(I); };
    if (F.CalledAs == Convention::Chain ||
        (F.CalledAs == Convention::Callable && llvm::any_of(F.Instructions, Leaves))) {
      addForeignStores(S, Pending::FromCaller);
      if (F.Done.Waits)
        addCallersLoads(S);
    }
    passFences(S, FencesAtStart, 0);
    return S;
  }

  bool follow(State &S, BlockId From, BlockId To) const {
    if (Tests) {
      std::optional<Outcomes> Known = Tests->follow(S.Known, From, To);
      if (!Known)
        return false;
      S.Known = *Known;
      S.Events.follow(*Tests, From, To);
    }
    passFences(S, FencesAtStart, To);
    return true;
  }

  bool join(State &Into, const State &From) const {
    bool Grew =
        From.Lds > Into.Lds || (Into.Known & ~From.Known) || From.MayBeExpert > Into.MayBeExpert;
    Into.MayBeExpert |= From.MayBeExpert;
    Into.Known &= From.Known;
    Into.Lds = std::max(Into.Lds, From.Lds);
    return (!OverBudget && Into.Events.join(From.Events)) | Grew;
  }

  void step(State &S, const Instruction &I) const {
    InstrId At = F.idOf(I);
    if (MemoryTraits::of(*I.Op).IsPlain && !Early.concerns(I)) {
      if (ConflictFinder::mayTouch(I, S.Events))
        resolveConflict(S, I, {});
      return passFences(S, FencesAfter, At);
    }
    if (I.is(Role::Wait))
      execute(S, I, At, Wait::of(I, F.Chip));
    else if (aborts(I))
      finish(S, At, [](const Pending &) { return true; });
    else if (!I.is(Unit::Meta) && !I.is(Unit::InlineAsm))
      execute(S, I, At, builtInWaitOf(I, F.Chip));
    passFences(S, FencesAfter, At);
    if (S.Events.entries().size() > InFlight::Budget) {
      OverBudget = true;
      S.Events = {};
    }
  }

  const Function &F;
  const CounterModel Counters;
  const std::vector<FenceSite> Fences;
  mutable bool SawConflict = false, OverBudget = false;
  /// Absent in the first, coarse solution.
  std::optional<RepeatedTests> Tests;
  /// Null while solving.
  Record *Recording = nullptr;

private:
  using FenceIndex = llvm::DenseMap<uint32_t, llvm::SmallVector<uint32_t, 2>>;

  void execute(State &S, const Instruction &I, InstrId At, const Wait &Limits) const {
    if (I.is(Role::Wait) || !Limits.empty())
      finish(S, At, [&](const Pending &P) { return covers(Limits, P); });
    if (I.is(Role::Wait))
      return;
    llvm::SmallVector<Event, 2> Events = Counters.eventsOf(I);
    Synchronization Order = I.Sync.isAtomic() ? orderingOf(I) : Synchronization();
    if (Order.Releases && !I.has(Trait::Load))
      incur(S, Order, Duty::Release, Pending::NoFence);
    auto Finish = [&](auto IsDone) { finish(S, At, IsDone); };
    EarlyEvents::Step Now{I, Events, S.Events, S.MayBeExpert, S.Known, Finish};
    bool IsEarly = Early.concerns(I);
    if (IsEarly)
      Early.start(Now);
    resolveConflict(S, I, Events);

    for (Event E : Events)
      issue(S, I, At, E, Order);
    if (IsEarly)
      Early.issue(Now);
    const MemoryTraits &Traits = MemoryTraits::of(*I.Op);
    if (accessesLds(I, Events) && !I.has(Trait::Load))
      S.Lds = LdsContents::Data;
    else if (Traits.IsBarrier)
      S.Lds = std::max(S.Lds, LdsContents::WhatOtherWavesWrote);
    else if (Traits.IsBarrierWait)
      finish(S, At, [&](const Pending &P) { return answers(I, P); });
    if (I.is(Role::Call)) {
      finish(S, At, [&](const Pending &P) { return !outlivesCall(Counters.counterOf(P.Kind)); });
      addForeignStores(S, At);
    }
  }

  static bool outlivesCall(Counter C) {
    return C == Counter::Store || C == Counter::Async || C == Counter::Tensor;
  }

  /// Even a wait that names another counter shows that this one has not overflowed.
  bool covers(const Wait &Limits, const Pending &P) const {
    if (precedesCompletion(P.Kind))
      for (auto [C, Count] : llvm::zip(AllCounters, P.Witnesses))
        if (Count > Limits[C])
          return true;
    return P.Age >= std::min(Limits[Counters.counterOf(P.Kind)], Counters.capacityFor(P.Kind));
  }

  /// Waiting at a barrier also waits for the answer to its signal.
  bool answers(const Instruction &BarrierWait, const Pending &P) const {
    if (P.Kind != Event::BarrierScc)
      return false;
    std::optional<int16_t> One = barrierNamedBy(BarrierWait), Other = barrierNamedBy(F[P.Origin]);
    // A wait for a named barrier goes to the one last joined, whichever it names.
    return !One || !Other || One == Other || (One > 0 && Other > 0);
  }

  template <typename Test> void finish(State &S, std::optional<InstrId> At, Test IsDone) const {
    S.Events.removeIf([&](const Pending &P) {
      if (!IsDone(P))
        return false;
      if (fillsLds(P.Kind))
        S.Lds = LdsContents::Data;
      if (Recording && At)
        Recording->Finished.insert({*At, P.Origin});
      return true;
    });
  }

  void resolveConflict(State &S, const Instruction &I, llvm::ArrayRef<Event> Events) const {
    std::optional<Conflict> Found = Conflicts.find(I, Events, S.Events, S.Lds);
    if (!Found)
      return;
    SawConflict = true;
    finish(S, std::nullopt, [&](const Pending &P) { return covers(Found->Needed, P); });
    if (Recording)
      Recording->Faults.push_back(*Found);
  }

  void issue(State &S, const Instruction &I, InstrId At, Event E,
             const Synchronization &Order) const {
    S.Events.age(E, Counters);
    // Compilers rely on expcnt to stall when it is full, and on no other counter.
    if (Counters.counterOf(E) == Counter::Export)
      finish(S, At, [&](const Pending &P) { return readsLate(P.Kind) && covers(Wait(), P); });

    Pending New{
        .Origin = At, .Kind = E, .Memory = reachOf(I), .IsSource = readsLate(E), .Only = S.Known};
    New.ReadsAtomically = Order.isAtomic() && !I.has(Trait::Store);
    if (E == Event::WriteBack)
      New.Owed = Duty::Release;
    llvm::SmallVector<Register, 4> Held = registersHeldBy(I, E, F.Chip);
    if (Held.empty() && (isOrdered(E) || fillsLds(E) || E == Event::AsyncStore))
      Held.emplace_back();
    for (Register R : Held) {
      New.Reg = R;
      // An earlier trip's transfer is no longer tracked, and may land unseen.
      if (S.Events.add(New) && fillsLds(E))
        S.Lds = LdsContents::Data;
    }
    bool AwaitsInvalidate = Cautious && E == Event::Invalidate && F.Chip.has(feature::TwoPortCache);
    if (AwaitsInvalidate ||
        (Order.Acquires && New.ReadsAtomically && Counters.mustFinish(E, Order))) {
      New.Reg = {};
      New.Owed = Duty::Acquire;
      S.Events.add(New);
    }
  }

  void incur(State &S, const Synchronization &Order, Duty Owed, uint32_t Fence) const {
    for (Pending P : llvm::to_vector<16>(S.Events.entries())) {
      bool Matters = Owed == Duty::Release ? P.Memory >= Reach::Shared : P.ReadsAtomically;
      if (Fence != Pending::NoFence)
        Matters &= Fences[Fence].Drains.drains(Counters.counterOf(P.Kind));
      if (!Matters || P.Owed != Duty::None)
        continue;
      if (Counters.mustFinish(P.Kind, Order))
        P.Owed = Owed;
      else if (Owed == Duty::Release && Counters.mustFinishForOthers(P.Kind, Order))
        P.Owed = Duty::ReleaseForOthers;
      else
        continue;
      P.Reg = {};
      P.Fence = Fence;
      S.Events.add(P);
    }
  }

  void passFences(State &S, const FenceIndex &Index, uint32_t Where) const {
    auto Found = Index.find(Where);
    if (Found == Index.end())
      return;
    for (uint32_t Fence : Found->second) {
      const Synchronization &Order = Fences[Fence].Order;
      if (Order.Releases)
        incur(S, Order, Duty::Release, Fence);
      if (Order.Acquires)
        incur(S, Order, Duty::Acquire, Fence);
    }
  }

  /// Neither a call nor a return waits for a counter that holds only stores.
  void addForeignStores(State &S, InstrId Origin) const {
    S.Lds = LdsContents::Data;
    if (Counters.counterOf(Event::Store) == Counter::Store)
      S.Events.add({.Origin = Origin, .Kind = Event::Store, .Memory = Reach::Any});
  }

  void addCallersLoads(State &S) const {
    Register PerLane = Register::physical(cell::Vgpr, cell::PhysicalEnd - cell::Vgpr);
    for (Event E : {Event::Load, Event::Sample, Event::Bvh, Event::Lds})
      if (Counters.capacityFor(E))
        S.Events.add({.Reg = PerLane, .Kind = E});
    S.Events.add({.Reg = Register::physical(cell::Sgpr, cell::Vcc), .Kind = Event::Scalar});
  }

  const bool Cautious;
  const EarlyEvents Early;
  const ConflictFinder Conflicts;
  FenceIndex FencesAfter, FencesAtStart;
};

} // namespace

struct InFlight::Solution {
  Solution(const Function &F, std::vector<FenceSite> Fences, bool Cautious)
      : Rules(F, std::move(Fences), Cautious), Flow(std::in_place, F, Rules) {
    if (Rules.SawConflict && !Rules.Tests.emplace(F).empty())
      Flow.emplace(F, Rules);
  }

  const Record &record() {
    if (!Recorded) {
      Rules.Recording = &Recorded.emplace();
      Flow->forEach([](const Instruction &, const Transfer::State &) {});
      Rules.Recording = nullptr;
    }
    return *Recorded;
  }

  Transfer Rules;
  std::optional<ForwardFlow<Transfer>> Flow;
  std::optional<Record> Recorded;
};

InFlight::InFlight(const Function &F, std::vector<FenceSite> Fences, bool Cautious)
    : Solved(std::make_unique<Solution>(F, std::move(Fences), Cautious)) {}

InFlight::~InFlight() = default;

llvm::ArrayRef<Conflict> InFlight::faults() {
  if (!Solved->Rules.SawConflict)
    return {};
  return Solved->record().Faults;
}

bool InFlight::exceededBudget() const { return Solved->Rules.OverBudget; }

bool InFlight::skippedTests() const {
  return Solved->Rules.Tests && !Solved->Rules.Tests->isComplete();
}

const CounterModel &InFlight::counters() const { return Solved->Rules.Counters; }

const FenceSite &InFlight::fence(uint32_t Index) const { return Solved->Rules.Fences[Index]; }

void InFlight::forEachIn(
    BlockId B, llvm::function_ref<void(const Instruction &, llvm::ArrayRef<Pending>)> Visit) const {
  Solved->Flow->forEachIn(
      B, [&](const Instruction &I, const Transfer::State &S) { Visit(I, S.Events.entries()); });
}

CodePath InFlight::pathOf(const Pending &P, InstrId At) {
  const Function &F = Solved->Rules.F;
  const Record &Seen = Solved->record();
  auto Guide = [&](const Instruction &I) {
    if (F.idOf(I) == P.Origin)
      return Search::Found;
    // A generic access has two sides, and a wait on another counter ends only the other one.
    Wait Limits = Wait::of(I, F.Chip).tighten(builtInWaitOf(I, F.Chip));
    Counter Counts = counters().counterOf(P.Kind);
    bool Ends = Limits.drains(Counts) ||
                ((Limits.waitsOn(Counts) || !I.is(Role::Wait) || precedesCompletion(P.Kind)) &&
                 Seen.Finished.contains({F.idOf(I), P.Origin}));
    return Ends ? Search::DeadEnd : Search::Continue;
  };
  return P.Origin == Pending::FromCaller ? shortestPathFromEntry(F, At, Guide)
                                         : shortestPathTo(F, At, Guide);
}

} // namespace amdgpulint
