/// \file
/// Decides whether an instruction may run while certain memory operations are outstanding.
#pragma once

#include "checkers/analysis/waits/EarlyEvents.h"
#include "checkers/analysis/waits/Grades.h"

namespace amdgpulint {

/// An instruction that runs too early.
struct Conflict {
  enum class Harm : uint8_t {
    Reads,
    Overwrites,
    /// It accesses LDS that a transfer may still write.
    TouchesLds,
    /// It writes LDS that a transfer may still read.
    OverwritesLds,
    /// It returns, and the caller takes everything but stores to be done.
    Returns,
    /// It lets other waves go on before a release is complete.
    Publishes,
    /// It accesses or invalidates memory before an acquire is complete.
    Overtakes,
    /// It is an atomic or volatile access that a replay would repeat.
    Repeats,
    /// It has to start with a counter at 0, for the reason that `Kind` gives.
    NeedsDrain,
  };
  /// The condition for the harm that could not be proved.
  enum class Doubt : uint8_t { None, CounterIsFull, AddressesOverlap };

  Harm Does;
  Doubt Unproved = Doubt::None;
  /// Of the operations that it conflicts with, the one to report.
  Pending Cause;
  /// The register that it reads or overwrites.
  const Operand *Through = nullptr;
  const FindingKind *Kind = nullptr;
  /// The weakest wait that covers them all.
  Wait Needed;
  InstrId At = 0;
};

/// What may have been put into LDS, other than by transfers that are still outstanding.
enum class LdsContents : uint8_t { Nothing, WhatOtherWavesWrote, Data };

class ConflictFinder {
public:
  /// \p Cautious adds the conflicts of that grade.
  ConflictFinder(const Function &F, const CounterModel &Counters, RunsAhead OfReplay,
                 bool Cautious);

  /// \p Events are those of \p I, which may be a statement of inline assembly.
  std::optional<Conflict> find(const Instruction &I, llvm::ArrayRef<Event> Events,
                               const PendingSet &Outstanding, LdsContents Lds) const;

  /// A quick test for an instruction that has nothing to do with memory: false promises no
  /// conflict.
  static bool mayTouch(const Instruction &I, const PendingSet &Outstanding) {
    return Outstanding.holdsRegisters() &&
           llvm::any_of(I.Operands, [&](const Operand &O) { return Outstanding.mayHold(O.Reg); });
  }

private:
  bool clashes(const Pending &P, const Instruction &I, const Operand &O,
               llvm::ArrayRef<Event> Events) const;
  std::optional<Conflict::Doubt> aliases(const Pending &Dma, const Instruction &I,
                                         LdsContents Lds) const;
  std::optional<Conflict> findInMemory(const Instruction &I, llvm::ArrayRef<Event> Events,
                                       const Pending &P, LdsContents Lds) const;
  const FindingKind *drainNeededBy(const Instruction &I, const Pending &P) const;
  const FindingKind *kindOf(const Conflict &C) const;
  bool leavesToCaller(const Instruction &I) const;
  void merge(std::optional<Conflict> &Into, const Instruction &I, Conflict New) const;

  const Function &F;
  const CounterModel &Counters;
  RunsAhead OfReplay;
  bool Cautious;
  /// The source, not the compiler, says when transfers into LDS have to be done.
  bool HasAsyncMarks;
};

} // namespace amdgpulint
