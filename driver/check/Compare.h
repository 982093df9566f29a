/// \file
/// `compare BEFORE AFTER`: what passes that ran elsewhere did to a file.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/input/Source.h"

namespace amdgpulint {

/// Reports the faults that \p After has and `Job::ComparedWith` has not.
llvm::Error compareFiles(const Source &After, Inspector &Rules);

} // namespace amdgpulint
