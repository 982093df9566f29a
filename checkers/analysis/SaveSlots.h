/// \file
/// Save slots that share bytes with something that `Origins` does not see written: part of a dword,
/// an object that is reached through a pointer, or the frame of a callee or the caller.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct SlotOverlap {
  InstrId Save;
  Cell Saved;
  /// A noun phrase: "the frame of a callee".
  llvm::StringRef With;
  std::optional<InstrId> Other;
};

/// Among the stores of what \p Kept held at entry; at most one of each sort.
llvm::SmallVector<SlotOverlap> findSlotOverlaps(Context &Ctx, const CellSet &Kept);

} // namespace amdgpulint
