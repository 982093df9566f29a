/// \file
/// The operands of an `INLINEASM`, and the instructions that it was assembled to.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

/// The flag that stands before a value which is one immediate.
constexpr int64_t ImmediateFlag = 13;

/// What `$0`, `$1` and so on stand for.
llvm::SmallVector<const Operand *> asmValuesOf(const Instruction &Asm);

/// Whether \p Value, one of those, is an input that its constraint leaves free of every output.
bool isUntiedInput(const Operand &Value);

/// Empty if the statement has no code, or has not been assembled.
llvm::ArrayRef<Instruction> expansionOf(const Function &F, const Instruction &Asm);

} // namespace amdgpulint
