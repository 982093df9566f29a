/// \file
/// Reads the blocks and instructions of one MIR function.
#pragma once

#include "driver/input/mir/MirOperands.h"

namespace amdgpulint {

/// Whether control can pass the end of a block with these instructions.
bool fallsThrough(llvm::ArrayRef<Instruction> Body);

/// Fills and finishes \p F. Each instruction's `Origin` is the offset of its line in \p Body. A
/// block that lists no successors has none in a log, and in a file they follow from its code.
std::optional<SyntaxError> readMirBody(llvm::StringRef Body, bool IsLog, MirOperandReader &Operands,
                                       Function &F);

} // namespace amdgpulint
