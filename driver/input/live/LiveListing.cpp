#include "driver/input/live/LiveListing.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

namespace amdgpulint {
namespace {

std::optional<Region> sourceOf(const llvm::DILocation *Location) {
  if (!Location || !Location->getLine() || Location->getFilename().empty())
    return std::nullopt;
  llvm::SmallString<128> Path(Location->getFilename());
  llvm::sys::path::make_absolute(Location->getDirectory(), Path);
  llvm::sys::path::remove_dots(Path);
  return Region{Path.str().str(), Location->getLine(), Location->getColumn()};
}

} // namespace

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
