/// \file
/// Holds the atomics, fences and volatile accesses of the input IR to the final code.
///
/// Passes split, merge and expand accesses, so they are not paired. An ordering is lost if no
/// access of the function can be the one that carries it.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct LostOrdering {
  /// In the input.
  InstrId At;
  /// The bits or the instruction that it needs, as assembly spells them.
  std::string Lack;
};

/// Leaves out an ordering that a memory operand of \p Final still states, which can be judged
/// there.
std::vector<LostOrdering> findLostOrderings(Context &Input, const Function &Final);

/// Whether an access of the IR goes through a pointer into a buffer.
inline bool isFatPointer(const Instruction &I) {
  return I.accesses(AddressSpace::BufferPointer) || I.accesses(AddressSpace::StridedBufferPointer);
}

} // namespace amdgpulint
