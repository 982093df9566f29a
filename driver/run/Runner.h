/// \file
/// Runs checks in parallel, each in a child process, so that a crash or a hang costs only that one.
#pragma once

#include "driver/run/Input.h"

namespace amdgpulint {

struct RunLimits {
  /// Children at once; 0 for one on each core.
  unsigned Jobs = 0;
  /// For each child; 0 for none.
  double TimeoutSeconds = 0;
  /// Findings leave the memory for a `Shelf`, where nothing can change them.
  bool Shelves = false;
};

/// What a child does with its job.
using JobRunner = llvm::function_ref<Outcome(const Job &, const Source &)>;

/// Fills in each check's result, which does not depend on `Limits.Jobs`. On a signal that asks the
/// program to end, it cleans up and then dies of that signal.
void runChecks(std::vector<Input> &Inputs, JobRunner Run, RunLimits Limits);

} // namespace amdgpulint
