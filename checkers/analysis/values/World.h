/// \file
/// All that lies outside the registers in one run: memory, the callees, and what is observed.
#pragma once

#include "checkers/analysis/values/Decisions.h"
#include "checkers/analysis/values/Memory.h"
#include "checkers/analysis/values/Observation.h"

namespace amdgpulint::values {

/// What the earlier code's run settles, and the later code's run goes by.
struct Agreement {
  Agreement(const Wave &Shape, const StackLayout &Stack) : Answers(Shape, Stack.hasUnplaced()) {}

  /// Bytes of the stack that a callee gets, from where an argument or the stack pointer points.
  struct Loan {
    int32_t Offset = 0;
    uint32_t Size = 0;
    uint8_t Lane = 0;
  };

  Decisions Answers;
  Invariants Constant;
  /// By call and argument.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, llvm::SmallVector<Loan, 0>> Loans;
  const Record *Earlier = nullptr;
};

/// One lane's load or store, in a run that is traced.
struct TracedAccess {
  uint64_t Key;
  uint32_t Value;
  Moment At;
  uint8_t Lane, Bytes;
  bool IsStore;
  Space In;
};

class World {
public:
  World(const StackLayout &Stack, Agreement &Agreed, const Program &Code, bool IsEarlier);

  /// \p Log may be null.
  void reset(const Scenario &Given, std::vector<TracedAccess> *Log);

  /// The step in hand, and the lanes that it runs in.
  struct Now {
    const Step &S;
    Moment At;
    LaneSet Active;
    uint32_t StackPointer;
  };

  /// These two return false if the access is undefined. A load leaves out lanes in which its
  /// address is undefined.
  bool load(const Now &N, const Lanes &Low, const Lanes &High, Contents &Into);
  bool store(const Now &N, const Lanes &Low, const Lanes &High, const Contents &Value);
  void show(const Now &N, const Lanes &Event, uint32_t Part, const Contents &Value);
  uint32_t fresh(uint32_t Seed, LaneSet Active);
  void synchronize() { Held.synchronize(); }
  void lend(const Now &N, uint32_t Call, const Lanes &Pointers);
  void passStack(const Now &N, uint32_t Call);
  void setLifetime(const Now &N);

  Record Seen;

private:
  template <typename Visitor>
  bool forEachSpace(const Now &N, const Lanes &Low, const Lanes &High, Visitor Visit);
  /// The lanes in which the earlier code may not use those addresses.
  LaneSet trespassers(const Addresses &Where, LaneSet Wanted, unsigned Bytes) const;
  bool mayHideUnplaced(Access How) const;
  void noteOutgoing(const Now &N, const Addresses &Where, LaneSet Wanted);
  void noteOrder(const Now &N, LaneSet Wanted, bool IsOrdered, const Lanes &Tags);
  void trace(const Now &N, const Addresses &Where, LaneSet Wanted, const Lanes &Values);
  std::optional<Agreement::Loan> loanOf(const Now &N, uint32_t Pointer, uint8_t Lane) const;
  void handOver(const Now &N, uint32_t Call, uint32_t Argument, const Lanes &Pointers);

  const StackLayout &Stack;
  Agreement &Agreed;
  bool IsEarlier, KeepsOrder = false;
  Memory Held;
  uint32_t StackAtEntry = ~0U;
  const Scenario *Run = nullptr;
  std::vector<TracedAccess> *Traced = nullptr;
  llvm::SmallDenseMap<uint32_t, uint32_t> Counts;
  /// By object: the lanes in which it is alive, at the start and now.
  std::vector<LaneSet> AliveAtEntry, Alive;
  /// The words above the stack pointer that have been stored since the last call.
  llvm::SmallVector<Agreement::Loan, 0> Outgoing;
};

} // namespace amdgpulint::values
