/// \file
/// What a lane that has left a divergent loop finds in the loop's scalar registers, once the other
/// lanes have made more trips. The code is MIR in SSA form.
///
/// Two things are known of a value: whether it is the same in every trip, and what a later trip
/// makes of the bit of a lane that is off. That bit is 0 in `exec` and in the result of a compare,
/// follows the truth tables through scalar logic, and is kept by a phi at the header if it comes
/// back to that phi unchanged. The analysis starts optimistic, and two different answers meet in
/// `Any`. A register that is written more than once is assumed to do no harm.
#pragma once

#include "checkers/analysis/ssa/Divergence.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

class LoopScalars {
public:
  enum class Bit : uint8_t { Zero, One, Kept, Any };

  struct Fate {
    bool IsInvariant;
    Bit OfLaneThatLeft;

    bool operator==(const Fate &) const = default;
    bool isLost() const { return !IsInvariant && OfLaneThatLeft != Bit::Kept; }
  };

  LoopScalars(Context &Ctx, BlockId Header);

  /// \p Definition is in the loop.
  Fate fateOf(const Instruction &Definition) const { return Fates.at(&Definition); }

private:
  bool sweep();
  Fate transfer(const Instruction &I, bool IsSccInvariant) const;
  Fate transferPhi(const Instruction &Phi) const;
  /// Empty for what comes round a back edge in the first sweep, or is undefined.
  std::optional<Fate> fateOf(const Operand &Source) const;

  const Function &F;
  const Values &Uses;
  const Loops &Nest;
  const Divergence &Parts;
  BlockId Header;
  llvm::DenseMap<const Instruction *, Fate> Fates;
};

} // namespace amdgpulint
