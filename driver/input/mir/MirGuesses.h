/// \file
/// What a MIR file does not state, judged from its code.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

/// A pass counts as done only if the code shows its work, since unfinished code is not wrong.
Progress progressShownBy(const Function &F);

/// 32 or 64, if the way that the code writes `exec` or reads `vcc` tells.
std::optional<unsigned> waveSizeShownBy(const Function &F);

} // namespace amdgpulint
