#include "checkers/analysis/waits/PendingSet.h"

namespace amdgpulint {
namespace {

/// For two entries of one key. Returns whether \p Into changed.
bool absorb(Pending &Into, const Pending &Other) {
  bool Changed = Other.Age < Into.Age || (Into.Only & ~Other.Only);
  Outcomes Common = Into.Only & Other.Only;
  if (Other.Age < Into.Age)
    Into = Other;
  Into.Only = Common;
  return Changed;
}

} // namespace

uint64_t Pending::key() const {
  // Each transfer into LDS has a destination of its own, as each load has its register.
  uint64_t Key = Kind == Event::Dma && Owed == Duty::None ? Origin : Reg.First;
  Key = Key << 16 | Reg.Count;
  Key = Key << 2 | static_cast<unsigned>(Reg.Part);
  Key = Key << 5 | static_cast<unsigned>(Kind);
  Key = Key << 2 | static_cast<unsigned>(Memory);
  Key = Key << 2 | static_cast<unsigned>(Owed);
  return Key << 1 | ReadsAtomically;
}

bool PendingSet::add(const Pending &New) {
  uint64_t Key = New.key();
  Pending *At = llvm::partition_point(Entries, [&](const Pending &P) { return P.key() < Key; });
  if (At != Entries.end() && At->key() == Key) {
    Pending Older = std::exchange(*At, New);
    absorb(*At, Older);
    return true;
  }
  Entries.insert(At, New);
  Held[New.Reg.isPerLane()] |= signature(New.Reg);
  return false;
}

void PendingSet::age(Event Later, const CounterModel &Counters) {
  unsigned Capacity = Counters.capacityFor(Later);
  for (Pending &P : Entries)
    P.Age += P.Age < Capacity && Counters.finishInOrder(P.Kind, Later);
}

void PendingSet::removeIf(llvm::function_ref<bool(const Pending &)> IsDone) {
  llvm::erase_if(Entries, IsDone);
  Held[0] = Held[1] = 0;
  for (const Pending &P : Entries)
    Held[P.Reg.isPerLane()] |= signature(P.Reg);
}

void PendingSet::follow(const RepeatedTests &Tests, BlockId From, BlockId To) {
  removeIf([&](const Pending &P) { return !Tests.follow(P.Only, From, To); });
  for (Pending &P : Entries)
    P.Only = *Tests.follow(P.Only, From, To);
}

bool PendingSet::join(const PendingSet &Other) {
  llvm::SmallVector<Pending, 32> Merged;
  bool Changed = false;
  const Pending *Mine = Entries.begin();
  for (const Pending &Theirs : Other.Entries) {
    uint64_t Key = Theirs.key();
    for (; Mine != Entries.end() && Mine->key() < Key; ++Mine)
      Merged.push_back(*Mine);
    bool InBoth = Mine != Entries.end() && Mine->key() == Key;
    Merged.push_back(InBoth ? *Mine++ : Theirs);
    Changed |= !InBoth || absorb(Merged.back(), Theirs);
  }
  if (!Changed)
    return false;
  Merged.append(Mine, std::as_const(Entries).end());
  Entries.assign(Merged.begin(), Merged.end());
  Held[0] |= Other.Held[0];
  Held[1] |= Other.Held[1];
  return true;
}

} // namespace amdgpulint
