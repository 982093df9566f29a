/// \file
/// Writes a checker's repair as edits to the lines of a MIR or assembly file.
#pragma once

#include "driver/input/Snapshot.h"

namespace amdgpulint {

/// Empty unless every instruction that \p Cure touches is a line of the file at \p Path.
std::vector<LineEdit> lineEditsFor(const Repair &Cure, const Snapshot &Code, llvm::StringRef Path,
                                   Outcome &Result);

} // namespace amdgpulint
