/// \file
/// Tells a value from padding. For the undefined part of a packed register, a compiler reads any
/// register at all, and allocated code need not mark the read as undefined.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

/// Whether what \p Reader takes from \p Source only fills a part of a register that nothing uses.
bool isOnlyPadding(Context &Ctx, const Instruction &Reader, const Operand &Source);

} // namespace amdgpulint
