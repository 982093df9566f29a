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
  // A callee may change all that gfx1250 has beyond v255.
  for (Cell First = cell::Vgpr + 32; First < cell::Vgpr + 256; First += 8)
    if (KeepsAllHigh || (First - cell::Vgpr) % 16)
      Keep(First, First + 8);
  if (MaskName.contains("_gfx90a") || MaskName.contains("_agprs"))
    Keep(cell::Agpr + 32, cell::PhysicalEnd);
  return Kept;
}

const CallEffect &CallEffect::ofUntracedCallee() {
  static const CallEffect Effect{CellSet().set(cell::M0).set(cell::Scc),
                                 CellSet().set(cell::Vcc).set(cell::Vcc + 1)};
  return Effect;
}

const CallEffect &CallEffect::ofForeignCallee() {
  static const CallEffect Effect = [] {
    CallEffect Known = ofUntracedCallee();
    Known.Changes |= ~abi::keptByConvention("csr_amdgpu_gfx90ainsts") >> cell::Vgpr << cell::Vgpr;
    // The convention of shaders keeps these, and the usual one does not.
    for (Cell C : llvm::seq(cell::Sgpr + 4, abi::ReturnAddress))
      Known.MayChange.set(C);
    return Known;
  }();
  return Effect;
}

} // namespace amdgpulint
