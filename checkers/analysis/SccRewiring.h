/// \file
/// Readers of SCC that passes have cut off from their definition, where one snapshot alone looks
/// innocent. Instructions have no identity between snapshots, so two coarser things are compared:
///
/// - which operations have their by-product read at all, since no late pass starts to read one;
/// - once registers are allocated, what feeds each reader that its opcode and result single out.
///
/// Precision: the first misses a clobber by an operation whose by-product is rightly read elsewhere
/// in the function.
#pragma once

#include "checkers/analysis/SpecialValues.h"

namespace amdgpulint {

struct RewiredRead {
  InstrId Reader;
  /// What it now gets its value from.
  InstrId Writer;
};

/// In layout order, and in terms of \p After.
std::vector<RewiredRead> rewiredSccReads(Context &Before, Context &After);

/// Whether the code reads a by-product in SCC, as it does after most such faults.
bool readsByProduct(Context &Code);

} // namespace amdgpulint
