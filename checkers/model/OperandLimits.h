/// \file
/// What an instruction asks of its operands, beyond what their kinds allow.
#pragma once

#include "checkers/model/Evidence.h"
#include "checkers/model/Function.h"

namespace amdgpulint {

struct OperandLimit {
  /// The kind of finding, which several rows may share.
  llvm::StringRef Name, Summary;
  Families Chips;
  /// Stems, as `Opcode::matches` takes them.
  llvm::StringRef Patterns, Exceptions;
  /// The operand that breaks the limit, or null.
  const Operand *(*FindBreach)(const Function &, const Instruction &);
  /// What is wrong with that operand, and what the hardware then does.
  llvm::StringRef Fault, Effect;
  Evidence Ground;
  llvm::StringRef LikelyPass;
  /// Why an author may have meant it. In encoded code it is then a warning.
  llvm::StringRef Excuse;
  /// Shipped kernels do it wholesale, so in encoded code it is reported only on request.
  bool IsCommon = false;
};

llvm::ArrayRef<OperandLimit> allOperandLimits();

/// Bit N is set if limit N is about \p Op.
uint64_t operandLimitsOn(const Opcode &Op);

} // namespace amdgpulint
