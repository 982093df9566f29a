/// \file
/// What one instruction does to one lane's bit of a mask.
#pragma once

#include "checkers/analysis/lanes/MaskSlice.h"

namespace amdgpulint {

constexpr Home ExecHome{cell::Exec};

/// Appends the operations by which \p I sets \p Written, a home that it overwrites. Those for
/// `exec` come after those for any other home, which therefore see the old mask.
void addMaskOps(const Function &F, const Instruction &I, llvm::ArrayRef<Move> Moves, Home Written,
                llvm::SmallVectorImpl<MaskOp> &Ops);

} // namespace amdgpulint
