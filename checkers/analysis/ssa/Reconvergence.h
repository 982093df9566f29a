/// \file
/// Where the lanes that part at a branch meet again: its immediate post-dominator. A way that never
/// returns, such as one to a trap, holds nobody up.
#pragma once

#include "checkers/analysis/Loops.h"

namespace amdgpulint {

class Reconvergence {
public:
  explicit Reconvergence(Context &Ctx);

  /// `NoBlock` if they meet only at the end of the function.
  BlockId after(BlockId B) const { return PostDominators[B]; }

private:
  std::vector<BlockId> PostDominators;
};

} // namespace amdgpulint
