/// \file
/// A VGPR that is put back under a narrower mask than the one that it was overwritten under.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct PartialRestore {
  Cell Holder;
  /// A write that some lane runs and never has undone, and the return that the lane gets to.
  InstrId Write, Exit;
};

/// Among \p Restored, which come back if every move reaches every lane. Sets \p Gap to the reason
/// if the search is incomplete.
std::optional<PartialRestore> findPartialRestore(Context &Ctx, const CellSet &Restored,
                                                 std::optional<std::string> &Gap);

} // namespace amdgpulint
