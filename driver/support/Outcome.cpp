#include "driver/support/Outcome.h"

namespace amdgpulint {

void Outcome::add(Outcome Part) {
  llvm::move(Part.Findings, std::back_inserter(Findings));
  llvm::move(Part.NotChecked, std::back_inserter(NotChecked));
  llvm::move(Part.NotCompared, std::back_inserter(NotCompared));
  HasUnreadSettings |= Part.HasUnreadSettings;
  Compared += Part.Compared;
  Listings.merge(Part.Listings);
  RulesApplied.merge(Part.RulesApplied);
  Cpus.merge(Part.Cpus);
  IsOffTarget |= Part.IsOffTarget;
  UnseenDescriptors += Part.UnseenDescriptors;
  Functions += Part.Functions;
  Instructions += Part.Instructions;
}

} // namespace amdgpulint
