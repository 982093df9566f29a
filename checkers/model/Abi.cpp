/// \file
/// Source: AMDGPUCallingConv.td of LLVM 10 to 22.
#include "checkers/model/Abi.h"

namespace amdgpulint {

CellSet abi::keptByConvention(llvm::StringRef MaskName) {
  CellSet Kept;
  auto Keep = [&](Cell First, Cell End) {
    for (Cell C : llvm::seq(First, End))
      Kept.set(C);
  };
  if (MaskName.ends_with("_noregs"))
    return Kept;
  if (MaskName.ends_with("_chainpreserve")) {
    Keep(cell::Vgpr + 8, cell::Agpr);
    return Kept;
  }
  if (MaskName.contains("_si_gfx")) {
    Keep(cell::Sgpr + 4, BasePointer + 1);
    Keep(cell::Sgpr + 64, cell::Vcc);
  } else {
    // From release 21 on, the callee may change every other eight from s40 up.
    Keep(ReturnAddress, cell::Vcc);
  }
  // Release 10 keeps every VGPR from v32 up, and 11 to 14 give their mask the same name.
  bool KeepsAllHigh = MaskName.ends_with("_highregs");
  for (Cell First = cell::Vgpr + 32; First < cell::Agpr; First += 8)
    if (KeepsAllHigh || (First - cell::Vgpr) % 16)
      Keep(First, First + 8);
  if (MaskName.contains("_gfx90a") || MaskName.contains("_agprs"))
    Keep(cell::Agpr + 32, cell::PhysicalEnd);
  return Kept;
}

} // namespace amdgpulint
