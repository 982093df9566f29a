/// \file
/// What a MIR file does not state, judged from its code.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

/// A pass counts as done only if the code shows its work, since unfinished code is not wrong.
Progress progressShownBy(const Function &F);

/// For a compile: of the passes that it \p Skipped by starting late, the code has to tell.
void setProgress(Function &F, Progress Run, Progress Skipped);

/// Whether a MIR file is neither llc's output nor, by its `RUN:` lines, the input of some passes.
bool isWrittenByHand(llvm::StringRef File);

/// Whether a MIR file stops in its last function, ahead of the first block.
bool endsBeforeBody(llvm::StringRef File);

/// For code that is checked as it stands. A pass that may have run is taken as done, in doubt.
void guessProgress(Function &F, bool IsByHand);

/// For a function whose IR is not at hand. Nothing if it neither returns nor ends.
std::optional<Convention> conventionShownBy(const Function &F);

/// 32 or 64, if the code names a lane mask.
std::optional<unsigned> waveSizeShownBy(const Function &F);

} // namespace amdgpulint
