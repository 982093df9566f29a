/// \file
/// Scalar loads whose address comes from a lane. With no lane active, `v_readfirstlane` gives what
/// an earlier value left in lane 0, and only a buffer load checks its bounds.
#pragma once

#include "checkers/model/Function.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

/// Each `v_readfirstlane` of a value computed under the same mask, with the scalar load in its
/// block whose address it goes into.
llvm::DenseMap<InstrId, InstrId> findAddressesFromLanes(const Function &F);

/// The instruction that switches off the helper lanes for \p I, if it is in an arm of a divergent
/// branch. Only helper lanes may have taken that arm.
std::optional<InstrId> exactRegionInArm(const Function &F, const Instruction &I);

} // namespace amdgpulint
