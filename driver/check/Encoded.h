/// \file
/// Checks code that has been through the whole compiler: assembly, listings and binaries.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/input/Source.h"

namespace amdgpulint {

llvm::Error checkEncoded(const Source &Input, Inspector &Rules);

} // namespace amdgpulint
