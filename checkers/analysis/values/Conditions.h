/// \file
/// What the comparisons of a program are for: which branches they decide, and which of their
/// answers lets more of what was computed through a selection.
#pragma once

#include "checkers/analysis/values/Program.h"

#include "llvm/ADT/BitVector.h"

namespace amdgpulint::values {

/// All of it is a guess, which steers runs and never judges them.
class Conditions {
public:
  explicit Conditions(const Program &Code);

  /// The sites that the way out of \p B depends on, the nearest first.
  llvm::ArrayRef<uint32_t> deciding(BlockId B) const { return Deciders[B]; }
  bool decidesBranch(uint32_t Site) const { return DecidesBranch[Site]; }
  /// The answer with which selections keep the value that took more work, if there is one.
  std::optional<bool> preferred(uint32_t Site) const {
    return Votes[Site] ? std::optional(Votes[Site] > 0) : std::nullopt;
  }

private:
  /// Calls \p Visit with each comparison that the steps \p Starts are made from, and with the
  /// answer that makes them 1.
  template <typename Visitor>
  void forEachSource(llvm::ArrayRef<uint32_t> Starts, Visitor Visit,
                     llvm::SmallVectorImpl<BlockId> *Choosers) const;
  void collect(BlockId B, unsigned Depth, llvm::SmallVectorImpl<uint32_t> &Into) const;

  static constexpr uint32_t None = ~0U;
  const Program &Code;
  /// By step: the nearest steps above it that write its first three operands, and its result.
  std::vector<std::array<uint32_t, 4>> Writers;
  std::vector<llvm::SmallVector<uint32_t, 2>> Deciders;
  llvm::BitVector DecidesBranch;
  std::vector<int> Votes;
};

} // namespace amdgpulint::values
