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

  /// Gives the same function as read from its MIR text.
  std::function<std::optional<Snapshot>(const Function &)> Print;
  /// By an instruction's `Origin`.
  std::vector<const llvm::DILocation *> Locations;

private:
  mutable std::optional<std::optional<Snapshot>> Twin;
  /// By `Origin`. The twin may lack the module's macros, and with them its inline assembly.
  mutable std::vector<InstrId> TwinIds;
};

} // namespace amdgpulint
