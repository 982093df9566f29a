/// \file
/// The cure for vector code ahead of an exec restore.
#pragma once

#include "checkers/analysis/lanes/Skips.h"
#include "checkers/core/Finding.h"

namespace amdgpulint {

/// Moves the masked writes of \p S past its restore, with whatever depends on them. Empty if the
/// restore depends on one, or if some way to the restore does not pass them.
std::optional<Repair> moveWritesPastRestore(Context &Ctx, const Skip &S);

} // namespace amdgpulint
