/// \file
/// Finds out which of an input's fixes really cure it, by checking the edited text again.
///
/// A set of fixes is verified if the result can be wholly checked as the input was, has lost their
/// findings, and has no new one under any rule. Assembly must also come to no harm (see Harm.h).
/// One cure may call for another, as a moved load does for a wait, so new findings are first given
/// their own fixes. A set that fails is halved.
#pragma once

#include "driver/fix/EditedText.h"
#include "driver/run/Runner.h"

namespace amdgpulint {

/// A finding of one of an input's checks.
struct FindingRef {
  size_t CheckIndex;
  LocatedFinding *What;
};

inline bool hasEdits(const LocatedFinding &D) { return D.Cure && !D.Cure->Edits.empty(); }

/// The errors of \p In.
std::vector<FindingRef> errorsOf(Input &In);

/// Returns the text of \p In, which must be `HeldBytes`, with the verified fixes of \p Wanted.
/// Every other fix of theirs is given a `Refusal`.
EditedText repair(const Input &In, llvm::ArrayRef<FindingRef> Wanted, RunLimits Limits);

/// Checks \p Bytes as the contents of \p Path with each of \p Tasks.
Input checkText(const std::string &Path, llvm::StringRef Bytes, llvm::ArrayRef<Job> Tasks,
                JobRunner Run, RunLimits Limits);

/// Fails with the first thing that the first check of \p In did not check.
llvm::Error firstGap(const Input &In);

} // namespace amdgpulint
