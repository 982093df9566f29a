#include "driver/input/live/LiveListing.h"

#include "driver/input/ir/IrListing.h"

namespace amdgpulint {

Step LiveListing::locate(const Function &F, Place At, Outcome &Into) const {
  if (!Twin)
    Twin = Print(F);
  Step Located;
  if (const std::optional<Snapshot> &Printed = *Twin)
    Located = Printed->Text->locate(Printed->function(), At, Into);
  else
    Located.Code = {.File = F.Name, .LineText = F[At.Instr].Op->Name.str()};
  Located.Source = sourceOf(Locations[At.Instr]);
  return Located;
}

} // namespace amdgpulint
