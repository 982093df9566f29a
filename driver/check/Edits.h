/// \file
/// Writes a checker's repair as edits to the lines of the input.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/ir/IrText.h"

namespace amdgpulint {

/// For MIR and assembly. It has no edits if the code is not in the file at \p Path, and a refusal
/// too if it is there but cannot be edited.
Fix fixFor(const Repair &Cure, const Snapshot &Code, llvm::StringRef Path, Outcome &Result);

/// \p F is the snapshot that \p Edit points into. Empty if \p Input has no place for it.
std::vector<LineEdit> irEditsFor(const SourceEdit &Edit, const Function &F, const IrText &Input);

} // namespace amdgpulint
