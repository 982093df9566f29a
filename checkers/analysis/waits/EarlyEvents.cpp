#include "checkers/analysis/waits/EarlyEvents.h"

namespace amdgpulint {

EarlyEvents::EarlyEvents(const Function &F, const CounterModel &Counters, bool Cautious)
    : F(F), Counters(Counters), Locks(F), Cautious(Cautious),
      FollowsReplay(Locks.OfReplay >= (Cautious ? RunsAhead::NotInItsMode : RunsAhead::Perhaps)) {}

/// Scalar and vector accesses are never in translation together. Vector ones are translated in
/// order, so one that overwrites the source of another does so after that is done with.
void EarlyEvents::start(const Step &Now) const {
  std::optional<Event> Own = FollowsReplay ? replayEventOf(Now.I) : std::nullopt;
  if (!Own)
    return;
  unsigned Youngest = Wait::NoLimit;
  for (const Operand &Result : Now.I.results())
    for (const Pending &P : Now.Events.entries())
      if (P.Kind == Event::VectorReplay && P.Reg.overlaps(Result.Reg))
        Youngest = std::min<unsigned>(Youngest, P.Age);
  Now.Finish([&](const Pending &P) {
    return Counters.counterOf(P.Kind) == Counter::Replay && (P.Kind != Own || P.Age >= Youngest);
  });
}

void EarlyEvents::issue(const Step &Now) const {
  if (std::optional<Event> Replay = FollowsReplay ? replayEventOf(Now.I) : std::nullopt)
    add(Now, *Replay);
  if (Locks.UsesExpertMode)
    schedule(Now);
}

void EarlyEvents::schedule(const Step &Now) const {
  const Instruction &I = Now.I;
  if (std::optional<bool> IsExpert = expertModeSetBy(I)) {
    Now.MayBeExpert = *IsExpert;
    // The hardware guards them again, but after a return the caller may not let it.
    InstrId Next = F.idOf(I) + 1;
    while (Next < F.Instructions.size() && F[Next].is(Unit::Meta))
      ++Next;
    if (!*IsExpert && !(Next < F.Instructions.size() && F.isReturn(F[Next])))
      Now.Finish([&](const Pending &P) { return Counters.counterOf(P.Kind) >= Counter::Valu; });
  }
  if (!Now.MayBeExpert || !I.Op->isVector())
    return;
  Now.Events.addDistance();
  std::optional<Event> Raised = schedulingEventOf(I, F);
  if (!Raised)
    return;
  // The hardware runs the load of the scales as an instruction of its own.
  if (I.has(Trait::Matrix) && I.Op->Stem.starts_with("V_WMMA_SCALE"))
    Now.Events.age(*Raised, Counters);
  add(Now, *Raised);
}

void EarlyEvents::add(const Step &Now, Event E) const {
  const Instruction &I = Now.I;
  Now.Events.age(E, Counters);
  auto IsLongPast = [&](const Pending &P) { return isLongPast(P, Counters); };
  if (!Cautious && llvm::any_of(Now.Events.entries(), IsLongPast))
    Now.Finish(IsLongPast);
  Pending New{.Origin = F.idOf(I), .Kind = E, .IsSource = !isValu(E), .Only = Now.Known};
  for (Event Completion : Now.Completions) {
    Counter C = Counters.counterOf(Completion);
    if (readsLate(Completion) || static_cast<size_t>(C) >= New.Witnesses.size())
      continue;
    Now.Events.addWitness(E, C, Counters);
    New.Witnesses[static_cast<size_t>(C)] = 1;
    New.Completion = C;
  }
  // With a wrong address it only wastes time.
  if (MemoryTraits::of(*I.Op).IsPrefetch && !Cautious)
    return;
  for (Register R : registersHeldBy(I, E, F.Chip)) {
    New.Reg = R;
    Now.Events.add(New);
  }
  if (!isValu(E) || !(Cautious || readsSourcesSlowly(I, F.Chip)))
    return;
  New.IsSource = true;
  for (const Operand &O : I.sources())
    if (New.Reg = accessOf(I, O, F.Chip); New.Reg.isPerLane())
      Now.Events.add(New);
}

} // namespace amdgpulint
