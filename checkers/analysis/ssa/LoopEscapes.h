/// \file
/// Scalar values that get out of a loop that lanes leave at different times, and are then read per
/// lane, although later trips have overwritten what the early lanes saw.
#pragma once

#include "checkers/core/Context.h"
#include "checkers/core/Finding.h"

namespace amdgpulint {

struct LoopEscape {
  enum class Kind : uint8_t {
    /// Each trip clears the bits of the lanes that have left.
    Mask,
    Value,
    /// A count of trips, which may be wanted for the whole wave.
    Counter,
  };

  Kind Is;
  Register Value;
  InstrId Definition, Exit;
  Place Read;
};

/// On virtual registers, where `LoopScalars` tells which values are lost. Nothing if `Divergence`
/// is incomplete.
std::optional<std::vector<LoopEscape>> escapesInSsaForm(Context &Ctx);

/// On physical registers, where masks are explicit.
std::vector<LoopEscape> escapesInRegisters(Context &Ctx);

} // namespace amdgpulint
