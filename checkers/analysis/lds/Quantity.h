/// \file
/// What a register holds in a rehearsal: a number for each lane, on top of a base that may be
/// unknown.
///
/// An unknown base is a hash of how it was computed. Sums and multiples of bases are those of their
/// hashes, so two addresses with one base differ by what their numbers differ.
#pragma once

#include "checkers/model/semantics/Micro.h"

#include "llvm/ADT/SmallVector.h"

namespace amdgpulint::lds {

struct Quantity {
  /// 0 if the value is known.
  uint32_t Base = 0;
  /// If it is not: the bits that may be set.
  uint32_t Possible = ~0U;
  /// The base differs from lane to lane, so the numbers tell nothing.
  bool IsOpaque = false;
  /// One for all lanes, or one for each.
  llvm::SmallVector<uint32_t, 1> Numbers = {0};

  static Quantity known(uint32_t Number) { return {.Numbers = {Number}}; }
  static Quantity unknown(uint32_t Hash, bool IsOpaque = false) {
    return {.Base = Hash ? Hash : 1, .IsOpaque = IsOpaque};
  }

  bool isKnown() const { return !Base && !IsOpaque; }
  bool isUniform() const { return !IsOpaque && Numbers.size() == 1; }
  uint32_t in(unsigned Lane) const { return Numbers[Numbers.size() == 1 ? 0 : Lane]; }
  /// Of a uniform value.
  uint32_t possibleBits() const { return isKnown() ? Numbers[0] : Possible; }
  uint32_t hash() const;
};

Quantity apply(Micro Op, const Quantity &A, const Quantity &B = {}, const Quantity &C = {});

/// \p New in the lanes of \p Mask, and \p Old in the others.
Quantity blend(uint64_t Mask, unsigned Lanes, const Quantity &New, const Quantity &Old);

} // namespace amdgpulint::lds
