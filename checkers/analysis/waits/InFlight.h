/// \file
/// Which memory operations may be outstanding at each point, and which instructions run too early.
///
/// A state is a set of events, each with the register that it has yet to write or read, the
/// instruction that raised it, and its age: how many events that finish after it were issued since.
/// The meet is union with the lesser age. An operation ages the events of its queue and adds its
/// own. A wait for N removes the events of its counter whose age is at least N, since N + 1 would
/// be outstanding otherwise; an event that finishes in any order never ages. A call removes all but
/// stores. A release, or an acquire, adds a copy of each event that it has to wait for, marked as
/// owed. An instruction that conflicts with the state is given the wait that it lacks, so one
/// missing wait is one conflict, and the repairs together cure the function.
///
/// On gfx12 an instruction may also raise events that hold its sources, or the result of an ALU:
/// see `EarlyEvents`. These are over too once an access that comes no earlier in their queue is
/// complete.
///
/// Precision is lost in three places. Every path through the blocks is taken to be possible, for
/// every lane, unless `RepeatedTests` rules it out; it is consulted only to confirm a conflict.
/// Events that differ only in their instruction are merged into the youngest, so a state is no
/// larger than the registers in flight. Addresses are not tracked: see `Conflicts`.
#pragma once

#include "checkers/analysis/Witness.h"
#include "checkers/analysis/waits/Conflicts.h"
#include "checkers/core/Context.h"

namespace amdgpulint {

/// Where a fence stood, in code that no longer has it.
struct FenceSite {
  /// In the earlier snapshot.
  InstrId Fence;
  Synchronization Order;
  /// The counters that it concerns.
  Wait Drains;
  /// In the later one: right after an instruction, or else at the start of `Block`.
  std::optional<InstrId> After;
  BlockId Block = 0;
};

class InFlight {
public:
  /// The most events that a state may hold. The largest register file has room for fewer.
  static constexpr size_t Budget = 4096;
  static constexpr const char *OverBudgetReason = "more than 4096 memory operations are in flight";

  explicit InFlight(Context &Code) : InFlight(Code.function(), {}) {}
  /// The chip must be one that `CounterModel` has the facts for. \p Cautious adds the faults of
  /// that grade.
  InFlight(const Function &F, std::vector<FenceSite> Fences, bool Cautious = false);
  ~InFlight();

  /// In layout order.
  llvm::ArrayRef<Conflict> faults();
  /// If so, there may be more faults.
  bool exceededBudget() const;
  /// If so, a fault may lie on a path that no run takes.
  bool skippedTests() const;

  const CounterModel &counters() const;
  const FenceSite &fence(uint32_t Index) const;

  /// Calls \p Visit with each instruction of \p B, if it is reached, and the events before it.
  void
  forEachIn(BlockId B,
            llvm::function_ref<void(const Instruction &, llvm::ArrayRef<Pending>)> Visit) const;

  /// A shortest path on which \p P is still outstanding at \p At.
  CodePath pathOf(const Pending &P, InstrId At);

private:
  struct Solution;
  std::unique_ptr<Solution> Solved;
};

} // namespace amdgpulint
