/// \file
/// What follows from a function's flow graph alone: what reaches what, its loops, and where ways
/// that part meet again.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

/// \p Start and the blocks that \p Edges lead to from it, nearest first, but none that \p Stops.
std::vector<BlockId> blocksReached(const Function &F, BlockId Start,
                                   llvm::SmallVector<BlockId, 2> Block::*Edges,
                                   llvm::function_ref<bool(BlockId)> Stops);

/// The block that \p B goes to if `exec` is empty, where a branch of \p B asks that.
std::optional<BlockId> successorIfExecEmpty(const Function &F, const Block &B);

/// A loop is known by its header: a block that an edge leads back to in reverse post-order. An
/// irreducible loop also takes in the ways into its side entries.
class Loops {
public:
  explicit Loops(Context &Ctx);

  /// Walks through a nest take time by its depth. Past this one, nothing else may be asked.
  static constexpr unsigned MaxDepth = 256;
  static constexpr const char *TooDeepReason = "its loops nest more than 256 deep";
  bool isTooDeep() const { return TooDeep; }

  /// The header of the innermost loop that holds \p B; `NoBlock` if none does.
  BlockId innermost(BlockId B) const { return IsHeader[B] ? B : Parents[B]; }
  /// The headers of the loops that hold \p B, from the inside out.
  llvm::SmallVector<BlockId, 4> around(BlockId B) const;
  bool contains(BlockId Header, BlockId B) const;
  /// In reverse post-order, inner loops included. Empty unless \p Header is one.
  llvm::ArrayRef<BlockId> blocksOf(BlockId Header) const { return Bodies[Header]; }

private:
  void collect(const Function &F, BlockId Header, std::vector<BlockId> &Outermost);

  /// The header of the innermost loop around a block, leaving aside a loop that it heads.
  std::vector<BlockId> Parents;
  std::vector<bool> IsHeader;
  std::vector<llvm::SmallVector<BlockId, 0>> Bodies;
  bool TooDeep = false;
};

/// Where the lanes that part at a branch meet again: its immediate post-dominator. No lane waits
/// for a way that never returns, such as one to a trap.
class Reconvergence {
public:
  explicit Reconvergence(Context &Ctx);

  /// `NoBlock` if they meet only at the end of the function.
  BlockId after(BlockId B) const { return PostDominators[B]; }

private:
  std::vector<BlockId> PostDominators;
};

} // namespace amdgpulint
