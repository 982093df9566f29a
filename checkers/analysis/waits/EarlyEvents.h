/// \file
/// The part of `InFlight`'s transfer for the counters that fall before an operation is complete:
/// xcnt, and in expert scheduling mode `va_vdst` and `vm_vsrc`.
#pragma once

#include "checkers/analysis/waits/PendingSet.h"
#include "checkers/model/Interlocks.h"

namespace amdgpulint {

/// Whether so much has been issued since an early event that only a cautious reading takes it to be
/// outstanding.
inline bool isLongPast(const Pending &P, const CounterModel &Counters) {
  return Counters.counterOf(P.Kind) >= Counter::Replay &&
         (P.Age == Counters.capacityFor(P.Kind) || P.Distance == Pending::Far);
}

class EarlyEvents {
public:
  /// One instruction's view of the state.
  struct Step {
    const Instruction &I;
    /// The other events of `I`.
    llvm::ArrayRef<Event> Completions;
    PendingSet &Events;
    bool &MayBeExpert;
    Outcomes Known;
    /// Removes the events that pass a test.
    llvm::function_ref<void(llvm::function_ref<bool(const Pending &)>)> Finish;
  };

  EarlyEvents(const Function &F, const CounterModel &Counters, bool Cautious);

  RunsAhead runsAhead() const { return Locks.OfReplay; }
  /// Whether \p I may raise or end an early event.
  bool concerns(const Instruction &I) const {
    if (Locks.UsesExpertMode || !FollowsReplay)
      return Locks.UsesExpertMode;
    const MemoryTraits &Traits = MemoryTraits::of(*I.Op);
    return !Traits.IsPlain || Traits.EndsReplay || Traits.IsPrefetch;
  }

  /// What the hardware waits for before the instruction, beyond `builtInWaitOf`.
  void start(const Step &Now) const;
  void issue(const Step &Now) const;

private:
  void schedule(const Step &Now) const;
  void add(const Step &Now, Event E) const;

  const Function &F;
  const CounterModel &Counters;
  const Interlocks Locks;
  const bool Cautious, FollowsReplay;
};

} // namespace amdgpulint
