#include "checkers/model/hazard/Classes.h"

#include "checkers/model/Modifiers.h"
#include "checkers/model/Wait.h"
#include "checkers/model/WaveEffects.h"
#include "checkers/model/hazard/Hazard.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint::hazard {
namespace {

/// Not classes, but which operands to look at.
enum : Classes {
  TensorCounter = bit(92),
  DependencyWait = bit(93),
  ByteSelect = bit(94),
  HalfSelect = bit(95),
};

using NameRow = std::pair<Classes, StringRef>;

constexpr NameRow ValusByName[] = {
    {Trans, "V_COS_* V_SIN_* V_EXP_* V_LOG_* V_RCP_* V_RSQ_* V_SQRT_* V_TANH_* V_S_*"},
    {Dot, "V_DOT*"},
    {DivFmas | MaskReader, "V_DIV_FMAS_*"},
    {FmaF64, "V_FMA_F64 V_FMAC_F64"},
    {Shift64, "V_LSHLREV_B64 V_LSHRREV_B64 V_ASHRREV_I64"},
    {Cmpx, "V_CMPX_*"},
    {ReadLane, "V_READLANE_B32 V_READFIRSTLANE_B32"},
    {WriteLane, "V_WRITELANE_B32"},
    {Permlane, "V_PERMLANE*"},
    {MaskReader, "V_CNDMASK_*"},
    {MaskReader | CarryReader, "V_ADDC_* V_SUBB* *_CO_CI_U32"},
    {MixedHalf, "V_FMA_MIXLO_* V_FMA_MIXHI_*"},
    {PermPk16, "V_PERM_PK16_*"},
    {PartialWrite, "V_CVT_SCALEF32_SR_PK_FP4_*"},
    {ByteSelect, "*_SR_FP8_* *_SR_BF8_* V_CVT_SCALEF32_PK_FP4_*"},
    {AccRead, "V_ACCVGPR_READ_B32"},
    {AccWrite, "V_ACCVGPR_WRITE_B32"},
    {Wmma, "V_WMMA_* V_SWMMAC_*"},
    {IndexesByM0, "V_INTERP_*"},
};

constexpr NameRow SalusByName[] = {
    {SetReg, "S_SETREG_*"},
    {GetReg, "S_GETREG_*"},
    {SetVskip, "S_SETVSKIP"},
    {SetBanks, "S_SET_VGPR_MSB"},
    {BranchOnVcc, "S_CBRANCH_VCC*"},
    {TensorCounter, "S_WAIT_TENSORCNT"},
    {AluIdle | SaSdst | VaSdst | VaVcc | VaVdst | VmVsrc | TensorWait, "S_WAIT_IDLE"},
    {Nop, "S_NOP"},
    {Clause, "S_CLAUSE"},
    {Rfe, "S_RFE_*"},
    {DenormMode, "S_DENORM_MODE"},
    {DependencyWait, "S_WAITCNT_DEPCTR S_WAIT_ALU"},
    {SendsM0, "S_SENDMSG S_SENDMSGHALT S_TTRACEDATA"},
    {IndexesByM0, "S_MOVREL*"},
};

constexpr NameRow OthersByName[] = {
    {ScalarBufferLoad, "S_BUFFER_LOAD_*"},
    {Tensor, "TENSOR_*"},
    {AsyncArrive, "DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64"},
    {LdsNop, "DS_NOP"},
    {SendsM0, "DS_GWS_* DS_ORDERED_COUNT"},
    {IndexesByM0, "DS_READ_ADDTID_* DS_WRITE_ADDTID_* BUFFER_STORE_LDS_*"},
    {FloatAtomic,
     "*_ATOMIC_FCMPSWAP* *_ATOMIC_FMIN* *_ATOMIC_FMAX* *_ATOMIC_MIN_F* *_ATOMIC_MAX_F* "
     "*_ATOMIC_ADD_F* *_ATOMIC_PK_ADD_*"},
};

/// The SOPP encoding of gfx10, and the few others that the scalar ALU never sees.
constexpr StringRef UnissuedSalu =
    "S_NOP S_WAIT* S_BRANCH S_CBRANCH_* S_BARRIER S_CLAUSE S_CODE_END *PERFLEVEL S_DENORM_MODE "
    "S_ROUND_MODE S_ENDPGM* S_ICACHE_INV S_INST_PREFETCH S_SENDMSG* S_SETHALT S_SETKILL S_SETPRIO "
    "S_SLEEP S_TRAP S_TTRACEDATA* S_WAKEUP S_SETVSKIP S_VERSION S_DELAY_ALU S_SET_VGPR_MSB";

/// Passes of an MFMA, measured on the hazard recognizer of LLVM 22. The first match decides.
struct PassRow {
  StringRef Patterns;
  uint8_t Gfx908, Gfx942, Gfx950;
};
constexpr PassRow PassRows[] = {
    {"*_4X4X4F64", 4, 4, 4},
    {"*_16X16X4F64", 8, 8, 16},
    {"*_4X4X*", 2, 2, 2},
    {"*_16X16X1F32 *_16X16X4*", 8, 8, 8},
    {"*_16X16X*", 8, 4, 4},
    {"*_32X32X4XF32", 16, 8, 8},
    {"*_32X32X1F32 *_32X32X2F32 *_32X32X4*", 16, 16, 16},
    {"*_32X32X*", 16, 8, 8},
};

/// The first match decides. The f8f6f4 forms go by their operands.
constexpr std::pair<WmmaSpeed, StringRef> WmmaSpeeds[] = {
    {WmmaSpeed::SparseInteger, "V_SWMMAC_I32_*"},
    {WmmaSpeed::Sparse, "V_SWMMAC_*"},
    {WmmaSpeed::Integer, "*_IU8"},
    {WmmaSpeed::Fast, "*X64_*"},
    {WmmaSpeed::Long, "*X128_*"},
    {WmmaSpeed::Half, "*F16"},
};

struct OpcodeFacts {
  Classes Is = 0;
  const PassRow *Passes = nullptr;
  WmmaSpeed Speed = WmmaSpeed::Half;
  /// An MFMA or WMMA that is given the formats of its inputs as operands.
  bool MixedFormats = false;
};

Classes classOfUnit(const Opcode &Op) {
  switch (Op.RunsOn) {
  case Unit::Valu:
    return Op.matches("V_NOP") ? Valu : Valu | IssuedValu;
  case Unit::Salu:
    return Op.matches(UnissuedSalu) ? Salu : Salu | IssuedSalu;
  case Unit::Smem:
    return Smem;
  case Unit::Buffer:
  case Unit::Image:
    return BufferOrImage;
  case Unit::Global:
  case Unit::Scratch:
    return GlobalOrScratch;
  case Unit::Flat:
    return GenericFlat;
  case Unit::Lds:
    return Ds;
  case Unit::LdsParam:
    return ParamLoad;
  case Unit::Export:
    return Export;
  default:
    return 0;
  }
}

constexpr Classes when(bool Holds, Classes Is) { return Holds ? Is : 0; }

bool isScatteredImage(const Opcode &Op) { return Op.is(Unit::Image) && Op.Name.contains("_nsa"); }

/// `IMAGE_SAMPLE_V4_V6_nsa` has 6 addresses. One is in the first 8 bytes, and 4 in each word more.
bool isLongImage(const Opcode &Op) {
  unsigned Addresses = 0;
  return isScatteredImage(Op) && llvm::to_integer(Op.Stem.rsplit("_V").second, Addresses) &&
         Addresses >= 6;
}

OpcodeFacts describe(const Opcode &Op) {
  OpcodeFacts Facts{classOfUnit(Op)};
  for (auto [Is, Patterns] : Op.is(Unit::Valu)   ? llvm::ArrayRef(ValusByName)
                             : Op.is(Unit::Salu) ? llvm::ArrayRef(SalusByName)
                                                 : llvm::ArrayRef(OthersByName))
    Facts.Is |= when(Op.matches(Patterns), Is);
  // In packed operations the same modifier bit picks a half of the source.
  bool HasHalves = Op.is(Unit::Valu) && !Op.has(Trait::Dpp) && !Op.has(Trait::Sdwa) &&
                   !Op.has(Trait::Matrix) && !Op.matches("V_PK_* V_DOT* *_MIX*");
  Facts.Is |= when(Op.isBranch(), Branch) | when(Op.is(Role::Call), CallOrReturn | Opaque) |
              when(Op.has(Trait::Dpp), Dpp) | when(Op.has(Trait::LdsDma), LdsDma) |
              when(Op.has(Trait::LdsDma) && !Op.is(Unit::Buffer), IndexesByM0) |
              when(isScatteredImage(Op), ScatteredImage) | when(isLongImage(Op), LongImage) |
              when(HasHalves, HalfSelect);
  if (!Op.has(Trait::Matrix))
    return Facts;

  const PassRow *Row = llvm::find_if(PassRows, [&](auto &R) { return Op.matches(R.Patterns); });
  if (Op.matches("V_MFMA_* V_SMFMAC_*") && Row != std::end(PassRows)) {
    Facts.Passes = Row;
    Facts.Is |= Op.matches("*F64")                   ? MfmaF64
                : Op.matches("*X1F32 *X2F32 *X4F32") ? MfmaF32
                                                     : MfmaXdl;
  }
  const auto *Speed = llvm::find_if(WmmaSpeeds, [&](auto &R) { return Op.matches(R.second); });
  if (Facts.Is & Wmma && Speed != std::end(WmmaSpeeds)) {
    Facts.Is |= WmmaXdl;
    Facts.Speed = Speed->first;
  }
  Facts.MixedFormats = Op.matches("*_F8F6F4");
  return Facts;
}

unsigned passesOf(const Instruction &I, const OpcodeFacts &Facts, Families Family) {
  unsigned Passes = Family & Gfx950   ? Facts.Passes->Gfx950
                    : Family & Gfx942 ? Facts.Passes->Gfx942
                                      : Facts.Passes->Gfx908;
  // Formats 0 and 1 have 8 bits; the others have 6 or 4, and take half as long.
  bool HasWideInput = Facts.MixedFormats && (immediateAt(I, 3) < 2 || immediateAt(I, 4) < 2);
  return HasWideInput ? 2 * Passes : Passes;
}

/// A and B take 16 registers each for 8 bits, 12 for 6 and 8 for 4.
WmmaSpeed speedOfWmma(const Instruction &I, const OpcodeFacts &Facts) {
  if (!Facts.MixedFormats)
    return Facts.Speed;
  unsigned Widest = 0;
  for (const Operand &O : I.sources())
    Widest = std::max<unsigned>(Widest, O.Reg.Count);
  return Widest > 12 ? WmmaSpeed::LongMixed8 : Widest > 8 ? WmmaSpeed::Long : WmmaSpeed::Fast;
}

bool writesPart(const Instruction &I, Classes Is) {
  if (I.has(Trait::Sdwa)) {
    // The list ends with dst_sel, dst_unused and a selector for each source. The shortest forms
    // have no dst_sel.
    using sdwa::WholeDword;
    size_t Count = I.sources().size();
    return Count >= 6 && immediateAt(I, Count >= 9 ? -4 : -3).value_or(WholeDword) != WholeDword;
  }
  // Only an instruction with source modifiers is this long and starts with an immediate.
  if (!(Is & HalfSelect) || !(immediateAt(I, 0).value_or(0) & modifier::ResultToHigh ||
                              (Is & ByteSelect && immediateAt(I, 4).value_or(0) & modifier::OpSel)))
    return false;
  return I.sources().size() >= 5;
}

Classes classesOfScalarWrite(Register Written, Classes Is) {
  return when(Is & Valu, ValuWritesScalar | when(Written.overlaps(Exec), ValuWritesExec)) |
         when(Is & Salu, SaluWritesScalar) |
         when(Written.overlaps(Vcc), Written.Count == 1 ? WritesHalfOfVcc : WritesAllOfVcc);
}

Classes classesOfScalarRead(Register Read, Classes Is) {
  if (Read.overlaps(SgprsAndVcc))
    return when(Is & Valu, ValuReadsSgprOrVcc) |
           when(Is & Salu, Read.overlaps(Vcc) ? SaluReadsVcc : SaluReadsSgpr);
  return when(Read.contains(cell::LdsDirect), IndexesByM0) |
         when(Is & Valu && Read.overlaps(ZeroFlags), ReadsZeroFlag) |
         when(Read.overlaps(ScratchBase), ReadsScratchBase);
}

Classes classesOfScalarOperands(const Instruction &I, Classes Is, const Target &Chip) {
  Classes Found = 0;
  for (const Operand &O : I.Operands) {
    // Most are the `exec` and `scc` that nearly every instruction names.
    if (!O.Reg.isScalar() || (O.IsDef ? !O.Reg.overlaps(Scalars) : O.Reg.First == cell::Exec))
      continue;
    if (accessOf(I, O, Chip, Touch::Direct).Count)
      Found |= O.IsDef ? classesOfScalarWrite(O.Reg, Is) : classesOfScalarRead(O.Reg, Is);
  }
  return Found;
}

/// A wide write through a register may well leave `vskip` as it was, as a trap handler's does.
bool switchesVskip(const Instruction &SetReg) {
  constexpr uint32_t Vskip = 1 << 28;
  std::optional<HardwareWrite> Write = hardwareWriteOf(SetReg, hwreg::Mode);
  return Write && (Write->Bits == Vskip || Write->Bits & Write->Value.value_or(0) & Vskip);
}

Classes classesOfGetReg(const Instruction &I) {
  using namespace hwreg;
  unsigned Number = hardwareRegisterOf(I);
  return when(llvm::is_contained({Status, PrivilegedState, PrivilegedFlags, UserFlags}, Number),
              GetStatus) |
         when(Number - hwreg::ScratchBase < 2, ReadsScratchBase);
}

Classes classesOfSalu(const Instruction &I, Classes Is, const Target &Chip) {
  if (Is & SetReg)
    return when(switchesVskip(I), SetRegVskip);
  if (Is & GetReg)
    return classesOfGetReg(I);
  return when(Is & SendsM0 && releasesVgprs(I, Chip), ReleasesVgprs);
}

Classes classesOfVmem(const Instruction &I, const Target &Chip) {
  llvm::ArrayRef<Operand> Sources = I.sources();
  Classes Found =
      when(!I.is(Unit::Image) && (I.has(Trait::Store) || I.has(Trait::Atomic)) &&
               llvm::any_of(Sources, [&](auto &O) { return passes(Port::WideData, I, O, Chip); }),
           WideStore);
  // The descriptor is followed by the scalar offset and then the constant one.
  Sources = Sources.drop_until([](const Operand &O) { return O.Reg.isScalar(); });
  if (I.is(Unit::Buffer) && Sources.size() >= 3)
    Found |= when(Sources[1].Reg.Count, SgprOffset) | when(Sources[2].Value & 6, SkewedOffset);
  return Found;
}

Classes classesOfCounterWait(const Instruction &I, const Target &Chip) {
  Wait For = Wait::of(I, Chip);
  bool Idle = For.drains(Counter::Load) && For.drains(Counter::Export) && For.drains(Counter::Ds);
  return CounterWait | when(For.drains(Counter::Ds), LgkmcntZero) |
         when(For.drains(Counter::Store), VscntZero) | when(Idle, VmVsrc);
}

Classes classesOfDependencyWait(const Instruction &I) {
  Classes Found = AluIdle;
  for (const DependencyCounter &Field : DependencyCounters)
    Found = immediateAt(I, 0).value_or(-1) & Field.Bits ? Found & ~AluIdle : Found | Field.Drained;
  return Found;
}

Classes classesOfOperands(const Instruction &I, Classes Is, const Target &Chip) {
  if (Is & Valu)
    return classesOfScalarOperands(I, Is, Chip) | when(writesPart(I, Is), PartialWrite);
  if (Is & TensorCounter)
    return when(immediateAt(I, 0) <= MostTensors, TensorWait);
  if (I.is(Role::Wait))
    return classesOfCounterWait(I, Chip);
  if (Is & DependencyWait)
    return classesOfDependencyWait(I);
  if (Is & (Salu | Smem))
    return classesOfScalarOperands(I, Is, Chip) | classesOfSalu(I, Is, Chip);
  if (Is & Vmem)
    return classesOfVmem(I, Chip);
  if (Is & ParamLoad)
    return when(!valusLeftInFlight(I, Chip), VaVdst) |
           when(Chip.has(feature::WaitAlu) && immediateAt(I, -1) == 0, VmVsrc);
  return when(Is & Ds && usesGds(I, Chip), SendsM0);
}

/// The hardware ignores the higher bits of the count, though the assembler takes them.
unsigned waitStatesOfNop(const Instruction &I, Families Family) {
  unsigned Bits = Family & (Gfx6 | Gfx7) ? 3 : Family & Gfx12 ? 7 : 4;
  return (immediateAt(I, 0).value_or(-1) & ((1 << Bits) - 1)) + 1;
}

} // namespace

