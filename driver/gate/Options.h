/// \file
/// What the command line asks for.
#pragma once

#include "driver/run/Input.h"

namespace amdgpulint {

/// `--shard K/N`.
struct Shard {
  /// From 1.
  unsigned Number = 1, Count = 1;
};

struct Options {
  std::vector<std::string> Paths;
  /// What to `explain` or `generate`.
  std::string Topic;
  /// What every job starts from.
  Job Common;
  std::vector<std::string> Select, Ignore;
  /// `--cc`; empty for the build's compiler, or one on PATH.
  std::string Cc;
  /// `-p`.
  std::string BuildDirectory;
  bool RunLines = true;
  /// Empty for the one nearest to each input.
  std::string ProjectFile;

  std::vector<std::string> Baselines;
  std::string WriteBaseline;
  bool AcceptUnchecked = false, FailOnStale = false;
  std::string ReferenceLlc;

  bool Fix = false, Diff = false;
  /// Where `--emit` writes; empty if it was not given.
  std::string Emit;

  std::string Format = "text", Output = "-", Color = "auto";
  bool All = false, Verbose = false;

  Shard Share;
  /// 0 for one on each core.
  unsigned Jobs = 0;
  /// For each job; 0 for none.
  double TimeoutSeconds = 600;
  /// For all of `reduce`; 0 for none.
  double TimeLimitSeconds = 280;
};

/// Finds the inputs, each with the checks to run on it.
llvm::Expected<std::vector<Input>> planChecks(const Options &Opts);

} // namespace amdgpulint
