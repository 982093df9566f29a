/// \file
/// Source: AMDGPUCallingConv.td of LLVM 10 to 22.
#include "checkers/model/SavedRegisters.h"

namespace amdgpulint {
namespace {

constexpr unsigned Stripe = 8;

/// Every other eight, from \p First on.
CellSet stripes(Cell First, Cell End) {
  CellSet Striped;
  for (; First < End; First += 2 * Stripe)
    Striped |= cellsBetween(First, First + Stripe);
  return Striped;
}

} // namespace

CellSet abi::formerlySaved() { return stripes(cell::Sgpr + 40, cell::Sgpr + 96); }

CellSet abi::alwaysSaved(SavedSet Which, const Target &Chip) {
  static const CellSet Vgprs = stripes(cell::Vgpr + 40, cell::Vgpr + 256),
                       Agprs = cellsBetween(cell::Agpr + 32, cell::PhysicalEnd),
                       Usual = cellsBetween(FramePointer, cell::Vcc) & ~formerlySaved(),
                       Shader = cellsBetween(cell::Sgpr + 4, ReturnAddress).set(FramePointer) |
                                cellsBetween(cell::Sgpr + 64, cell::Vcc);
  return Vgprs | (Which == SavedSet::Shader ? Shader : Usual) |
         (Chip.Hazards & Gfx90aUp ? Agprs : CellSet());
}

} // namespace amdgpulint
