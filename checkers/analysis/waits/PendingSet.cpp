#include "checkers/analysis/waits/PendingSet.h"

namespace amdgpulint {
namespace {

/// For two entries of one key. Returns whether \p Into changed.
bool absorb(Pending &Into, const Pending &Other) {
  bool Changed =
      Other.Age < Into.Age || Other.Distance < Into.Distance || (Into.Only & ~Other.Only);
  Outcomes Common = Into.Only & Other.Only;
  uint8_t Nearest = std::min(Into.Distance, Other.Distance);
  auto Fewest = Into.Witnesses;
  if (precedesCompletion(Into.Kind)) {
    for (auto [Mine, Theirs] : llvm::zip(Fewest, Other.Witnesses))
      Mine = std::min(Mine, Theirs);
    Changed |= Fewest != Into.Witnesses;
  }
  if (Other.Age < Into.Age)
    Into = Other;
  Into.Distance = Nearest;
  Into.Witnesses = Fewest;
  Into.Only = Common;
  return Changed;
}

} // namespace

uint64_t Pending::key() const {
  // Each transfer has a place in LDS of its own, as each load has its register.
  uint64_t Key =
      (fillsLds(Kind) || Kind == Event::AsyncStore) && Owed == Duty::None ? Origin : Reg.First;
  Key = Key << 12 | Reg.Count;
  Key = Key << 2 | static_cast<unsigned>(Reg.Part);
  Key = Key << 6 | static_cast<unsigned>(Kind);
  Key = Key << 2 | static_cast<unsigned>(Memory);
  Key = Key << 2 | static_cast<unsigned>(Owed);
  Key = Key << 4 | static_cast<unsigned>(Completion);
  Key = Key << 1 | IsSource;
  return Key << 1 | ReadsAtomically;
}

void PendingSet::hold(Register R) {
  if (!R.Count)
    return;
  HoldsRegisters = true;
  for (Cell C = R.First / 64 * 64; C < R.end(); C += 64)
    Held[wordOf(C)] |= signature(R);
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
  hold(New.Reg);
  return false;
}

void PendingSet::age(Event Later, const CounterModel &Counters) {
  unsigned Capacity = Counters.capacityFor(Later);
  for (Pending &P : Entries)
    P.Age += P.Age < Capacity && Counters.finishInOrder(P.Kind, Later);
}

void PendingSet::addDistance() {
  for (Pending &P : Entries)
    P.Distance += isValu(P.Kind) && P.Distance < Pending::Far;
}

void PendingSet::addWitness(Event Early, Counter Completion, const CounterModel &Counters) {
  for (Pending &P : Entries)
    if (Counters.finishInOrder(P.Kind, Early)) {
      uint8_t &Count = P.Witnesses[static_cast<size_t>(Completion)];
      Count += Count < Wait::NoLimit / 2;
    }
}

void PendingSet::removeIf(llvm::function_ref<bool(const Pending &)> IsDone) {
  llvm::erase_if(Entries, IsDone);
  Held = {};
  HoldsRegisters = false;
  for (const Pending &P : Entries)
    hold(P.Reg);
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
  for (const Pending &P : Other.Entries)
    hold(P.Reg);
  return true;
}

} // namespace amdgpulint
