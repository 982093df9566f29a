/// \file
/// Before LLVM 13, and with the new pass manager, a banner does not give a pass's argument name.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace amdgpulint {

/// llc's name for the pass with that title or class name, or \p Title itself if we know none.
llvm::StringRef passTitled(llvm::StringRef Title);

} // namespace amdgpulint
