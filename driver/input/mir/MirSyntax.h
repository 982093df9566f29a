/// \file
/// Cuts one line of MIR into its parts, without giving them a meaning.
#pragma once

#include "driver/input/ir/IrSyntax.h"

#include <optional>

namespace amdgpulint {

struct SyntaxError {
  /// Points into the text that was read.
  const char *At;
  std::string Message;
};

/// Every part is a slice of the line, so it also tells its column.
struct InstructionSyntax {
  /// Without indentation and comment.
  llvm::StringRef Whole;
  llvm::StringRef Opcode;
  /// With their flags. The first `Results` stand before the `=`.
  llvm::SmallVector<llvm::StringRef, 16> Operands;
  unsigned Results = 0;
  /// What follows `debug-location`, and what follows `::`.
  llvm::StringRef DebugLocation, Memory;
};

/// \p Line holds no line end and is not blank.
std::optional<SyntaxError> splitInstruction(llvm::StringRef Line, InstructionSyntax &Parts);

} // namespace amdgpulint
