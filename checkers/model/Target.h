/// \file
/// The chip that a function runs on, with the options that change what is correct on it.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace amdgpulint {

struct Target {
  /// As it was named; empty if nothing named it.
  std::string Cpu;
  /// gfx90a is 9, 0, 10. All are 0 for a chip that has no name or one that cannot be read.
  unsigned Major = 0, Minor = 0, Stepping = 0;
  unsigned WaveSize = 64;
  /// Code for "any" must be safe with page-fault replay on.
  enum class Replay : uint8_t { Any, On, Off } Xnack = Replay::Any;
  bool CuMode = false;
  bool TgSplit = false;

  /// \p Cpu may be a target id (`gfx90a:xnack-`); \p Features is as `-mattr` takes it.
  static Target named(llvm::StringRef Cpu, llvm::StringRef Features = "");

  /// The digits of the name in hexadecimal, for tables: 0x90a, 0x1030.
  unsigned gfx() const { return (Major / 10) << 12 | (Major % 10) << 8 | Minor << 4 | Stepping; }
  /// Whether a user who names this chip means code for \p Other too. To name none is to mean all.
  bool selects(const Target &Other) const {
    return Cpu.empty() || (Cpu == Other.Cpu && (Xnack == Other.Xnack || Xnack == Replay::Any ||
                                                Other.Xnack == Replay::Any));
  }
  bool isWave32() const { return WaveSize == 32; }
};

} // namespace amdgpulint
