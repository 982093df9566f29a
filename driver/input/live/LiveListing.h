/// \file
/// The text of a function that was read live. It is made only when a finding needs it.
#pragma once

#include "driver/input/Snapshot.h"

namespace llvm {
class DILocation;
} // namespace llvm

namespace amdgpulint {

class LiveListing final : public Listing {
public:
  Step locate(const Function &F, Place At, Outcome &Into) const override;

  /// Gives the same function as read from its MIR text, which has the same instruction ids.
  std::function<std::optional<Snapshot>(const Function &)> Print;
  /// By instruction id.
  std::vector<const llvm::DILocation *> Locations;

private:
  mutable std::optional<std::optional<Snapshot>> Twin;
};

} // namespace amdgpulint
