/// \file
/// Shows the snapshots of a compile that cannot be watched, from what llc prints.
#pragma once

#include "driver/compile/Recompiler.h"
#include "driver/compile/SnapshotSink.h"

namespace amdgpulint {

/// Shows \p Judge each function at each of its stops, callees first. Fails if llc cannot get to
/// the last stop.
llvm::Error replay(Recompiler &Past, SnapshotSink &Judge);

} // namespace amdgpulint
