/// \file
/// Follows the return address from `s[30:31]` at entry to each return and tail call.
///
/// Lattice: the homes (registers, single lanes, stack dwords) that hold its low half, its high
/// half, or something that may be either. Meet: a home that lacks it on one path lacks it.
/// Transfer: moves carry it, and any other write destroys it, as does a call whose mask gives the
/// register up.
///
/// Precision: once it has been stored, any load may bring it back, except from a slot where it is
/// known to have been overwritten. A call with no mask keeps every register but its own result.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

constexpr Register ReturnAddressAtEntry{cell::Sgpr + 30, 2, Bank::Scalar};

class ReturnAddressFlow {
public:
  explicit ReturnAddressFlow(Context &Code);

  struct BadExit {
    InstrId At;
    /// Where the return address has to be.
    Register Through;
    /// The last instruction to destroy a copy of it.
    std::optional<InstrId> Loss;
  };
  llvm::ArrayRef<BadExit> badExits() const { return BadExits; }

private:
  std::vector<BadExit> BadExits;
};

} // namespace amdgpulint
