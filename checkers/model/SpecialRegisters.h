/// \file
/// What a write of SCC, VCC or M0 is for.
#pragma once

#include "checkers/model/Access.h"

namespace amdgpulint {

/// The cells that are followed. A set of them has the `volatileBit` of each.
constexpr Cell SpecialCells[] = {cell::Vcc, cell::Vcc + 1, cell::M0, cell::Scc};

/// What a write is for.
enum class Purpose : uint8_t {
  /// A comparison, which has no other effect.
  Comparison,
  /// A value that is put there to be read: a move, a mask operation, a load.
  Value,
  /// The carry of an addition or subtraction.
  Carry,
  /// Any other by-product of an instruction whose result is elsewhere.
  ByProduct,
  /// A by-product that nothing is meant to read.
  Scrap,
};

struct SpecialAccess {
  uint8_t Reads = 0, Writes = 0;
  /// The writes that the compiler marked dead.
  uint8_t Dead = 0;
};

/// What a call does to them is the calling convention's business, and is left out.
SpecialAccess specialAccessOf(const Instruction &I, const Target &Chip);

/// For an instruction that writes \p C.
Purpose purposeOfWrite(const Instruction &I, Cell C);

/// Whether it does no harm with a value that was never set: it only moves it, or may ignore it.
bool toleratesUnsetValue(const Instruction &I);

} // namespace amdgpulint
