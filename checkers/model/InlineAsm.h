/// \file
/// The instructions in the text of an `INLINEASM`, as far as can be told without an assembler.
/// The text is taken as straight-line code: labels, directives and unknown words are passed over.
#pragma once

#include "checkers/model/Function.h"
#include "checkers/model/Wait.h"

namespace amdgpulint {

using AsmWords = llvm::SmallVector<llvm::StringRef>;

/// The words of each line that has any, once comments and labels are dropped.
std::vector<AsmWords> linesOf(const Function &F, const Instruction &Asm);

struct AsmStatement {
  const Opcode *Op;
  /// Its registers alone. Each `Value` is the index of the operand of the `INLINEASM` that it
  /// stands for, or -1 for a register that the text names itself.
  llvm::SmallVector<Operand, 4> Operands;
  /// A count that is not a plain number is taken as 0.
  Wait WaitsFor;

  Instruction instruction() const { return {.Op = Op, .Operands = Operands}; }
};

std::vector<AsmStatement> statementsOf(const Function &F, const Instruction &Asm);

} // namespace amdgpulint
