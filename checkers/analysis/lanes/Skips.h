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
  /// The way branches before the restore, and `Blocks` is only the shortest.
  bool Forks = false;
};

/// Adds only the skips that have a masked write. Returns false if it had to stop early.
bool findSkips(Context &Ctx, std::vector<Skip> &Skips);

/// Whether each write of `exec` that may park lanes leads to a branch or a restore with no masked
/// write on the way, and no skip has one. Then no pass has hidden one by merging blocks.
bool showsOnlyCleanSkips(Context &Ctx);

/// The vector and stack cells that \p I writes.
llvm::SmallVector<Cell, 4> perLaneCellsWritten(Context &Ctx, const Instruction &I);

} // namespace amdgpulint
