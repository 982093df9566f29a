/// \file
/// `reduce`: shrinks an input with llvm-reduce for as long as one rule fires on it.
#pragma once

#include "driver/gate/Options.h"

namespace amdgpulint {

/// Returns the exit status.
llvm::Expected<int> reduce(const Options &Opts);

/// The hidden command that llvm-reduce runs on each candidate, whose path it puts last. It returns
/// 0 if the rule still fires, and keeps the candidate in `Opts.Output` if it is the smallest yet.
inline constexpr const char *CandidateCommand = "judge-candidate";
/// Its flag for a finding that was only a warning to begin with.
inline constexpr const char *WarningFlag = "--warning-will-do";
llvm::Expected<int> judgeCandidate(const Options &Opts, bool WarningWillDo);

} // namespace amdgpulint
