/// \file
/// The chip that assembly is for, which the assembler has to know before it starts.
#pragma once

#include "checkers/model/Target.h"

#include <vector>

namespace amdgpulint {

struct AssemblyPart {
  /// Its lines have the numbers that they have in the file.
  std::string Text;
  /// What its directives say, or the chip that was asked for if they name none.
  Target Chip;
};

/// All of \p Text, unless it is a bundle as `hipcc -S` writes: then its GPU parts, or those for
/// \p Asked if that names a chip.
std::vector<AssemblyPart> partsOfAssembly(llvm::StringRef Text, const Target &Asked);

} // namespace amdgpulint
