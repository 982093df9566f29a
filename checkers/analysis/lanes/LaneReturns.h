/// \file
/// What `Returns` asks of a whole register, asked of one lane: whether a VGPR holds at each return
/// what it held at entry. A save or a restore that runs under the wrong mask misses the lane.
///
/// A search goes backward over (node, the place that the value is in), from a return to the entry.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct LaneReturns {
  /// The lanes that the caller has on, or those that it has off.
  enum class Lanes : uint8_t { Active, Inactive };

  LaneReturns(Context &Ctx, Lanes Which, const CellSet &Asked);

  struct Loss {
    Cell Holder;
    /// The last write of the register that the lane runs, and the return that it then gets to.
    InstrId Write, Exit;
  };
  /// At most one for each register.
  std::map<Cell, Loss> Losses;
  /// Why the search is incomplete.
  std::optional<std::string> Gap;
};

/// Whether the function switches every lane on for longer than a window, as one of the convention
/// `amdgpu_gfx_whole_wave` does. Then all of its code runs in the caller's inactive lanes.
bool takesWholeWave(Context &Ctx);

} // namespace amdgpulint
