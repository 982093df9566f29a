/// \file
/// The values that whole-wave code destroys in lanes that control flow has parked.
///
/// A whole-wave write reaches a lane that is not awake. It is a clobber if the lane later uses that
/// register as its own, or gives it back to a caller, and the write does not put back what the lane
/// held when it was parked. A save and its restore are therefore no clobber.
#pragma once

#include "checkers/analysis/lanes/LaneUses.h"

namespace amdgpulint {

struct Clobber {
  InstrId Write;
  Cell Holder;
  /// The write of `exec` that parked the lane; empty if the caller did.
  std::optional<InstrId> Parking;
  /// What computed the value that is destroyed.
  std::optional<InstrId> Origin;
  LaneUse Use;
};

class Clobbers {
public:
  explicit Clobbers(Context &Ctx);

  /// At most one for each write, in layout order.
  llvm::ArrayRef<Clobber> all() const { return Found; }
  /// Why the answer is incomplete, if it is.
  const std::optional<std::string> &gap() const { return Gap; }

private:
  std::vector<Clobber> Found;
  std::optional<std::string> Gap;
};

} // namespace amdgpulint
