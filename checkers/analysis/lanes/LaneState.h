/// \file
/// What is known of one lane's mask bits at one place. A bit that is not listed is unknown; the
/// bit of `exec` is always known. There is no meet: states that differ stay apart.
#pragma once

#include "checkers/analysis/lanes/MaskSlice.h"

namespace amdgpulint {

class LaneState {
public:
  explicit LaneState(bool Active);

  bool isActive() const;
  /// Drops every bit but those of `exec` and \p Live.
  void keepOnly(llvm::ArrayRef<Home> Live);

  /// The states that \p Ops can lead to. An unknown bit splits the state only where the result
  /// depends on it and something else will read it too, or where the result is `exec`.
  /// If there are more than `MostStates`, it stops early and the answer is incomplete.
  llvm::SmallVector<LaneState, 2> after(llvm::ArrayRef<MaskOp> Ops) const;
  static constexpr size_t MostStates = 4096;

  /// Equal for equal states.
  llvm::ArrayRef<uint64_t> key() const { return Bits; }
  bool operator==(const LaneState &) const = default;
  bool operator<(const LaneState &Other) const { return Bits < Other.Bits; }

private:
  std::optional<bool> get(Home At) const;
  std::optional<bool> get(const MaskInput &In) const;
  void set(Home At, std::optional<bool> Bit);
  void apply(const MaskOp &Op, llvm::SmallVectorImpl<LaneState> &Into) const;

  /// Sorted; each holds a home above its bit.
  llvm::SmallVector<uint64_t, 8> Bits;
};

} // namespace amdgpulint
