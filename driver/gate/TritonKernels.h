/// \file
/// Treats the files that Triton's cache has for a kernel as one input.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

/// Triton has an LLVM of its own, whose IR ours may not read. A directory's `.llir` is then
/// skipped, if the assembly that Triton made of it has been checked.
void skipForeignTritonIr(std::vector<Input> &Inputs);

/// Leaves a fault to the first of a kernel's `.llir`, `.amdgcn` and `.hsaco` that shows it.
void dropTritonRepeats(Report &Verdict);

} // namespace amdgpulint
