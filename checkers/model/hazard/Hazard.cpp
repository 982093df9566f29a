#include "checkers/model/hazard/Hazard.h"

namespace amdgpulint::hazard {
namespace {

struct FamilyRow {
  unsigned First, Last;
  Chips Family;
  bool Replays;
};
/// The first match decides.
constexpr FamilyRow Families[] = {
    {0x600, 0x602, Gfx6, false},      {0x700, 0x705, Gfx7, false},
    {0x802, 0x805, Gfx8, false},      {0x801, 0x810, Gfx8, true},
    {0x908, 0x908, Gfx908, true},     {0x90a, 0x90a, Gfx90a, true},
    {0x900, 0x90c, Gfx900, true},     {0x940, 0x942, Gfx942, true},
    {0x950, 0x950, Gfx950, true},     {0x1010, 0x1013, Gfx101x, true},
    {0x1030, 0x1036, Gfx103x, false}, {0x1100, 0x1103, Gfx110x, false},
    {0x1150, 0x1153, Gfx115x, false}, {0x1200, 0x1201, Gfx120x, false},
};

FamilyRow rowOf(const Target &Chip) {
  unsigned Gfx = Chip.gfx();
  for (const FamilyRow &Row : Families)
    if (Gfx >= Row.First && Gfx <= Row.Last)
      return Row;
  return {};
}

/// Most implicit operands only keep a register alive for the compiler. These the hardware uses.
bool isImplied(const Instruction &I, const Operand &O) {
  if (!O.Reg.overlaps(Vcc))
    return O.Reg.overlaps(M0) || (O.IsDef && O.Reg.overlaps(Exec));
  // Some compares list VCC beside the register that they write in its place.
  if (O.IsDef && I.is(Role::Compare))
    return I.results().empty();
  return I.is(Unit::Valu) || I.Op->isBranch();
}

const Operand *sourceAt(const Instruction &I, size_t Index) {
  llvm::ArrayRef<Operand> Sources = I.sources();
  return Index < Sources.size() ? &Sources[Index] : nullptr;
}

const Operand *lastRegisterSource(const Instruction &I) {
  const Operand *Last = nullptr;
  for (const Operand &O : I.sources())
    Last = O.Reg.Count ? &O : Last;
  return Last;
}

const Operand *accumulatorOf(const Instruction &I) {
  if (I.Op->Stem.starts_with("V_MFMA_"))
    return sourceAt(I, 2);
  // The full form of a dot product has a modifier before each source; the others end with the sum.
  bool IsDot = I.Op->Stem.starts_with("V_DOT");
  if (IsDot && !I.Op->Stem.contains("C_"))
    return sourceAt(I, 5);
  if (IsDot || I.Op->Stem.starts_with("V_SMFMAC_"))
    return lastRegisterSource(I);
  // Modifiers stand between the sources of a WMMA, but A and B are always registers.
  unsigned Registers = 0;
  for (const Operand &O : I.sources())
    if (O.isRegister() && ++Registers == 3)
      return &O;
  return nullptr;
}

bool isLaneMask(const Instruction &I, const Operand &O) {
  bool ImpliesVcc =
      llvm::any_of(I.reads(), [](const Operand &R) { return R.IsImplicit && R.Reg.overlaps(Vcc); });
  return ImpliesVcc ? O.IsImplicit : &O == lastRegisterSource(I);
}

} // namespace

Chips familyOf(const Target &Chip) {
  Chips Family = rowOf(Chip).Family;
  // The generic target has the version number of gfx950, but not its longer distances.
  return Family == Gfx950 && Chip.Cpu == "gfx9-4-generic" ? Gfx942 : Family;
}

bool mayReplay(const Target &Chip) {
  return rowOf(Chip).Replays && Chip.Xnack != Target::Replay::Off;
}

bool passes(Port Via, const Instruction &I, const Operand &O) {
  bool Real = !O.IsImplicit || isImplied(I, O);
  bool Reads = Real && O.isRead(), Writes = Real && O.isWrite();
  switch (Via) {
  case Port::None:
    return false;
  case Port::Read:
    return Reads;
  case Port::ReadOrMask:
    return Reads || (O.isRead() && O.Reg.overlaps(Exec));
  case Port::Write:
    return Writes;
  case Port::NamedWrite:
    return Writes && !O.IsImplicit;
  case Port::ReadOrWrite:
    return Reads || Writes;
  case Port::DppSource:
    return Reads && &O != sourceAt(I, 0);
  case Port::LaneSelect:
    return Reads && &O == sourceAt(I, 1);
  case Port::LaneMask:
    return Reads && isLaneMask(I, O);
  case Port::WideData:
    return Reads && O.Reg.isPerLane() && O.Reg.Count > 2;
  case Port::Factor:
    return Reads && &O != accumulatorOf(I);
  case Port::Accumulator:
    return Reads && &O == accumulatorOf(I);
  }
  llvm_unreachable("every port is handled");
}

} // namespace amdgpulint::hazard
