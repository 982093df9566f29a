/// \file
/// Sorts the writes of `exec` into those that steer control flow and those that switch lanes on for
/// a moment.
///
/// A *window* switches lanes on regardless of control flow, to spill or to compute across the
/// wave, and then puts the old mask back. LLVM opens and closes one within a block, so a window is
/// recognised by its shape alone.
#pragma once

#include "checkers/core/Context.h"

#include "llvm/ADT/BitVector.h"

namespace amdgpulint {

class ExecWrites {
public:
  explicit ExecWrites(Context &Ctx);

  bool changesExec(InstrId I) const { return Writes[I]; }
  /// Just past the first write from \p Begin on, or \p End if none comes before that.
  InstrId endOfRun(InstrId Begin, InstrId End) const {
    int Write = Writes.find_first_in(Begin, End);
    return Write < 0 ? End : Write + 1;
  }
  /// Whether \p I runs under a window's mask: after its opening, up to and including its close.
  bool isInWindow(InstrId I) const { return Inside[I]; }
  /// A write that parks or wakes lanes for control flow.
  bool steers(InstrId I) const { return Writes[I] && !Inside[I] && !Inside[I + 1]; }
  /// Whether some way to \p I passes such a write.
  bool followsSteering(const Function &F, InstrId I) const;

private:
  void findWindows(const Function &F, const Block &B);

  llvm::BitVector Writes, Inside;
};

} // namespace amdgpulint
