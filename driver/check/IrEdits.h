/// \file
/// Writes a checker's repair as edits to the lines of a `.ll` file.
#pragma once

#include "driver/input/ir/IrText.h"

namespace amdgpulint {

/// \p F is the snapshot that \p Edit points into. Empty if \p Input has no place for it.
std::vector<LineEdit> irEditsFor(const SourceEdit &Edit, const Function &F, const IrText &Input);

} // namespace amdgpulint
