/// \file
/// Treats the files that Triton's cache has for a kernel as one input.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

/// The same for all files of a kernel.
llvm::StringRef withoutTritonExtension(llvm::StringRef Path);

/// Triton has an LLVM of its own, whose IR ours may not read. A directory's `.llir` is then
/// skipped, if the assembly that Triton made of it has been checked.
void skipForeignTritonIr(std::vector<Input> &Inputs);

/// Leaves a fault to the first of a kernel's `.llir`, `.amdgcn` and `.hsaco` that shows it. One
/// that the reference waives does not count, since the other two are what runs.
void dropTritonRepeats(Report &Verdict);

} // namespace amdgpulint
