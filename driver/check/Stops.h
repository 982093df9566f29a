/// \file
/// Reviews a compile from its dumps. Each dump is a run of llc, so it makes as few as it can.
#pragma once

#include "driver/check/Review.h"
#include "driver/compile/Recompiler.h"

namespace amdgpulint {

llvm::Error reviewDumps(Recompiler &Past, Review &Judge, Inspector &Rules);

} // namespace amdgpulint
