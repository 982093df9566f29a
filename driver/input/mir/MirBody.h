/// \file
/// Reads the blocks and instructions of one MIR function.
#pragma once

#include "driver/input/mir/MirOperands.h"

namespace amdgpulint {

/// Whether control can pass the end of a block with these instructions.
bool fallsThrough(llvm::ArrayRef<Instruction> Body);

/// Fills and finishes \p F. Each instruction's `Origin` is the offset of its line in \p Body.
std::optional<SyntaxError> readMirBody(llvm::StringRef Body, MirOperandReader &Operands,
                                       Function &F);

} // namespace amdgpulint
