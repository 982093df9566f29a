/// \file
/// Whether every lane leaves a function as it entered it: on, or off.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct ExecAtReturn {
  explicit ExecAtReturn(Context &Ctx);

  struct Change {
    /// The last write of `exec` that steers the lane's bit, and the return that it gets to.
    InstrId Write, Exit;
    bool SwitchesOn;
  };
  std::optional<Change> Wrong;
  /// Why the search is incomplete.
  std::optional<std::string> Gap;
};

} // namespace amdgpulint
