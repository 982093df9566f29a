/// \file
/// The code between a join and its exec restore.
///
/// When a branch parks every lane, the wave jumps to the join with `exec` empty, and the restore
/// there wakes the lanes again. Vector code on that way does nothing for them, however the wave got
/// there. An arm that merely shares a block with the restore is not on that way.
#pragma once

#include "checkers/analysis/lanes/ExecWrites.h"

namespace amdgpulint {

struct Skip {
  /// The write of `exec` that parks the lanes, and the branch that it feeds. If they are parked
  /// from the start, the branch stands for both.
  InstrId Narrowing, Branch;
  /// From the join to the restore's block.
  llvm::SmallVector<BlockId, 2> Blocks;
  /// Everything that runs between the narrowing and the restore, in order.
  llvm::SmallVector<InstrId, 8> Stretch;
  /// Those past the join that write a value for the active lanes only.
  llvm::SmallVector<InstrId, 4> MaskedWrites;
  InstrId Restore;
};

/// Only the skips that have a masked write.
std::vector<Skip> findSkips(Context &Ctx);

/// For final code: whether an earlier snapshot could have a skip with a masked write. That takes
/// such a skip here, or a move that precedes a restore with no branch left to tell arm from join.
bool mayHideSkippedWrites(Context &Final);

/// The vector and stack cells that \p I writes.
llvm::SmallVector<Cell, 4> perLaneCellsWritten(const Function &F, const Instruction &I);

} // namespace amdgpulint
