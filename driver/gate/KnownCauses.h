/// \file
/// The bugs and the gaps that a project file waives by their cause, wherever they show.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

/// An empty field matches anything.
struct KnownCause {
  /// `RULE` or `RULE/KIND`.
  std::string Rule;
  /// `none` stands for findings without blame.
  std::string Pass;
  /// Chips, and families of them.
  std::vector<std::string> Chips;
  /// A part of the reason why something is not checked.
  std::string Reason;
  /// A link.
  std::string Bug;
};

struct KnownCauses {
  std::vector<KnownCause> Bugs, Gaps;
  /// The project file.
  std::string File;
};

/// Fails for an entry that lacks what it needs, or could never match.
llvm::Error checkKnownCauses(const KnownCauses &Known);

/// Waives and accepts what each input's project knows of. An entry that matches nothing is stale if
/// its project lies within one of \p WholeDirectories, and its rule was run.
void applyKnownCauses(Report &Verdict, llvm::ArrayRef<std::string> WholeDirectories);

} // namespace amdgpulint
