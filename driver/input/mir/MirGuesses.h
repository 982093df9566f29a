/// \file
/// What a MIR file does not state, judged from its code.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

/// A pass counts as done only if the code shows its work, since unfinished code is not wrong.
Progress progressShownBy(const Function &F);

/// For a compile: of the passes that it \p Skipped by starting late, the code has to tell.
void setProgress(Function &F, Progress Run, Progress Skipped);

/// For a file that is checked as it stands. A pass that may have run is taken as done, in doubt.
class StageGuesser {
public:
  explicit StageGuesser(llvm::StringRef File);
  void setProgress(Function &F) const;

private:
  bool IsByHand;
};

/// 32 or 64, if the way that the code writes `exec` or reads `vcc` tells.
std::optional<unsigned> waveSizeShownBy(const Function &F);

} // namespace amdgpulint
