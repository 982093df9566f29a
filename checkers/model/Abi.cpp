/// \file
/// Source: AMDGPUCallingConv.td of LLVM 10 to 22.
#include "checkers/model/Abi.h"

namespace amdgpulint {

namespace {

/// Every other eight, from \p First on.
CellSet stripes(Cell First, Cell End) {
  constexpr unsigned Stripe = 8;
  CellSet Striped;
  for (; First < End; First += 2 * Stripe)
    Striped |= cellsBetween(First, First + Stripe);
  return Striped;
}

/// A callee may change all that gfx1250 has beyond v255.
constexpr Cell SavedVgprsEnd = cell::Vgpr + 256;

const CellSet SavedVgprs = stripes(cell::Vgpr + 40, SavedVgprsEnd),
              SavedAgprs = cellsBetween(cell::Agpr + 32, cell::PhysicalEnd),
              SgprsOfShaders = cellsBetween(cell::Sgpr + 4, abi::ReturnAddress) |
                               cellsBetween(cell::Sgpr + 64, cell::Vcc);

} // namespace

CellSet abi::formerlySaved() { return stripes(cell::Sgpr + 40, cell::Sgpr + 96); }

CellSet abi::alwaysSaved(SavedSet Which, const Target &Chip) {
  static const CellSet Usual = cellsBetween(FramePointer, cell::Vcc) & ~formerlySaved();
  CellSet Saved = SavedVgprs | (Which == SavedSet::Shader ? SgprsOfShaders : Usual);
  return Saved.set(FramePointer) | (Chip.Hazards & Gfx90aUp ? SavedAgprs : CellSet());
}

CellSet abi::keptByConvention(llvm::StringRef MaskName) {
  if (MaskName.ends_with("_noregs"))
    return {};
  if (MaskName.ends_with("_chainpreserve"))
    return cellsBetween(cell::Vgpr + 8, cell::Agpr);
  CellSet Kept = MaskName.contains("_si_gfx")
                     ? SgprsOfShaders | cellsBetween(ReturnAddress, BasePointer + 1)
                     : cellsBetween(ReturnAddress, cell::Vcc);
  // Release 10 keeps every VGPR from v32 up, and 11 to 14 give their mask the same name.
  Kept |=
      MaskName.ends_with("_highregs") ? cellsBetween(cell::Vgpr + 32, SavedVgprsEnd) : SavedVgprs;
  if (MaskName.contains("_gfx90a") || MaskName.contains("_agprs"))
    Kept |= SavedAgprs;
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
    Known.Changes |= cellsBetween(cell::Vgpr, cell::PhysicalEnd) & ~SavedVgprs & ~SavedAgprs;
    // The convention of shaders keeps these, and the usual one does not.
    Known.MayChange |= cellsBetween(cell::Sgpr + 4, abi::ReturnAddress);
    return Known;
  }();
  return Effect;
}

} // namespace amdgpulint
