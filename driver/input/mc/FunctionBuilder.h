/// \file
/// Makes the model of one function from its runs, and tells how it is called from how it ends.
#pragma once

#include "driver/input/mc/FlowGraph.h"

namespace amdgpulint {

/// Why a function cannot be checked.
struct Obstacle {
  /// Of the instruction that is in the way.
  uint32_t Offset;
  /// What is wrong with it: "cannot be decoded".
  llvm::StringRef Predicate;
};

/// Fills in the blocks and the convention of \p Into, whose arena must be the decoder's. Each
/// instruction's origin is its offset. After an obstacle \p Into has no blocks, unless what there
/// is of it can still be checked.
std::optional<Obstacle> buildFunction(const FlowGraph &Graph, const Routine &Which,
                                      llvm::ArrayRef<Remark> Remarks, Function &Into);

} // namespace amdgpulint
