/// \file
/// What each call does to the registers. MIR says so in the call's mask. Encoded code does not, and
/// a compiler that saw the callee keeps values in whatever it leaves alone, so there the callee's
/// own code decides if the file has it, and the calling convention if not.
#pragma once

#include "checkers/core/Context.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

class Calls {
public:
  enum class Fate : uint8_t { Kept, InDoubt, Changed };

  explicit Calls(Context &Ctx) : Ctx(Ctx), F(Ctx.function()) {}

  /// Leaves aside the results that \p Call names.
  Fate fateOf(const Instruction &Call, Cell C);

  /// The cells that its instructions write, and those that the masks of its calls do not keep.
  CellSet changedByCode();

  /// What a call of this function does, by its code and that of its own callees.
  CallEffect ofFunction();
  /// For a call without a mask.
  const CallEffect &effectOf(const Instruction &Call);

private:
  bool mayFollowOldConvention(Cell C);

  Context &Ctx;
  const Function &F;
  llvm::DenseMap<const Instruction *, const CallEffect *> Effects;
  std::optional<CellSet> Written;
};

} // namespace amdgpulint
