/// \file
/// Sources: the implicit operands of LLVM 22's opcodes, and what its back end sets up for them.
#include "checkers/model/SpecialRegisters.h"

#include "checkers/model/WaveEffects.h"

namespace amdgpulint {
namespace {

/// Whether an implicit M0 operand is a real read.
enum class M0Use : uint8_t {
  Never,
  Always,
  LdsBound,
  Interpolation,
  Message,
};

struct Facts {
  M0Use M0 = M0Use::Never;
  bool ReadsImplicitVcc = false, TakesCarry = false, MakesCarry = false, ComparesToScc = false;
  /// A pseudo whose expansion overwrites SCC, whatever its operands say.
  bool ScrapsScc = false;
  bool ScrapsM0 = false;
};

M0Use m0UseOf(const Opcode &Op) {
  if (Op.has(Trait::LdsDma) || Op.is(Unit::LdsParam) ||
      Op.matches("*_MOVREL* V_SWAPREL_* DS_GWS_* DS_ORDERED_COUNT DS_APPEND DS_CONSUME *_M0 "
                 "DS_READ_ADDTID_* DS_WRITE_ADDTID_* BUFFER_STORE_LDS_* EXP_ROW* *_LOAD_BLOCK* "
                 "*_STORE_BLOCK*"))
    return M0Use::Always;
  if (Op.matches("S_SENDMSG S_SENDMSGHALT S_TTRACEDATA"))
    return M0Use::Message;
  if (Op.matches("V_INTERP_*"))
    return M0Use::Interpolation;
  bool Accesses = Op.has(Trait::Load) || Op.has(Trait::Store) || Op.has(Trait::Atomic);
  return Op.is(Unit::Lds) && Accesses && !Op.matches("DS_BVH_* *_GS_REG_RTN") ? M0Use::LdsBound
                                                                              : M0Use::Never;
}

Facts describe(const Opcode &Op) {
  Facts Known{.M0 = m0UseOf(Op)};
  Known.TakesCarry = Op.matches("S_ADDC_* S_SUBB_* V_ADDC_* V_SUBB* *_CO_CI_* V_DIV_FMAS_*");
  Known.MakesCarry =
      Known.TakesCarry || Op.matches("S_ADD_U32 S_SUB_U32 V_ADD_* V_SUB* V_MAD_* V_DIV_SCALE_*");
  Known.ReadsImplicitVcc = Known.TakesCarry || Op.matches("*_CNDMASK_* S_CBRANCH_VCC*");
  Known.ComparesToScc = Op.matches("S_CMP_* S_CMPK_* S_BITCMP* COPY S_BARRIER_* S_ALLOC_VGPR");
  Known.ScrapsScc = Op.is(Role::KillLanes) || Op.matches("SI_INIT_EXEC_FROM_INPUT");
  Known.ScrapsM0 = Op.matches("*_GPR_IDX_* SI_BLOCK_SPILL_*");
  return Known;
}

const OpcodeTable<Facts> Table(describe);

/// A DS instruction's last explicit operand is its `gds` bit.
bool accessesGds(const Instruction &I) {
  llvm::ArrayRef<Operand> Sources = I.sources();
  return Sources.size() > 2 && Sources.end()[-2].isImmediate() && Sources.back().Value;
}

bool readsImplicitM0(const Instruction &I, const Target &Chip) {
  switch (Table[*I.Op].M0) {
  case M0Use::Never:
    return false;
  case M0Use::Always:
    return true;
  case M0Use::LdsBound:
    return Chip.has(feature::LdsLimitInM0) || accessesGds(I);
  case M0Use::Interpolation:
    return !Chip.has(feature::ParameterLoads);
  case M0Use::Message:
    return !releasesVgprs(I, Chip);
  }
  return false;
}

/// The low half of VCC stands for a whole mask, which in wave32 it is.
uint8_t cellsOf(const Instruction &I, const Operand &O, const Target &Chip) {
  if (O.Reg.First < cell::Vcc || O.Reg.First > cell::Scc)
    return 0;
  uint8_t First = volatileBit(O.Reg.First);
  if (!O.IsDef && O.IsImplicit && O.Reg.First == cell::M0)
    return readsImplicitM0(I, Chip) ? First : 0;
  if (O.Reg.First != cell::Vcc)
    return First;
  if (!O.IsDef)
    return !O.IsImplicit || Table[*I.Op].ReadsImplicitVcc ? First : 0;
  bool IsNarrowMask = Chip.isWave32() && O.IsImplicit && I.is(Unit::Valu) && !I.is(Role::ReadLane);
  return O.Reg.Count > 1 && !IsNarrowMask ? First | volatileBit(cell::Vcc + 1) : First;
}

} // namespace

SpecialAccess specialAccessOf(const Instruction &I, const Target &Chip) {
  SpecialAccess Access;
  for (const Operand &O : I.Operands) {
    uint8_t Cells = cellsOf(I, O, Chip);
    if (O.IsDef) {
      Access.Writes |= Cells;
      Access.Dead |= O.IsDead ? Cells : 0;
    } else if (!O.IsUndef) {
      Access.Reads |= Cells;
    }
  }
  if (I.is(Unit::Meta) || I.is(Unit::InlineAsm))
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

bool takesCarry(const Instruction &I) { return Table[*I.Op].TakesCarry; }

bool toleratesUnsetValue(const Instruction &I) {
  return I.is(Role::Copy) || I.is(Role::Spill) || I.is(Role::WriteLane) ||
         Table[*I.Op].M0 == M0Use::Message;
}

} // namespace amdgpulint
