/// \file
/// Finds an instruction and its operands in a line of assembly.
#pragma once

#include "checkers/core/Finding.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

/// Sets the columns of \p Line to the statement that starts at byte \p Start of its text, or to the
/// operand \p OperandIndex of \p I if the text shows that one.
void setColumns(Region &Line, size_t Start, const Instruction &I,
                std::optional<unsigned> OperandIndex);

} // namespace amdgpulint
