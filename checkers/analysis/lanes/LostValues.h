/// \file
/// The values that lanes lose because vector code runs ahead of an exec restore.
///
/// Take a lane that a skip parks and its restore wakes. The compiler, which sees one thread,
/// expects it to have executed the whole stretch; it has executed none of the masked writes. A
/// cell is lost if those two views differ on some way to the skip, and the lane goes on to use it.
#pragma once

#include "checkers/analysis/lanes/LaneUses.h"
#include "checkers/analysis/lanes/Skips.h"

namespace amdgpulint {

struct LostValue {
  Cell Holder;
  InstrId Write;
  std::optional<InstrId> Origin;
  LaneUse Use;
};

class LostValues {
public:
  explicit LostValues(Context &Ctx);

  struct AtSkip {
    Skip Where;
    std::vector<LostValue> Lost;
  };
  /// Every skip with a masked write, harmless ones too.
  llvm::ArrayRef<AtSkip> skips() const { return Skips; }
  /// Why the answer is incomplete, if it is.
  const std::optional<std::string> &gap() const { return Gap; }

private:
  std::vector<AtSkip> Skips;
  std::optional<std::string> Gap;
};

} // namespace amdgpulint
