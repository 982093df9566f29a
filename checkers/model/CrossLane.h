/// \file
/// The operations in which lanes see each other, in IR and in MIR. The list is our own: the
/// compiler's `convergent` marks may themselves be wrong.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

/// How a result depends on which lanes are active. Up to `OnFullWave`, more lanes do no harm.
enum class Dependence : uint8_t {
  /// The operation is convergent to LLVM, but gives an active lane the same result anywhere.
  None,
  /// It reads other lanes even if they are off, so they must have computed its operands.
  OnSources,
  /// It works on the registers of all lanes, active or not, and so needs all of them on.
  OnFullWave,
  /// Any change in the active lanes can change it.
  OnMask,
  /// It was declared convergent, and its code is not at hand.
  Suspected,
};

struct CrossLane {
  /// One name for the intrinsic and the instructions that it becomes; empty for any other opcode.
  llvm::StringRef Family;
  Dependence Depends = Dependence::None;
  /// All lanes get the same result.
  bool IsUniform = false;
  /// If all lanes hold the same operand, that is the result.
  bool PassesUniform = false;

  explicit operator bool() const { return !Family.empty(); }
};

CrossLane crossLaneOf(const Opcode &Op);
/// Also looks at the operands: a fetch-inactive bit, or the text of inline assembly.
CrossLane crossLaneOf(const Function &F, const Instruction &I);
CrossLane crossLaneOfAssembly(llvm::StringRef Text);

/// The opcode of \p I, or the intrinsic that it stands for in GlobalISel's generic MIR.
const Opcode &operationOf(const Function &F, const Instruction &I);

/// Whether \p I takes one bit a lane from the scalar register \p Source, and not a number.
bool readsAsLaneMask(const Instruction &I, const Operand &Source);

/// One lane's bit of the result of scalar logic. Empty if it depends on an input that is unknown.
inline std::optional<bool> evaluate(uint8_t Truth, std::optional<bool> A, std::optional<bool> B) {
  uint8_t Rows = (!A ? 0b1111 : *A ? 0b1100 : 0b0011) & (!B ? 0b1111 : *B ? 0b1010 : 0b0101);
  if ((Truth & Rows) == Rows || !(Truth & Rows))
    return (Truth & Rows) != 0;
  return std::nullopt;
}

} // namespace amdgpulint
