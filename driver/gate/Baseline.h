/// \file
/// The findings that a project knows of, so that a gate fails only on new ones.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

/// Stands for exactly one finding, or for one thing that cannot be checked.
struct BaselineEntry {
  /// Once it is loaded, a path that holds from the current directory; `-` for standard input.
  std::string File;
  std::string Rule, Function, Fingerprint;
  /// The instruction as it was. Among findings of one shape, it tells which is the new one.
  std::string Code;
  /// Why it cannot be checked; empty for a finding.
  std::string Unchecked;
  /// The `Check::Identity` that it was made under. An entry of version 1 does not tell, and stays
  /// as it is until a run matches it.
  std::optional<std::string> Run;
  /// Its function's chip, where no `RUN:` line settles that; else empty.
  std::string Cpu;
};
using Baseline = std::vector<BaselineEntry>;

llvm::Expected<Baseline> parseBaseline(llvm::StringRef Text);
llvm::Expected<Baseline> loadBaselines(llvm::ArrayRef<std::string> Paths);

/// Waives one finding for each entry, and gives a notice for each entry that is stale. Returns the
/// entries that this run cannot judge, as it did not check their function with their rule, under
/// their `RUN:` line.
Baseline applyBaseline(const Baseline &Known, Report &Verdict, bool ReportMissingFiles);

/// Writes \p Kept, and all that the baseline waives or accepts in \p Verdict.
llvm::Error writeBaseline(const std::string &Path, const Report &Verdict, Baseline Kept);

/// Whether \p Bytes are a baseline, be it one that a merge has damaged.
bool isBaseline(llvm::StringRef Bytes);

} // namespace amdgpulint
