#include "checkers/model/hazard/Hazard.h"

namespace amdgpulint::hazard {
namespace {

const Operand *lastRegisterSource(const Instruction &I) {
  const Operand *Last = nullptr;
  for (const Operand &O : I.sources())
    Last = O.Reg.Count ? &O : Last;
  return Last;
}

/// The old value of the destination, or a modifier, stands before it.
const Operand *permutedSource(const Instruction &I) {
  for (const Operand &O : I.sources())
    if (O.isRegister() && &O != I.source(0))
      return &O;
  return nullptr;
}

const Operand *accumulatorOf(const Instruction &I) {
  if (I.Op->Stem.starts_with("V_MFMA_"))
    return I.source(2);
  // The full form of a dot product has a modifier before each source; the others end with the sum.
  bool IsDot = I.Op->Stem.starts_with("V_DOT");
  if (IsDot && !I.Op->Stem.contains("C_"))
    return I.source(5);
  if (IsDot || I.Op->Stem.starts_with("V_SMFMAC_"))
    return lastRegisterSource(I);
  // Modifiers stand between the sources of a WMMA, but A and B are always registers. Where C
  // is a constant, the third register is a scale.
  unsigned Registers = 0;
  for (const Operand &O : I.sources())
    if (O.isRegister() && ++Registers == 3)
      return O.Reg.Count > 2 || O.Reg.Count == I.Operands.front().Reg.Count ? &O : nullptr;
  return nullptr;
}

bool isLaneMask(const Instruction &I, const Operand &O) {
  bool ImpliesVcc =
      llvm::any_of(I.reads(), [](const Operand &R) { return R.IsImplicit && R.Reg.overlaps(Vcc); });
  return ImpliesVcc ? O.IsImplicit : &O == lastRegisterSource(I);
}

} // namespace

bool passes(Port Via, const Instruction &I, const Operand &O, const Target &Chip) {
  bool Real = accessOf(I, O, Chip, Touch::Direct).Count;
  bool Reads = Real && !O.IsDef, Writes = Real && O.IsDef;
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
    return Reads && &O == permutedSource(I);
  case Port::LaneSelect:
    return Reads && &O == I.source(1);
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
