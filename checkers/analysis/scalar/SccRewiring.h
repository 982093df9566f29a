/// \file
/// Readers of SCC that passes have cut off from their definition, where one snapshot alone looks
/// innocent. Instructions have no identity between snapshots, so two coarser things are compared:
///
/// - which of the operations that lowering inserts have their by-product read at all;
/// - once registers are allocated, what feeds each reader that its opcode and result single out.
///
/// Precision: the first misses a clobber by an operation whose by-product is rightly read elsewhere
/// in the function.
#pragma once

#include "checkers/analysis/scalar/SpecialValues.h"

namespace amdgpulint {

struct RewiredRead {
  InstrId Reader;
  /// What it now gets its value from.
  InstrId Writer;
};

/// In layout order, and in terms of \p After.
std::vector<RewiredRead> rewiredSccReads(Context &Before, Context &After);

/// Whether a snapshot from before register allocation could show such a reader in \p Code.
bool mayBeRewired(Context &Code);

} // namespace amdgpulint
