/// \file
/// Most distinct encodings are vector ALU instructions that differ only in their VGPRs, and LLVM's
/// decoder is slow. So it is given the encoding with fixed numbers in those fields, which it has
/// mostly seen before, and the real numbers are put back afterwards.
#pragma once

#include "checkers/model/Instruction.h"
#include "checkers/model/Target.h"

#include "llvm/Support/Allocator.h"

#include <array>

namespace amdgpulint {

class VgprPattern {
public:
  /// For the VOP1, VOP2, VOPC or VOP3 instruction that \p Bytes start with.
  static std::optional<VgprPattern> of(llvm::ArrayRef<uint8_t> Bytes, const Target &Chip);

  llvm::ArrayRef<uint8_t> bytes() const { return llvm::ArrayRef(Bytes).take_front(Size); }

  /// Turns what `bytes` decode to into the real instruction. Fails if the fields were not the
  /// instruction's VGPRs, or not all of them.
  bool apply(Instruction &I, llvm::BumpPtrAllocator &Arena) const;

private:
  /// Room for a scaled matrix instruction, which starts as VOP3 does.
  std::array<uint8_t, 16> Bytes{};
  size_t Size = 0;
  /// What each field really holds.
  llvm::SmallVector<uint8_t, 4> Numbers;
};

} // namespace amdgpulint
