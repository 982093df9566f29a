/// \file
/// Source: the implicit operands of LLVM 22's opcodes. A unit test holds the tables to them.
#include "checkers/model/Access.h"

#include "checkers/model/WaveEffects.h"

namespace amdgpulint {
namespace {

enum class M0Use : uint8_t { Never, Always, LdsLimit, Interpolation, Message };

struct Facts {
  M0Use M0 = M0Use::Never;
  Half Data = Half::Both;
  bool TakesCarry = false, MayReadVcc = false, IsIndexed = false;
  /// Its implicit operands name what it hands on, or stand for code that a test leaves out.
  bool DeclaresValues = false;
  /// It writes nothing but its destination, whatever its operands say.
  bool OnlyMoves = false;
  /// The implicit operands that it has on every chip.
  llvm::SmallVector<Operand, 0> Implied;
};

M0Use m0UseOf(const Opcode &Op) {
  if (Op.has(Trait::Async))
    return M0Use::Never;
  if (Op.has(Trait::LdsDma) || Op.is(Unit::LdsParam) ||
      Op.matches("*_MOVREL* V_SWAPREL_* DS_GWS_* DS_ORDERED_COUNT DS_APPEND DS_CONSUME *_M0 "
                 "DS_READ_ADDTID_* DS_WRITE_ADDTID_* BUFFER_STORE_LDS_* EXP_ROW* *_LOAD_BLOCK* "
                 "*_STORE_BLOCK*"))
    return M0Use::Always;
  if (Op.matches("S_SENDMSG S_SENDMSGHALT S_TTRACEDATA"))
    return M0Use::Message;
  if (Op.matches("V_INTERP_*"))
    return M0Use::Interpolation;
  return Op.is(Unit::Lds) && Op.accessesMemory() && !Op.matches("DS_BVH_* *_GS_REG_RTN")
             ? M0Use::LdsLimit
             : M0Use::Never;
}

Half halfOf(const Opcode &Op) {
  if (Op.has(Trait::Store))
    return Op.matches("*_D16_HI*")                                               ? Half::High
           : Op.matches("*_STORE_BYTE* *_STORE_SHORT* DS_WRITE_B8 DS_WRITE_B16") ? Half::Low
                                                                                 : Half::Both;
  return Op.matches("*_D16_HI*")                               ? Half::High
         : Op.matches("*BYTE_D16* *SHORT_D16* *8_D16 *16_D16") ? Half::Low
                                                               : Half::Both;
}

void addImplied(const Opcode &Op, Facts &Known) {
  auto Add = [&](bool Holds, Operand (*Make)(Register), Cell C) {
    if (Holds)
      Known.Implied.emplace_back(Make(Register::physical(C, C == cell::Vcc ? 2 : 1))).IsImplicit =
          true;
  };
  bool IsShort = Op.Name.ends_with("_e32") && !Op.has(Trait::Dual);
  // Old releases do not say that these overwrite SCC once they are expanded.
  Add(Op.is(Role::KillLanes) || Op.matches("SI_INIT_EXEC_FROM_INPUT"), Operand::def, cell::Scc);
  if (Op.is(Unit::Pseudo))
    return;
  Add(Op.is(Unit::Salu) &&
          (Op.Truth || Op.is(Role::WholeQuad) ||
           Op.matches("S_ADD_U32 S_ADD_I32 S_SUB_U32 S_SUB_I32 S_ADDC_U32 S_SUBB_U32 S_ADDK_I32 "
                      "S_MIN_I32 S_MIN_U32 S_MAX_I32 S_MAX_U32 S_LSHL* S_LSHR_* S_ASHR_* S_BFE_* "
                      "S_ABS* S_BCNT* S_QUADMASK_* S_CMP_* S_CMPK_* S_BITCMP*")),
      Operand::def, cell::Scc);
  Add(IsShort && (Op.is(Role::Compare) ||
                  Op.matches("V_ADD_CO_U32 V_SUB_CO_U32 V_SUBREV_CO_U32 V_ADDC_U32 V_SUBB*")),
      Operand::def, cell::Vcc);
  Add(Op.is(Role::SaveExec) || Op.is(Role::CompareExec), Operand::def, cell::Exec);
  Add(Op.is(Role::Select) || Op.is(Role::BranchScc) || (Op.is(Unit::Salu) && Known.TakesCarry),
      Operand::use, cell::Scc);
  Add((IsShort && Known.MayReadVcc) || Op.matches("V_DIV_FMAS_* S_CBRANCH_VCC*"), Operand::use,
      cell::Vcc);
  Add(Known.M0 == M0Use::Always, Operand::use, cell::M0);
}

Facts describe(const Opcode &Op) {
  Facts Known{.M0 = m0UseOf(Op), .Data = halfOf(Op)};
  Known.TakesCarry = Op.matches("S_ADDC_* S_SUBB_* V_ADDC_* V_SUBB* *_CO_CI_* V_DIV_FMAS_*");
  Known.MayReadVcc = Known.TakesCarry || Op.matches("*_CNDMASK_* S_CBRANCH_VCC*");
  Known.IsIndexed = Op.Name.contains("_indirect") || Op.matches("*MOVREL*");
  Known.DeclaresValues = llvm::is_contained(
      {Role::Call, Role::TailCall, Role::Return, Role::IndirectJump, Role::EndProgram, Role::Nop},
      Op.Does);
  Known.OnlyMoves =
      !Op.is(Unit::Pseudo) && (Op.is(Role::Copy) || Op.is(Role::Select) || Op.is(Role::ReadLane));
  if (!Op.is(Unit::Ir))
    addImplied(Op, Known);
  return Known;
}

const OpcodeTable<Facts> Table(describe);

bool readsM0(const Instruction &I, const Target &Chip) {
  switch (Table[*I.Op].M0) {
  case M0Use::Never:
    return false;
  case M0Use::Always:
    return true;
  case M0Use::LdsLimit:
    return Chip.has(feature::LdsLimitInM0) || usesGds(I, Chip);
  case M0Use::Interpolation:
    return !Chip.has(feature::ParameterLoads);
  case M0Use::Message:
    return !releasesVgprs(I, Chip);
  }
  llvm_unreachable("every use is handled");
}

/// Nothing for an operand that only marks liveness.
std::optional<Touch> touchOfImplicit(const Instruction &I, const Operand &O, const Target &Chip) {
  const Facts &Known = Table[*I.Op];
  auto If = [](bool Holds, Touch How) { return Holds ? std::optional(How) : std::nullopt; };
  if (O.Reg.First < cell::Vcc || O.Reg.First >= cell::Vgpr)
    return Known.IsIndexed ? Touch::Indirect : If(Known.DeclaresValues, Touch::Declared);
  bool IsVcc = O.Reg.First < cell::Ttmp;
  if (O.IsDef) {
    if (Known.OnlyMoves || (IsVcc && I.is(Role::Compare) && !I.results().empty()))
      return std::nullopt;
    return Known.DeclaresValues || (IsVcc && !I.is(Unit::Valu)) ? Touch::Declared : Touch::Direct;
  }
  if (IsVcc || O.Reg.First == cell::M0)
    return If(IsVcc ? Known.MayReadVcc : readsM0(I, Chip), Touch::Direct);
  return Known.DeclaresValues           ? Touch::Declared
         : O.Reg.First - cell::Exec < 2 ? Touch::Indirect
                                        : Touch::Direct;
}

/// A 16-bit load lists its destination again as its last register, for the half that it keeps.
bool isKeptHalf(const Instruction &I, const Operand &O) {
  return !O.IsDef && I.has(Trait::Load) && dataHalfOf(*I.Op) != Half::Both &&
         !I.results().empty() && I.results().front().Reg == O.Reg &&
         std::none_of(&O + 1, I.Operands.end(),
                      [](const Operand &Later) { return Later.isRegister() && !Later.IsImplicit; });
}

bool isDisabledExportSource(const Instruction &I, const Operand &O) {
  size_t Source = &O - I.Operands.data() - 1;
  return I.is(Unit::Export) && Source < 4 && !exportsSource(I, Source);
}

const Operand *operandFor(const Instruction &I, Cell C, const Target &Chip, bool IsDef) {
  const Operand *Found = llvm::find_if(I.Operands, [&](const Operand &O) {
    return O.IsDef == IsDef && O.Reg.contains(C) && accessOf(I, O, Chip).contains(C);
  });
  return Found == I.Operands.end() ? nullptr : Found;
}

} // namespace

Register refinedAccessOf(const Instruction &I, const Operand &O, const Target &Chip, Touch UpTo) {
  Register R = O.Reg;
  if (I.is(Unit::Meta))
    return O.IsDef && UpTo == Touch::Declared && leavesUndefined(I) ? R : Register();
  if (I.is(Unit::InlineAsm))
    return R;
  if (O.IsImplicit) {
    if (R.First == cell::Vcc && Chip.isWave32() && !I.is(Unit::Pseudo))
      R.Count = 1;
    std::optional<Touch> How = touchOfImplicit(I, O, Chip);
    return How && How <= UpTo ? R : Register();
  }
  // Old releases give a load into LDS a destination that it does not write.
  if ((O.IsDef && I.has(Trait::LdsDma)) || isDisabledExportSource(I, O) ||
      (UpTo < Touch::Declared && isKeptHalf(I, O)))
    return {};
  if ((O.IsDef || I.has(Trait::Store)) && R.isPerLane() && R.Count == 1 && R.Part == Half::Both)
    R.Part = dataHalfOf(*I.Op);
  return R;
}

const Operand *operandReading(const Instruction &I, Cell C, const Target &Chip) {
  return operandFor(I, C, Chip, /*IsDef=*/false);
}

const Operand *operandWriting(const Instruction &I, Cell C, const Target &Chip) {
  return operandFor(I, C, Chip, /*IsDef=*/true);
}

llvm::SmallVector<Operand, 0> correctedOperands(const Instruction &I) {
  llvm::SmallVector<Operand, 0> Corrected;
  // LLVM keeps the copy that saves a mask in place by claiming that it writes `exec` too.
  auto IsPin = [](const Operand &O) {
    return O.IsImplicit && O.IsDef && O.Reg.First == cell::Exec;
  };
  if (I.is(Role::Copy) && llvm::any_of(I.Operands, IsPin))
    std::ranges::replace_copy_if(I.Operands, std::back_inserter(Corrected), IsPin,
                                 Operand{.IsImplicit = true});
  for (const Operand &Needed : Table[*I.Op].Implied) {
    if (llvm::any_of(I.Operands, [&](const Operand &O) {
          return O.IsImplicit && O.IsDef == Needed.IsDef && O.Reg.overlaps(Needed.Reg);
        }))
      continue;
    if (Corrected.empty())
      llvm::append_range(Corrected, I.Operands);
    Corrected.push_back(Needed);
  }
  return Corrected;
}

bool obeysExec(const Instruction &I) {
  if (I.has(Trait::WholeWave) || I.is(Role::ReadLane) || I.is(Role::WriteLane) ||
      (I.has(Trait::Async) && I.is(Unit::Image)))
    return false;
  return I.Op->isVector() || llvm::any_of(I.Operands, [](auto &O) { return O.Reg.isPerLane(); });
}

bool leavesUndefined(const Instruction &I) {
  return I.is(Role::Undef) || (I.is(Unit::Meta) && !I.results().empty() && !I.sources().empty() &&
                               I.sources().front().IsUndef);
}

bool exportsSource(const Instruction &Export, unsigned Index) {
  // It has a target, four sources, `vm`, `compr` and the mask of the sources that it uses.
  llvm::ArrayRef<Operand> Given = Export.sources();
  return Given.size() != 8 ||
         (Given[6].Value ? Given[7].Value >> 2 * Index & 3 : Given[7].Value >> Index & 1);
}

bool usesGds(const Instruction &I, const Target &Chip) {
  // The bit follows the offsets, in the instructions that have one.
  llvm::ArrayRef<Operand> Sources = I.sources();
  return Chip.has(feature::Gds) && Sources.size() >= 2 && Sources.end()[-2].isImmediate() &&
         Sources.back().isImmediate() && Sources.back().Value;
}

Half dataHalfOf(const Opcode &Op) { return Table[Op].Data; }

bool takesCarry(const Opcode &Op) { return Table[Op].TakesCarry; }

bool sendsM0(const Opcode &Op) { return Table[Op].M0 == M0Use::Message; }

} // namespace amdgpulint
