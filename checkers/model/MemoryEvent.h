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
  ExportPosition, ///< From here on, events that read their sources late.
  ExportParameter,
  ExportOther,
  GdsSources,
  StoreData,
};
constexpr size_t EventCount = static_cast<size_t>(Event::StoreData) + 1;

/// Whether fences order it.
inline bool isOrdered(Event E) { return E <= Event::Lds && E != Event::Invalidate; }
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
  explicit CounterModel(const Function &F);

  /// Why the memory operations of \p F cannot be followed, if they cannot.
  static std::optional<std::string> lacksFactsFor(const Function &F);

  llvm::SmallVector<Event, 2> eventsOf(const Instruction &I) const;

  Counter counterOf(Event E) const { return Facts[static_cast<size_t>(E)].Counts; }
  unsigned capacityFor(Event E) const { return Facts[static_cast<size_t>(E)].Capacity; }
  /// Whether \p Earlier finishes before a \p Later that was issued after it.
  bool finishInOrder(Event Earlier, Event Later) const {
    uint8_t Queue = Facts[static_cast<size_t>(Earlier)].Queue;
    return Queue && Queue == Facts[static_cast<size_t>(Later)].Queue;
  }
  /// Whether the two also write a register in that order.
  bool writeInOrder(Event Earlier, Event Later) const;

  /// Whether the memory model has \p Order wait for an access of that kind.
  bool mustFinish(Event E, const Synchronization &Order) const;

private:
  struct EventFacts {
    Counter Counts;
    uint8_t Capacity;
    /// Events of one queue finish in order; 0 for none.
    uint8_t Queue;
  };

  llvm::SmallVector<Event, 2> eventsOfFlat(const Instruction &I, bool Returns) const;

  const Target &Chip;
  /// There is no LDS in threadgroup-split mode. gfx7 and gfx8 have no global instructions, and use
  /// flat ones instead; without a memory operand the two uses look the same.
  bool FlatIsGlobal;
  std::array<EventFacts, EventCount> Facts;
};

/// A load, store or atomic in LDS or vector memory that another wave may take part in.
bool accessesSharedMemory(const Instruction &I);
/// \p Events are those of \p I.
bool accessesLds(const Instruction &I, llvm::ArrayRef<Event> Events);

/// The registers that the event \p E of \p I writes, or reads, after \p I has issued.
llvm::SmallVector<Register, 4> registersHeldBy(const Instruction &I, Event E, const Target &Chip);

/// `llvm.trap`, after which nothing runs, whatever code follows it.
bool aborts(const Instruction &I);

/// The wait that an instruction other than a wait makes before it reads its operands.
Wait builtInWaitOf(const Instruction &I);

/// The ordering of an atomic access, narrowed to what its address space can take part in.
Synchronization orderingOf(const Instruction &I);

} // namespace amdgpulint
