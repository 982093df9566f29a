/// \file
/// The cross-lane operations of a function in SSA form, and what each one's result depends on,
/// given how it is used.
#pragma once

#include "checkers/core/Context.h"
#include "checkers/model/CrossLane.h"

namespace amdgpulint {

class LaneDependence {
public:
  struct Operation {
    InstrId Id;
    CrossLane Is;
  };

  explicit LaneDependence(Context &Ctx);

  /// Leaves out those that never run or have no user, and compares whose mask is only read lane by
  /// lane.
  llvm::ArrayRef<Operation> operations() const { return Operations; }

private:
  std::vector<Operation> Operations;
};

} // namespace amdgpulint
