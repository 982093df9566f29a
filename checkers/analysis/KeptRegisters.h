/// \file
/// Which registers a callable function owes its caller, and what becomes of them. Conventions and
/// releases differ, and most inputs name neither, so the code itself has to show what it follows.
#pragma once

#include "checkers/analysis/Returns.h"

namespace amdgpulint {

class KeptRegisters {
public:
  explicit KeptRegisters(Context &Ctx);

  struct Loss {
    const Instruction *Exit;
    /// What the register holds there on some path.
    ValueOrigin Wrong;
  };

  /// By the function itself, or by a callee whose mask does not keep them.
  CellSet Written;
  /// Of the registers that it writes and owes, those that come back,
  CellSet Restored;
  /// those that may, through a place that cannot be followed,
  CellSet Untraced;
  /// and those that do not.
  std::map<Cell, Loss> Losses;

private:
  CellSet owed();
  bool isMostlySaved(const CellSet &Set) const;
  bool calleeLoses(const Instruction &Call, Cell C) const;
  /// Returns those of \p Asked that are lost.
  CellSet judge(const CellSet &Asked);
  void judge(const Instruction &Exit, Register R);

  Context &Ctx;
  const Function &F;
  /// Those that its first block copies away before it writes them.
  CellSet Saved;
  CellSet Judged, Lost;
};

} // namespace amdgpulint
