/// \file
/// The chip that a function runs on, with the options that change what is correct on it.
#pragma once

#include "checkers/model/Chip.h"

#include <string>

namespace amdgpulint {

struct Target : ChipFacts {
  /// As it was named; empty if nothing named it.
  std::string Cpu;
  unsigned WaveSize = 64;
  /// Code for "any" must be safe with page-fault replay on.
  enum class Replay : uint8_t { Any, On, Off } Xnack = Replay::Any;
  bool CuMode = false;
  bool TgSplit = false;

  /// \p Cpu may be a target id (`gfx90a:xnack-`); \p Features is as `-mattr` takes it.
  static Target named(llvm::StringRef Cpu, llvm::StringRef Features = "");

  /// Whether a user who names this chip means code for \p Other too. To name none is to mean all.
  bool selects(const Target &Other) const;
  /// Whether a memory instruction may run again after a page fault, with the rest of its clause.
  bool mayReplay() const { return has(feature::Xnack) && Xnack != Replay::Off; }
  /// Whether the waves of a work-group may run on several compute units, each with its own cache.
  bool workgroupSpansCaches() const {
    return has(feature::WorkgroupProcessors) ? !CuMode : TgSplit;
  }
  bool isWave32() const { return WaveSize == 32; }
};

} // namespace amdgpulint
