/// \file
/// Takes llc's arguments from the `RUN:` lines of a lit test. Nothing in them is executed.
#pragma once

#include "driver/compile/LlcArguments.h"

namespace amdgpulint {

struct LlcRun {
  /// Where its `RUN:` line starts.
  unsigned Line = 0;
  /// Vetted, and without the input.
  LlcArguments Arguments;
  /// Empty if it is to be checked.
  std::string SkippedBecause;
};

struct RunLines {
  bool Present = false;
  /// Each llc command, but for those whose arguments an earlier one had.
  std::vector<LlcRun> Runs;
};

RunLines parseRunLines(llvm::StringRef Text);

} // namespace amdgpulint
