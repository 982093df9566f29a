/// \file
/// The memory operations that may be outstanding at one point: the state of `InFlight`.
#pragma once

#include "checkers/analysis/waits/RepeatedTests.h"
#include "checkers/model/MemoryEvent.h"

namespace amdgpulint {

/// One event that may not have finished, with one register that it has yet to write or to read.
struct Pending {
  /// Empty for an event that only ordering cares about.
  Register Reg;
  /// The instruction that raised it or the call that it came out of, else `FromCaller`.
  InstrId Origin = FromCaller;
  /// Where `Owed` comes from: an index of a `FenceSite`, or `NoFence` for an atomic access.
  uint32_t Fence = NoFence;
  Event Kind = Event::Load;
  Reach Memory = Reach::Shared;
  /// It reads atomically, so an acquire fence may pair with it.
  bool ReadsAtomically = false;
  /// It has yet to read `Reg`, and not to write it.
  bool IsSource = false;
  /// The ordering that it has to finish for. See `mustFinishForOthers`.
  enum class Duty : uint8_t { None, Release, ReleaseForOthers, Acquire } Owed = Duty::None;
  /// The fewest events, on any path, that were issued since and that finish after it.
  uint8_t Age = 0;
  /// If it `isValu`: the fewest vector instructions of any kind since, up to `Far`.
  uint8_t Distance = 0;
  /// If it `precedesCompletion`: the counter of its access.
  Counter Completion = Counter::Load;
  /// And by counter, the fewest accesses on any path whose completion shows
  /// that it is over. They are its own, and those behind it in its queue.
  std::array<uint8_t, static_cast<size_t>(Counter::Tensor)> Witnesses = {};
  /// What holds on every path on which it is outstanding.
  Outcomes Only = 0;

  /// More than an ALU's pipe holds.
  static constexpr uint8_t Far = 16;
  static constexpr InstrId FromCaller = ~0U;
  static constexpr uint32_t NoFence = ~0U;

  /// Of two entries with one key only the younger is kept: a wait that covers it covers both.
  uint64_t key() const;
};

class PendingSet {
public:
  llvm::ArrayRef<Pending> entries() const { return Entries; }

  /// A quick test: false promises that no entry overlaps \p R.
  bool mayHold(Register R) const {
    return R.Count > 64 || (Held[wordOf(R.First)] | Held[wordOf(R.end() - 1)]) & signature(R);
  }
  bool holdsRegisters() const { return HoldsRegisters; }

  /// Returns whether an entry of that key was there.
  bool add(const Pending &New);
  /// Counts an event that is issued after every entry.
  void age(Event Later, const CounterModel &Counters);
  /// Counts a vector instruction.
  void addDistance();
  /// The event \p Early of the same instruction is over once one on \p Completion is.
  void addWitness(Event Early, Counter Completion, const CounterModel &Counters);
  void removeIf(llvm::function_ref<bool(const Pending &)> IsDone);
  /// Keeps the entries that can be outstanding on that edge.
  void follow(const RepeatedTests &Tests, BlockId From, BlockId To);
  /// Union, keeping the lesser age. Returns whether anything changed.
  bool join(const PendingSet &Other);

private:
  /// One bit for each cell, modulo 64.
  static uint64_t signature(Register R) {
    return R.Count >= 64 ? ~0ULL : llvm::rotl<uint64_t>((1ULL << R.Count) - 1, R.First % 64);
  }

  static size_t wordOf(Cell C) { return C / 64 % Words; }
  void hold(Register R);

  /// So many keep the scalar registers, the first 256 VGPRs and the AGPRs apart.
  static constexpr size_t Words = 12;
  /// Sorted by key.
  llvm::SmallVector<Pending, 4> Entries;
  /// The signatures of the entries' registers, each in the words of its cells.
  std::array<uint64_t, Words> Held = {};
  bool HoldsRegisters = false;
};

} // namespace amdgpulint