std::optional<int64_t> immediateAt(const Instruction &I, int Index) {
  llvm::ArrayRef<Operand> Sources = I.sources();
  size_t At = Index < 0 ? Sources.size() + Index : Index;
  return At < Sources.size() && Sources[At].isImmediate() ? std::optional(Sources[At].Value)
                                                          : std::nullopt;
}

unsigned valusLeftInFlight(const Instruction &Load, const Target &Chip) {
  return immediateAt(Load, Chip.has(feature::WaitAlu) ? -2 : -1).value_or(0) & 15;
}

Profile Profile::of(const Instruction &I, const Function &F) {
  static const OpcodeTable<OpcodeFacts> Known(describe);
  if (I.is(Unit::Meta) || I.is(Unit::InlineAsm))
    return {};
  const OpcodeFacts &Facts = Known[*I.Op];
  Profile P{Facts.Is | classesOfOperands(I, Facts.Is, F.Chip) | when(F.leaves(I), CallOrReturn), 1};
  if (I.is(Role::Nop)) {
    P.WaitStates = waitStatesOfNop(I, F.Chip.Hazards);
  } else if (I.is(Role::Call)) {
    P.WaitStates = Plenty;
  } else if (Facts.Passes) {
    P.Passes = passesOf(I, Facts, F.Chip.Hazards);
    P.Speed = llvm::Log2_32(P.Passes) - 1;
  } else if (Facts.Is & WmmaXdl) {
    P.Speed = static_cast<uint8_t>(speedOfWmma(I, Facts));
  }
  return P;
}

} // namespace amdgpulint::hazard
