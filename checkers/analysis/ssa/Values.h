/// \file
/// The definition and the users of each virtual register.
#pragma once

#include "checkers/core/Context.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

class Values {
public:
  explicit Values(Context &Ctx);

  /// Null for a physical register, and for one that is written more than once or never.
  const Instruction *definitionOf(Register R) const {
    return R.isVirtual() ? definitionOf(R.virtualNumber()) : nullptr;
  }
  const Instruction *definitionOf(unsigned Number) const {
    return Number < Writers.size() && Writers[Number] < Several ? &F[Writers[Number]] : nullptr;
  }
  /// Like `definitionOf`, but looks through whatever only passes the value on.
  const Instruction *originOf(Register R) const;

  /// In layout order, once for each operand that reads it.
  llvm::ArrayRef<InstrId> usersOf(Register R) const;
  bool isUsed(const Instruction &I) const;

  /// Marks the instructions in \p Pending, and those behind each marked one that \p LooksBehind.
  std::vector<bool> markBackwards(std::vector<const Instruction *> Pending,
                                  llvm::function_ref<bool(const Instruction &)> LooksBehind) const;

private:
  static constexpr InstrId Never = ~0U, Several = Never - 1;

  const Function &F;
  std::vector<InstrId> Writers, Users;
  /// For each register, where its part of `Users` starts.
  std::vector<uint32_t> FirstUser;
  mutable llvm::DenseMap<InstrId, const Instruction *> OriginOfCopy;
};

inline auto virtualReads(const Instruction &I) {
  return llvm::make_filter_range(I.Operands,
                                 [](const Operand &O) { return !O.IsDef && O.Reg.isVirtual(); });
}

inline auto virtualWrites(const Instruction &I) {
  return llvm::make_filter_range(I.Operands,
                                 [](const Operand &O) { return O.IsDef && O.Reg.isVirtual(); });
}

/// The first virtual register that \p I writes; empty if there is none.
inline Register resultOf(const Instruction &I) {
  auto Writes = virtualWrites(I);
  return Writes.empty() ? Register() : Writes.begin()->Reg;
}

} // namespace amdgpulint
