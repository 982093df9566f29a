/// \file
/// Runs a program. For the earlier code it also follows which bits are undefined. The later code
/// may give those any value, so there they are just bits.
#pragma once

#include "checkers/analysis/values/SpillLanes.h"
#include "checkers/analysis/values/Trace.h"

namespace amdgpulint::values {

class Interpreter {
public:
  Interpreter(const Program &Code, const Wave &Shape, const StackLayout &Stack, Agreement &Agreed,
              bool IsEarlier);

  /// The result stands until the next run. \p Into may be null.
  const Record &run(const Scenario &Given, uint64_t MostSteps, Trace *Into = nullptr);

  struct Visit {
    BlockId Block;
    /// How many sites had been visited by then.
    uint32_t SitesBefore;
    LaneSet Active;
    /// A bit for each successor of the block that the wave went on to in this run.
    uint8_t Exits = 0;
  };
  /// For the earlier code: the first time that an active lane came to each block in the last run.
  llvm::ArrayRef<Visit> path() const { return Path; }
  /// The physical registers in which the last run left an active lane with another value.
  void addChangedRegisters(ChangedHalves &Changed) const;

private:
  template <bool IsEarlier, bool IsTraced> class Loop;

  Lanes inputFor(Cell C) const;
  void start();

  const Program &Code;
  const Wave &Shape;
  const StackLayout &Stack;
  Agreement &Agreed;
  bool IsEarlier;
  World Outside;
  SpillLanes Spilled;
  const Scenario *Run = nullptr;
  Trace *Traced = nullptr;
  uint64_t MostSteps = 0;
  /// By slot.
  std::vector<Lanes> Bits, Undefined;
  CellSet HoldsAtEntry;
  std::vector<Visit> Path;
  /// By block: its place in `Path`, if it is there.
  std::vector<uint32_t> Places;
};

} // namespace amdgpulint::values
