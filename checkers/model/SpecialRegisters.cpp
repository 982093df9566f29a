#include "checkers/model/SpecialRegisters.h"

namespace amdgpulint {
namespace {

struct Facts {
  bool MakesCarry = false, ComparesToScc = false;
  /// A pseudo whose expansion overwrites SCC, whatever its operands say.
  bool ScrapsScc = false;
  bool ScrapsM0 = false;
};

Facts describe(const Opcode &Op) {
  Facts Known;
  Known.MakesCarry =
      takesCarry(Op) || Op.matches("S_ADD_U32 S_SUB_U32 V_ADD_* V_SUB* V_MAD_* V_DIV_SCALE_*");
  Known.ComparesToScc = Op.matches("S_CMP_* S_CMPK_* S_BITCMP* COPY S_BARRIER_* S_ALLOC_VGPR");
  Known.ScrapsScc = Op.is(Role::KillLanes) || Op.matches("SI_INIT_EXEC_FROM_INPUT");
  Known.ScrapsM0 = Op.matches("*_GPR_IDX_* SI_BLOCK_SPILL_*");
  return Known;
}

const OpcodeTable<Facts> Table(describe);

} // namespace

SpecialAccess specialAccessOf(const Instruction &I, const Target &Chip) {
  SpecialAccess Access;
  for (const Operand &O : I.Operands) {
    if (O.Reg.First < cell::Vcc || O.Reg.First > cell::Scc)
      continue;
    // For a read, the low half of VCC stands for the whole mask.
    Register R = accessOf(I, O, Chip);
    uint8_t Cells = R.Count ? volatileBit(R.First) : 0;
    Cells |= O.IsDef && R.contains(cell::Vcc + 1) ? volatileBit(cell::Vcc + 1) : 0;
    if (O.IsDef) {
      Access.Writes |= Cells;
      Access.Dead |= O.IsDead ? Cells : 0;
    } else {
      Access.Reads |= Cells;
    }
  }
  if (I.is(Unit::InlineAsm))
    Access.Reads = 0;
  if (I.is(Unit::Pseudo) && Table[*I.Op].ScrapsScc)
    Access.Writes |= volatileBit(cell::Scc);
  return Access;
}

Purpose purposeOfWrite(const Instruction &I, Cell C) {
  const Facts &Known = Table[*I.Op];
  if (C == cell::M0)
    return Known.ScrapsM0 ? Purpose::Scrap : Purpose::Value;
  if (C == cell::Scc ? Known.ComparesToScc : I.is(Role::Compare))
    return Purpose::Comparison;
  if (Known.MakesCarry)
    return Purpose::Carry;
  if (C != cell::Scc || I.is(Unit::Meta) || I.is(Unit::InlineAsm))
    return Purpose::Value;
  return Known.ScrapsScc ? Purpose::Scrap : Purpose::ByProduct;
}

bool toleratesUnsetValue(const Instruction &I) {
  return I.is(Role::Copy) || I.is(Role::Spill) || I.is(Role::WriteLane) || sendsM0(*I.Op);
}

} // namespace amdgpulint
