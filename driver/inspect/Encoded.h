/// \file
/// Checks code that has been through the whole compiler: assembly, listings and binaries.
#pragma once

#include "driver/input/Source.h"
#include "driver/inspect/Inspector.h"

namespace amdgpulint {

llvm::Error checkEncoded(const Source &Input, Inspector &Rules);

} // namespace amdgpulint
