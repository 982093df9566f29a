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
  /// As `Job::Seds`.
  std::vector<std::vector<std::string>> Seds;
  /// From `identityOfRun`; empty if the command could not be read.
  std::string Identity;
  /// Empty if it is to be checked.
  std::string SkippedBecause;
};

struct RunLines {
  bool Present = false;
  /// Each llc command, but for those whose arguments an earlier one had.
  std::vector<LlcRun> Runs;
};

/// \p HasAssertions tells of the llc, and is asked only if the test depends on that.
RunLines parseRunLines(llvm::StringRef Text, llvm::function_ref<bool()> HasAssertions);

/// For arguments from a file, which the user may never have read. Leaves out the options that only
/// print, verify or write files, and fails for those that load code or read further files.
/// \p Words may have `-` where the input stood.
llvm::Expected<LlcArguments> vetArguments(llvm::ArrayRef<std::string> Words);

} // namespace amdgpulint
