/// \file
/// Keeps the smallest input so far as a lit test, whole at every moment.
#pragma once

#include "driver/input/Source.h"
#include "driver/support/Job.h"

namespace amdgpulint {

/// Replaces \p Path by \p Code under a `RUN:` line for \p Task.
llvm::Error startLitTest(const std::string &Path, const Job &Task, const Source &Code);

/// The same, unless \p Path is as small already.
llvm::Error keepIfSmaller(const std::string &Path, const Job &Task, const Source &Code);

} // namespace amdgpulint
