#include "checkers/analysis/hazard/Hazards.h"

namespace amdgpulint::hazard {

ProfiledCode::ProfiledCode(const Function &F, HazardFilter IsWanted)
    : F(F), IsWanted(IsWanted), Profiles(F.Instructions.size()), InBlock(F.Blocks.size()) {
  unsigned NopsToForget = F.Chip.isWave32() ? 4 : 8;
  for (BlockId B : F.Order) {
    unsigned LdsNops = 0;
    for (InstrId I : F.Blocks[B].ids()) {
      // A binary's operands are shared and lie far apart, so waiting for them takes the most time.
      __builtin_prefetch(F[std::min(I + 8, F.Blocks[B].End - 1)].Operands.data());
      Profile &P = Profiles[I] = Profile::of(F[I], F);
      if (P.WaitStates)
        LdsNops = P.Is & LdsNop ? LdsNops + 1 : 0;
      if (LdsNops >= NopsToForget)
        P.Is |= ForgetsSgprs;
      InBlock[B] |= P.Is;
    }
    Present |= InBlock[B];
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
