#include "driver/input/live/LiveListing.h"

#include "driver/input/ir/IrReader.h"
#include "driver/input/mc/InlineAssembly.h"

namespace amdgpulint {

Step LiveListing::locate(const Function &F, Place At, Outcome &Into) const {
  if (!Twin && Twin.emplace(Print(F)))
    for (InstrId Id : (*Twin)->function().ids())
      if (!(*Twin)->function()[Id].IsFromInlineAsm)
        TwinIds.push_back(Id);
  At = placeInStatement(F, At);
  Step Located;
  if (const std::optional<Snapshot> &Printed = *Twin)
    Located = Printed->Text->locate(Printed->function(),
                                    {TwinIds[F[At.Instr].Origin], At.OperandIndex}, Into);
  else
    Located.Code = {.File = F.Name, .LineText = F[At.Instr].Op->Name.str()};
  Located.Source = sourceOf(Locations[F[At.Instr].Origin]);
  return Located;
}

} // namespace amdgpulint
