/// \file
/// Runs llvm-reduce, with this program as its test.
#pragma once

#include "driver/input/Source.h"
#include "driver/support/Job.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

struct Goal {
  /// A test for an error must still give an error, not just a warning.
  Level Severity;
  /// Where the smallest input so far is kept.
  std::string BestPath;
};

/// The options of the command line that decide what the job's rule finds.
std::vector<std::string> flagsOf(const Job &Task);

/// Moves the target into the job's llc arguments, as reducing strips it from the file. Fails for
/// a kind of input that llvm-reduce cannot read.
llvm::Error pinArguments(Job &Task, const Source &Code);

/// llvm-reduce keeps bitcode as bitcode, and a test has to be text.
llvm::Expected<Source> asText(const Job &Task, const Source &Code);

/// For a child process. It ends when llvm-reduce does, with any failure in `NotChecked`.
Outcome runReducer(const Job &Task, const Source &Code, const Goal &Wanted, unsigned Jobs);

/// What the job's llc says that it is.
std::string compilerVersion(const Job &Task);

} // namespace amdgpulint
