/// \file
/// What memory instructions leave in flight: the counter that each event raises, and the events
/// that it finishes in order with.
#pragma once

#include "checkers/model/Access.h"
#include "checkers/model/Function.h"
#include "checkers/model/Wait.h"

namespace amdgpulint {

enum class Event : uint8_t {
  Load, ///< Vector memory, without a sampler; a returning atomic too.
  Sample,
  Bvh,
  PointSample, ///< A sample that gfx115x may turn into a load.
  Dma,
  Store, ///< Also an atomic that returns nothing.
  WriteBack,
  Invalidate,
  FlatLoad, ///< A generic access has a side in vector memory and, `FlatLds`, one in LDS.
  FlatStore,
  FlatLds,
  Lds,
  Gds,
  Scalar,
  Message,
  BarrierScc,
  Parameter,
  AsyncLoad, ///< gfx1250's transfers between LDS and memory.
  AsyncStore,
  AsyncArrival, ///< At a barrier in LDS, once the loads before it have landed.
  TensorLoad,
  TensorStore,
  ValuPlain, ///< In expert scheduling mode, a vector ALU instruction in one of its pipes.
  ValuDouble,
  ValuPlainOrDouble, ///< LLVM 22 and AMD's own assembler disagree on its pipe.
  ValuTranscendental,
  ValuMatrix,
  ExportPosition, ///< From here on, events that read their sources late.
  ExportParameter,
  ExportOther,
  GdsSources,
  StoreData,
  VectorReplay, ///< A page fault may yet make the access run again.
  ScalarReplay,
  LdsSources, ///< In expert scheduling mode.
  VectorSources,
};
constexpr size_t EventCount = static_cast<size_t>(Event::VectorSources) + 1;

/// Whether fences order it.
inline bool isOrdered(Event E) { return E <= Event::Lds && E != Event::Invalidate; }
/// Whether it is an early part of an access, and so is over once that access is complete.
inline bool precedesCompletion(Event E) { return E >= Event::VectorReplay; }
inline bool isValu(Event E) { return E >= Event::ValuPlain && E <= Event::ValuMatrix; }
inline bool fillsLds(Event E) {
  return E == Event::Dma || E == Event::AsyncLoad || E == Event::TensorLoad;
}
inline bool readsLate(Event E) { return E >= Event::ExportPosition; }

/// What an opcode has to do with memory, as far as its name tells.
struct MemoryTraits {
  /// Its main event, which operands and the chip may refine: see `eventsOf`.
  std::optional<Event> Raises;
  bool IsBarrier = false;
  bool IsBarrierWait = false;
  bool IsInvalidate = false;
  /// VINTERP, whose last operand is a wait on expcnt.
  bool WaitsOnExports = false;
  bool IsTrap = false;
  bool IsPrefetch = false;
  /// The hardware waits for xcnt 0 before it.
  bool EndsReplay = false;
  /// It is none of the above, and does not wait, call or return.
  bool IsPlain = false;

  static const MemoryTraits &of(const Opcode &Op);
};

/// Which memory an access may reach, as far as ordering cares.
enum class Reach : uint8_t {
  /// Scratch.
  Private,
  /// Memory that nothing writes.
  Constant,
  Shared,
  /// A generic address: shared, or scratch.
  Any,
};

Reach reachOf(const Instruction &I);

/// The counters of one chip, as a function in one form can be judged on it.
class CounterModel {
public:
  /// \p Cautious keeps the side of a generic access in LDS, even where there is no LDS.
  explicit CounterModel(const Function &F, bool Cautious = false);

  /// Why the memory operations of \p F cannot be followed, if they cannot.
  static std::optional<std::string> lacksFactsFor(const Function &F);

  llvm::SmallVector<Event, 2> eventsOf(const Instruction &I) const;

  /// Whether it is a kernel with generic accesses and no LDS for them to reach.
  bool lacksLds() const { return LacksLds; }

  Counter counterOf(Event E) const { return Facts[static_cast<size_t>(E)].Counts; }
  unsigned capacityFor(Event E) const { return Facts[static_cast<size_t>(E)].Capacity; }
  /// Whether \p Earlier finishes before a \p Later that was issued after it.
  bool finishInOrder(Event Earlier, Event Later) const {
    return Facts[static_cast<size_t>(Earlier)].Queues & Facts[static_cast<size_t>(Later)].Queues;
  }
  /// Whether the two also write a register in that order.
  bool writeInOrder(Event Earlier, Event Later) const;

  /// Whether the memory model has \p Order wait for an access of that kind.
  bool mustFinish(Event E, const Synchronization &Order) const;
  /// For one that need not: whether a release waits for it all the same, so that a wave which
  /// acquires it can release it to a wider scope.
  bool mustFinishForOthers(Event E, const Synchronization &Order) const;

private:
  struct EventFacts {
    Counter Counts;
    uint8_t Capacity;
    /// A bit for each queue that it is in. Events of one queue finish in order.
    uint64_t Queues;
  };

  llvm::SmallVector<Event, 2> eventsOfFlat(const Instruction &I, bool Returns) const;

  const Target &Chip;
  /// There is no LDS in threadgroup-split mode. gfx7 and gfx8 have no global instructions, and use
  /// flat ones instead; without a memory operand the two uses look the same.
  bool FlatIsGlobal;
  bool LacksLds, FlatSkipsLds;
  std::array<EventFacts, EventCount> Facts;
};

/// A load, store or atomic in LDS or vector memory that another wave may take part in.
bool accessesSharedMemory(const Instruction &I);
/// \p Events are those of \p I.
bool accessesLds(const Instruction &I, llvm::ArrayRef<Event> Events);

/// The registers that the event \p E of \p I writes, or reads, after \p I has issued.
llvm::SmallVector<Register, 4> registersHeldBy(const Instruction &I, Event E, const Target &Chip);

/// The barrier that \p I names by a constant: -1 for the work-group's, and above 0 for a named one.
inline std::optional<int16_t> barrierNamedBy(const Instruction &I) {
  const Operand *Id = I.find(Operand::Kind::Immediate);
  return Id ? std::optional<int16_t>(Id->Value) : std::nullopt;
}
/// `llvm.trap`, after which nothing runs, whatever code follows it.
bool aborts(const Instruction &I);

/// The wait that an instruction other than a wait makes before it reads its operands.
Wait builtInWaitOf(const Instruction &I, const Target &Chip);

/// The ordering of an atomic access, narrowed to what its address space can take part in.
Synchronization orderingOf(const Instruction &I);

} // namespace amdgpulint
