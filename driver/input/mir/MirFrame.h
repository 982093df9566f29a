/// \file
/// Reads the objects on a function's stack.
#pragma once

#include "checkers/model/Abi.h"

#include <vector>

namespace amdgpulint {

/// Reads one key of an entry under `stack:` or `fixedStack:` in a MIR file.
void readFrameKey(llvm::StringRef Key, llvm::StringRef Value, bool IsFixed, FrameObject &Into);

/// Reads the `fi#` lines of a pass log, which do not tell `FrameObject::LocalOffset`.
std::vector<FrameObject> readLoggedFrame(llvm::StringRef Heading);

} // namespace amdgpulint
