/// \file
/// The bytes of LDS that one instruction of one wave touches.
#pragma once

#include "checkers/analysis/lds/WaveRegisters.h"

namespace amdgpulint::lds {

/// A `ds_*` store or atomic, or a load into LDS.
bool writesLds(const Instruction &I, const Target &Chip);
/// A `ds_*` load, or an atomic that returns what it found.
bool readsLds(const Instruction &I, const Target &Chip);

/// The register that the address in LDS comes from.
Cell addressCellOf(const Instruction &I);

class LdsBytes {
public:
  LdsBytes(const Instruction &I, const WaveRegisters &Wave);

  bool empty() const { return Ranges.empty(); }
  /// Whether the two have addresses that can be compared.
  bool isComparable(const LdsBytes &Other) const {
    return !IsOpaque && !Other.IsOpaque && Base == Other.Base;
  }
  /// The first byte that both touch, counted from their base.
  std::optional<uint32_t> firstSharedWith(const LdsBytes &Other) const;
  bool isAbsolute() const { return !Base; }

private:
  uint32_t Base;
  bool IsOpaque;
  /// Sorted, apart, and each without its end.
  llvm::SmallVector<std::pair<uint32_t, uint32_t>, 2> Ranges;
};

} // namespace amdgpulint::lds
