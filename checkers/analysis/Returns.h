/// \file
/// Whether a function gives back what it got from its caller: the return address, and the
/// registers that it has to keep. `LaneReturns` asks the same lane by lane.
#pragma once

#include "checkers/analysis/Origins.h"

#include <map>
#include <set>

namespace amdgpulint {

/// Whether the prologue and epilogue are made. A real return instruction shows that they are.
bool hasFinishedFrame(const Function &F);

/// Whether the caller gets its registers back at \p I: a return, or a tail call that will return.
bool returnsToCaller(const Function &F, const Instruction &I);

class Returns {
public:
  explicit Returns(Context &Ctx);

  /// The instructions that are reached and for which `returnsToCaller` holds.
  llvm::ArrayRef<const Instruction *> exits() const { return Exits; }

  struct Verdict {
    /// What the register holds in its place on some path.
    std::optional<ValueOrigin> Wrong;
    /// On some path it comes from a place that the value may have gone to unseen.
    bool IsUntraced = false;
  };

  /// Whether \p Through holds, just before \p Exit, what \p AtEntry held at entry.
  Verdict judge(const Instruction &Exit, Register Through, Register AtEntry);

  /// The last instruction to destroy a copy of \p AtEntry, on the way from \p Wrong to \p Exit.
  std::optional<InstrId> lossBefore(const Instruction &Exit, Register AtEntry, ValueOrigin Wrong);

  /// Encoded code does not show that a callee never returns: its call seems to fall through into
  /// the code that other paths branch to. Nothing is restored for such a call.
  bool mayEndInCall(InstrId At) const;

private:
  struct Copies {
    std::set<Home> Homes;
    /// It is stored, or written to a lane, at a place that is not known.
    bool Escapes = false;
  };

  bool holds(const Instruction &I, Home H, Register AtEntry);
  const Copies &copiesOf(Register AtEntry);
  bool mayBringBack(ValueOrigin From, Register AtEntry);

  Context &Ctx;
  const Function &F;
  llvm::SmallVector<const Instruction *> Exits;
  /// By the first cell of the register.
  std::map<Cell, Copies> Known;
};

} // namespace amdgpulint
