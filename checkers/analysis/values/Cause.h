/// \file
/// Follows a difference back to where it began, through the traces of both runs.
#pragma once

#include "checkers/analysis/values/Difference.h"
#include "checkers/analysis/values/Trace.h"

namespace amdgpulint::values {

struct Cause {
  enum class Kind : uint8_t {
    /// `At` reads `Holder`, which lacks the value that it should have.
    Operand,
    /// `At` computes something else from what it reads.
    Result,
    /// `At` loads from the right address, but that holds something else by then.
    Memory,
    /// `At` is the last to decide where the lane goes.
    Control,
  };

  Kind Is = Kind::Control;
  /// In the later code, as are the others unless they say so.
  InstrId At = 0;
  std::optional<Cell> Holder;
  unsigned Lane = 0;
  uint32_t Expected = 0, Actual = 0;
  /// What makes the expected value in the earlier code; nothing for an input or a constant.
  std::optional<InstrId> EarlierMaker;
  /// What made the value that was read, and the copies that brought it, in order.
  std::optional<InstrId> Maker;
  std::vector<InstrId> Carriers;
  /// It is a value that nothing has written.
  bool IsUnwritten = false;
  /// What destroyed the last copy of the expected value.
  std::optional<InstrId> Destroyer;
};

Cause causeOf(const Difference &Found, const Trace &Earlier, const Trace &Later, const Wave &Shape);

} // namespace amdgpulint::values
