/// \file
/// What the loads, stores and atomics move, and where their operands say that it lies.
#pragma once

#include "checkers/model/Opcode.h"
#include "checkers/model/Register.h"

namespace amdgpulint {

struct Transfer {
  enum class Kind : uint8_t { Load, Store, Atomic } Does = Kind::Load;
  /// For each address. 0 if the data register tells.
  unsigned Bytes = 0;
  bool SignExtends = false;
  /// The half of its register that it loads or stores, leaving the other alone.
  Half Part = Half::Both;
  /// For an LDS access with two addresses: the bytes that its offsets count in.
  unsigned PairStride = 0;
  /// For a buffer: what its vector address holds, in this order.
  bool HasIndex = false, HasOffset = false, HasPointer = false;
  /// The data is converted on the way, so the bytes that it takes in memory are not known.
  bool IsFormatted = false;
  /// For an atomic: the seed of its operation, whatever form its address has.
  uint32_t Seed = 0;

  /// Null unless the opcode does nothing but that.
  static const Transfer *of(const Opcode &Op);
};

} // namespace amdgpulint
