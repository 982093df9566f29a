#include "checkers/analysis/hazard/Hazards.h"

namespace amdgpulint::hazard {

ProfiledCode::ProfiledCode(const Function &F, HazardFilter IsWanted)
    : F(F), IsWanted(IsWanted), Profiles(F.Instructions.size()) {
  unsigned NopsToForget = F.Chip.isWave32() ? 4 : 8;
  for (BlockId B : F.Order) {
    unsigned LdsNops = 0;
    for (InstrId I : F.Blocks[B].ids()) {
      Profile &P = Profiles[I] = Profile::of(F[I], F);
      if (P.WaitStates)
        LdsNops = P.Is & LdsNop ? LdsNops + 1 : 0;
      if (LdsNops >= NopsToForget)
        P.Is |= ForgetsSgprs;
      Present |= P.Is;
    }
  }
}

std::vector<const Hazard *> allHazards() {
  std::vector<const Hazard *> All;
  for (llvm::ArrayRef<Window> Table : allWindows())
    for (const Window &Row : Table)
      All.push_back(&Row.About);
  for (llvm::ArrayRef<Latch> Table : allLatches())
    for (const Latch &Row : Table)
      All.push_back(&Row.About);
  llvm::append_range(All, sequenceHazards());
  return All;
}

} // namespace amdgpulint::hazard
