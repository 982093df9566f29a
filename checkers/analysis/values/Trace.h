/// \file
/// Every step of one run, with where its operands came from. It is made only to explain a
/// difference.
#pragma once

#include "checkers/analysis/values/World.h"

namespace amdgpulint::values {

struct Trace {
  static constexpr uint32_t AtEntry = ~0U;

  struct Entry {
    /// What the slot holds afterwards.
    Lanes Value;
    /// `AtEntry` for what a slot held when the run began.
    uint32_t StepIndex = AtEntry;
    Slot To = slot::Sink;
    /// The entries that last wrote the four operands, and the slot itself.
    std::array<uint32_t, 4> From{};
    uint32_t Previous = 0;
    LaneSet Active = AllLanes, Written = AllLanes;
  };

  const Program *Code = nullptr;
  /// It starts with an entry for each slot.
  std::vector<Entry> Entries;
  std::vector<TracedAccess> Accesses;
  /// By slot.
  std::vector<uint32_t> LastWrites;

  /// Null for an entry that is no step.
  const Step *stepOf(uint32_t Index) const {
    return Entries[Index].StepIndex == AtEntry ? nullptr : &Code->Steps[Entries[Index].StepIndex];
  }
};

} // namespace amdgpulint::values
