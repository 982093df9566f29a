/// \file
/// Sources: "Kernel Descriptor" and "Initial Kernel Execution State" in AMDGPUUsage, and the
/// granules in LLVM's AMDGPUBaseInfo.cpp.
#include "checkers/model/KernelDescriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace amdgpulint {
namespace {

/// Their file of VGPRs is half as large again, and so is their granule.
constexpr llvm::StringRef LargeFileChips[] = {"gfx1100", "gfx1101", "gfx1151",
                                              "gfx1200", "gfx1201", "gfx12-generic"};

unsigned vgprUnitOf(const Target &Chip) {
  return Chip.has(feature::VgprBanks) ? 16 : Chip.isWave32() || Chip.Hazards & Gfx90aUp ? 8 : 4;
}

unsigned vgprGranuleOf(const Target &Chip) {
  if (llvm::is_contained(LargeFileChips, Chip.Cpu))
    return 3 * vgprUnitOf(Chip);
  bool IsDoubled =
      Chip.has(feature::Wave32) && !(Chip.Hazards & Gfx101x) && !Chip.has(feature::VgprBanks);
  return (IsDoubled ? 2 : 1) * vgprUnitOf(Chip);
}

} // namespace

CellSet KernelDescriptor::filledAtLaunch() const {
  return cellsBetween(cell::Sgpr, std::min(UserSgprs, FilledUserSgprs)) |
         cellsBetween(UserSgprs, UserSgprs + SystemSgprs) |
         cellsBetween(cell::Vgpr, cell::Vgpr + WorkItemIdVgprs);
}

LaunchFacts::LaunchFacts(const Target &Chip)
    : VgprUnit(vgprUnitOf(Chip)), VgprGranule(vgprGranuleOf(Chip)),
      SgprGranule(Chip.has(feature::Wave32)      ? 0
                  : Chip.Hazards & (Gfx6 | Gfx7) ? 8
                                                 : 16),
      MostUserSgprs(Chip.has(feature::VgprBanks) ? 32 : 16),
      HasAgprs(Chip.Hazards & (Gfx908 | Gfx90aUp)), HasUnifiedFile(Chip.Hazards & Gfx90aUp),
      SetsFlatScratch(Chip.Hazards & Gfx942Up || Chip.has(feature::ParameterLoads) ||
                      Chip.has(feature::VgprBanks)),
      PacksWorkItemIds(HasUnifiedFile || SetsFlatScratch), HasIdsInTtmps(Chip.Hazards & Gfx12),
      HasXnackMask(!(Chip.Hazards & (Gfx6 | Gfx7))) {}

unsigned LaunchFacts::specialSgprs(bool Vcc, bool XnackMask, bool FlatScratch) const {
  // Each has a fixed place, counted from the top, whether or not those above it are used.
  if (SgprGranule && (FlatScratch || SetsFlatScratch))
    return HasXnackMask ? 6 : 4;
  return SgprGranule && XnackMask && HasXnackMask ? 4 : Vcc ? 2 : 0;
}

} // namespace amdgpulint
