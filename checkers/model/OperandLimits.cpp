/// \file
/// Each row names its source. The orders of operands are those of LLVM's `*Instructions.td`.
#include "checkers/model/OperandLimits.h"

#include "checkers/model/Access.h"
#include "checkers/model/CacheModel.h"
#include "checkers/model/KernelDescriptor.h"
#include "checkers/model/Modifiers.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using llvm::ArrayRef;

namespace amdgpulint {
namespace {

constexpr Families UpToGfx9 = Gfx6 | Gfx7 | Gfx8 | Gfx9,
                   AllChips = UpToGfx9 | Gfx10 | Gfx11 | Gfx12;

using modifier::OpSel, modifier::OpSelHi;

template <typename Test> const Operand *findIn(ArrayRef<Operand> Operands, Test Breaks) {
  const Operand *Found = llvm::find_if(Operands, Breaks);
  return Found == Operands.end() ? nullptr : Found;
}

const Operand *keepIf(bool Breaks, const Operand *O) { return Breaks ? O : nullptr; }

Register resultOf(const Instruction &I) {
  return I.results().empty() ? Register() : I.results().front().Reg;
}

ArrayRef<Operand> explicitOperandsOf(const Instruction &I) {
  return I.Operands.take_front(I.results().size() + I.sources().size());
}

//===--- A result that overlaps a source ---===//

const Operand *overlapBut(const Instruction &I, const Operand *Accumulator) {
  Register Result = resultOf(I);
  return findIn(I.sources(), [&](const Operand &O) {
    return O.isRead() && O.Reg.overlaps(Result) && !(&O == Accumulator && O.Reg == Result);
  });
}

const Operand *anyOverlap(const Function &, const Instruction &I) { return overlapBut(I, nullptr); }

/// It writes a byte, and lists its destination again for the rest.
const Operand *overlapButKeptBytes(const Function &, const Instruction &I) {
  return overlapBut(I, I.source(6));
}

const Operand *overlapButAccumulator(const Function &, const Instruction &I) {
  unsigned Seen = 0;
  return overlapBut(
      I, findIn(I.sources(), [&](const Operand &O) { return O.isRegister() && ++Seen == 3; }));
}

const Operand *partlyOverlappedAddend(const Function &, const Instruction &I) {
  const Operand *Addend = I.source(2);
  return keepIf(Addend && Addend->isRead() && Addend->Reg.overlaps(resultOf(I)) &&
                    Addend->Reg != resultOf(I),
                Addend);
}

const Operand *partlyOverlappedWideAddend(const Function &F, const Instruction &I) {
  return resultOf(I).Count > 4 ? partlyOverlappedAddend(F, I) : nullptr;
}

/// Only MIR tells the form for chips with 16 banks of LDS from the other.
const Operand *overlapOnSixteenBanks(const Function &F, const Instruction &I) {
  return I.Op->Name.contains("_16bank") ? anyOverlap(F, I) : nullptr;
}

/// A load that is aligned to its size lies in one page. Encoded code shows only its offset.
const Operand *replayedAddress(const Function &F, const Instruction &I) {
  int64_t Bytes = 4LL * resultOf(I).Count;
  if (Bytes <= 4 || !F.Chip.mayReplay())
    return nullptr;
  const Operand *Offset = I.find(Operand::Kind::Immediate);
  bool MayCrossPage = F.WrittenAs == Form::Encoded
                          ? Offset && I.Op->Stem.ends_with("_IMM") && Offset->Value % Bytes
                          : I.Access.IsUnderAligned;
  return MayCrossPage ? anyOverlap(F, I) : nullptr;
}

const Operand *replayedAddressIfOn(const Function &F, const Instruction &I) {
  return F.Chip.Xnack == Target::Replay::On ? replayedAddress(F, I) : nullptr;
}

const Operand *replayedAddressIfOpen(const Function &F, const Instruction &I) {
  return F.Chip.Xnack == Target::Replay::Any ? replayedAddress(F, I) : nullptr;
}

//===--- An operand that the hardware misreads ---===//

bool isScaleMisread(const Operand *Scale, const Operand *Modifiers) {
  if (!Scale || !Modifiers || Scale->IsUndef || Scale->Reg.File == Bank::Vector)
    return false;
  unsigned Byte = (Modifiers->Value & OpSel ? 1 : 0) + (Modifiers->Value & OpSelHi ? 2 : 0);
  return !Scale->isImmediate() || (Scale->Value >> 8 * Byte & 0xff) != (Scale->Value >> 23 & 0xff);
}

const Operand *misreadScale(const Function &, const Instruction &I) {
  for (size_t Which : {0, 1}) {
    // Behind the operands of the MFMA, or in an instruction of their own.
    bool IsFused = I.has(Trait::Matrix);
    const Operand *Scale = I.source(IsFused ? 5 + Which : 1 + 2 * Which);
    if (isScaleMisread(Scale, I.source(IsFused ? 7 + Which : 2 * Which)))
      return Scale;
  }
  return nullptr;
}

const Operand *constantAddend(const Function &, const Instruction &I) {
  const Operand *Addend = I.source(2);
  return keepIf(Addend && Addend->isImmediate(), Addend);
}

const Operand *scalarPairAsTwoFloats(const Function &, const Instruction &I) {
  ArrayRef<Operand> Sources = I.sources();
  return findIn(Sources.drop_front(!Sources.empty()), [](const Operand &O) {
    const Operand &Modifiers = (&O)[-1];
    return O.isRead() && O.Reg.isScalar() && Modifiers.isImmediate() &&
           !(Modifiers.Value & OpSel) != !(Modifiers.Value & OpSelHi);
  });
}

const Operand *offsetOf(const Instruction &I) {
  ArrayRef<Operand> Fields = offsetAndModifiersOf(I);
  return Fields.empty() ? nullptr : Fields.data();
}

unsigned flatOffsetBits(const Target &Chip) {
  return Chip.Hazards & Gfx12 ? 24 : Chip.Hazards & Gfx10 ? 12 : 13;
}

const Operand *ignoredFlatOffset(const Function &, const Instruction &I) {
  const Operand *Offset = offsetOf(I);
  bool MayBeGlobal =
      !I.AddressSpaces || I.accesses(AddressSpace::Generic) || I.accesses(AddressSpace::Global);
  return keepIf(Offset && Offset->Value && MayBeGlobal, Offset);
}

const Operand *negativeOffset(const Function &F, const Instruction &I) {
  const Operand *Offset = offsetOf(I);
  return keepIf(Offset && llvm::SignExtend64(Offset->Value, flatOffsetBits(F.Chip)) < 0, Offset);
}

bool hasScalarBase(const Instruction &I) {
  return I.Op->Stem.ends_with("_SADDR") || I.Op->Stem.ends_with("_SVS");
}

const Operand *negativeFromScalarBase(const Function &F, const Instruction &I) {
  return hasScalarBase(I) ? negativeOffset(F, I) : nullptr;
}

const Operand *negativeUnalignedFromVectorBase(const Function &F, const Instruction &I) {
  const Operand *Offset = negativeOffset(F, I);
  return keepIf(Offset && Offset->Value % 4 && !hasScalarBase(I), Offset);
}

/// The sum of the offsets must not be negative, and that of a buffer has no sign at all.
const Operand *negativeScalarOffset(const Function &, const Instruction &I) {
  const Operand *Offset = I.Op->Stem.ends_with("_IMM") ? offsetOf(I) : nullptr;
  if (!Offset || Offset->Value >= 0)
    return nullptr;
  return keepIf(I.Op->Stem.starts_with("S_BUFFER_") || !(Offset - 1)->Reg.Count ||
                    Offset - 1 == I.sources().begin(),
                Offset);
}

const Operand *misalignedAcrossUnits(const Function &F, const Instruction &I) {
  return keepIf(I.Access.IsUnderAligned && !F.Chip.CuMode, I.source(0));
}

const Operand *sourceOfShortForm(const Function &, const Instruction &I) {
  return keepIf(I.Op->Name.contains("_e32"), I.source(0));
}

/// A wave's VGPRs end at a multiple of 16.
const Operand *lastVgprBesideDouble(const Function &F, const Instruction &I) {
  // Each source of the first half comes with its modifiers.
  size_t First = I.Op->Stem.starts_with("V_DUAL_FMA_F64") ? 6 : 4;
  if (resultOf(I).Count != 2 || I.sources().size() <= First)
    return nullptr;
  return findIn(I.sources().drop_front(First), [&](const Operand &O) {
    Cell End = O.Reg.end();
    auto NeedsMore = [&](const Instruction &Other) {
      return Other.isCall() ||
             llvm::any_of(Other.Operands, [&](auto &Each) { return Each.Reg.end() > End; });
    };
    return O.isRead() && O.Reg.File == Bank::Vector && End % 16 == 0 &&
           (!F.Descriptor || F.Descriptor->Vgprs <= End - cell::Vgpr) &&
           llvm::none_of(F.Instructions, NeedsMore);
  });
}

//===--- An operand that the encoding cannot hold ---===//

/// Some releases keep an unsigned field of 8 or 16 bits as a signed number.
bool fitsField(int64_t Value, unsigned Bits) {
  return llvm::isUIntN(Bits, Value) || llvm::isIntN(Bits, Value);
}

bool fitsOffset(int64_t Offset, const Instruction &I, const Target &Chip) {
  bool IsNew = Chip.Hazards & Gfx12;
  if (I.is(Unit::Lds))
    return fitsField(Offset, 16);
  if (I.is(Unit::Buffer))
    return llvm::isUIntN(IsNew ? 23 : 12, Offset);
  if (Chip.Hazards & (Gfx6 | Gfx7 | Gfx8))
    return Offset == 0;
  return llvm::isIntN(flatOffsetBits(Chip), Offset) && (Offset >= 0 || IsNew || !I.is(Unit::Flat));
}

const Operand *wideOffset(const Function &F, const Instruction &I) {
  const Operand *Offset = F.WrittenAs == Form::Mir ? offsetOf(I) : nullptr;
  return keepIf(Offset && !fitsOffset(Offset->Value, I, F.Chip), Offset);
}

const Operand *wideOffsetOfPair(const Function &, const Instruction &I) {
  return findIn(offsetAndModifiersOf(I), [](const Operand &O) { return !fitsField(O.Value, 8); });
}

const Operand *wideScalarOffset(const Function &F, const Instruction &I) {
  if (F.WrittenAs != Form::Mir || !I.Op->Stem.ends_with("_IMM") || I.Op->Name.contains("_ci"))
    return nullptr;
  const Operand *Offset = offsetOf(I);
  Families Chip = F.Chip.Hazards;
  return keepIf(Offset && !(Chip & (Gfx6 | Gfx7) ? llvm::isUInt<8>(Offset->Value)
                            : Chip & Gfx8 ? llvm::isUInt<20>(Offset->Value)
                                          : llvm::isIntN(Chip & Gfx12 ? 24 : 21, Offset->Value)),
                Offset);
}

const Operand *vectorRegister(const Function &, const Instruction &I) {
  return findIn(explicitOperandsOf(I), [](const Operand &O) { return O.Reg.isPerLane(); });
}

const Operand *oddTuple(const Function &, const Instruction &I) {
  return findIn(explicitOperandsOf(I), [](const Operand &O) {
    return O.Reg.isPerLane() && O.Reg.Count > 1 && O.Reg.First % 2;
  });
}

/// A single register there stands for a pair.
const Operand *oddFirstVgpr(const Function &, const Instruction &I) {
  ArrayRef<Operand> Rest = I.sources();
  // An image's address comes just ahead of its resource.
  if (I.is(Unit::Image))
    Rest = Rest.take_until([](const Operand &O) { return O.Reg.isScalar(); }).take_back();
  return findIn(Rest.take_front(),
                [](const Operand &O) { return O.Reg.isPerLane() && O.Reg.First % 2; });
}

const Operand *accumulatorRegister(const Function &, const Instruction &I) {
  return findIn(explicitOperandsOf(I),
                [](const Operand &O) { return O.Reg.File == Bank::Accumulator; });
}

const Operand *scalarSource(const Function &, const Instruction &I) {
  return findIn(I.sources(), [](const Operand &O) { return O.Reg.isScalar(); });
}

const Operand *specialResult(const Function &, const Instruction &I) {
  return findIn(I.results(), [](const Operand &O) {
    return O.Reg.contains(cell::M0) || O.Reg.First - cell::Exec < 2;
  });
}

/// The first source follows `old`, which a comparison lacks. If it has no modifiers, none has.
const Operand *secondOfDpp(const Function &, const Instruction &I) {
  if (!I.has(Trait::Dpp))
    return nullptr;
  auto IsImmediate = [&](size_t At) { return I.source(At) && I.source(At)->isImmediate(); };
  size_t First = !I.is(Role::Compare) && !I.is(Role::CompareExec);
  const Operand *Second = I.source(First + (IsImmediate(First) ? 2 + IsImmediate(First + 2) : 1));
  return keepIf(Second && !Second->Reg.isPerLane(), Second);
}

/// The top bit of the register's number picks the half.
const Operand *highRegisterAsHalf(const Function &F, const Instruction &I) {
  if (F.WrittenAs != Form::Mir || !I.Op->Name.ends_with("16_e32"))
    return nullptr;
  bool AllAreHalves = !I.Op->Stem.contains("32") && !I.Op->Stem.contains("64");
  return findIn(explicitOperandsOf(I), [&](const Operand &O) {
    return O.Reg.File == Bank::Vector && (O.Reg.First - cell::Vgpr) & 128 &&
           (AllAreHalves || O.Reg.Part != Half::Both);
  });
}

/// False for any number that is an inline constant of some type, or may be a modifier.
bool isSurelyLiteral(int64_t Value) {
  auto IsHalf = [](uint16_t Bits) {
    constexpr uint16_t Floats[] = {0x3800, 0x3c00, 0x4000, 0x4400, 0x3118,
                                   0x3f00, 0x3f80, 0x4080, 0x3e22};
    return static_cast<uint16_t>(Bits + 16) <= 80 || llvm::is_contained(Floats, Bits & 0x7fff);
  };
  constexpr uint32_t InverseOfTwoPi = 0x3e22f983;
  return !llvm::isInt<12>(Value) && fitsField(Value, 32) && Value != InverseOfTwoPi &&
         !(IsHalf(Value) && IsHalf(Value >> 16));
}

bool isInlineDouble(int64_t Value) {
  constexpr int64_t InverseOfTwoPi = 0x3fc45f306dc9c882;
  return Value == InverseOfTwoPi ||
         llvm::is_contained({0.5, 1.0, 2.0, 4.0}, std::abs(llvm::bit_cast<double>(Value)));
}

/// A literal has 32 bits, which for a double are the upper ones.
const Operand *wideLiteral(const Function &F, const Instruction &I) {
  if (F.WrittenAs != Form::Mir)
    return nullptr;
  return findIn(I.sources(), [&](const Operand &O) {
    return O.isImmediate() && !fitsField(O.Value, 32) && !isInlineDouble(O.Value) &&
           (llvm::Lo_32(O.Value) || !I.Op->Stem.contains("_F64"));
  });
}

const Operand *wideShortConstant(const Function &F, const Instruction &I) {
  const Operand *O = I.find(Operand::Kind::Immediate);
  if (!O || F.WrittenAs != Form::Mir || I.IsFromInlineAsm)
    return nullptr;
  return keepIf(
      I.Op->Stem.ends_with("_U32") ? !llvm::isUInt<16>(O->Value) : !llvm::isInt<16>(O->Value), O);
}

const Operand *secondLiteral(const Function &F, const Instruction &I) {
  if (F.WrittenAs != Form::Mir || I.has(Trait::Dpp))
    return nullptr;
  std::optional<uint32_t> Held;
  return findIn(I.sources(), [&](const Operand &O) {
    // A scalar instruction has no modifiers that a small number could be.
    bool IsSmall = I.is(Unit::Salu) && llvm::isInt<12>(O.Value) && (O.Value < -16 || O.Value > 64);
    if (!O.isImmediate() || !(IsSmall || isSurelyLiteral(O.Value)))
      return false;
    return std::exchange(Held, O.Value).value_or(O.Value) != static_cast<uint32_t>(O.Value);
  });
}

const Operand *beyondConstantBus(const Function &F, const Instruction &I, unsigned Limit) {
  llvm::SmallVector<std::pair<Cell, uint32_t>, 4> Carried;
  return findIn(I.Operands, [&](const Operand &O) {
    bool IsScalar = O.Reg.isScalar() && O.isRead() && O.Reg.holdsValue() &&
                    (!O.IsImplicit || (O.Reg.First == cell::Vcc && accessOf(I, O, F.Chip).Count));
    if (!IsScalar && !(O.isImmediate() && isSurelyLiteral(O.Value) && !I.has(Trait::Dpp)))
      return false;
    if (std::pair<Cell, uint32_t> Value(O.Reg.First, O.Value); !llvm::is_contained(Carried, Value))
      Carried.push_back(Value);
    return Carried.size() > Limit;
  });
}

template <unsigned Limit> const Operand *scalarPast(const Function &F, const Instruction &I) {
  return beyondConstantBus(F, I, Limit);
}

const Operand *literalInLongForm(const Function &, const Instruction &I) {
  if (!I.Op->Name.ends_with("_e64"))
    return nullptr;
  return findIn(I.sources(),
                [](const Operand &O) { return O.isImmediate() && isSurelyLiteral(O.Value); });
}

/// The texts that several rows share.
constexpr llvm::StringRef
    Multipass = "the result of an instruction that takes several passes overlaps a source",
    MatrixOverlap = "the result of a matrix instruction overlaps a source",
    Replayed = "a scalar load that may be replayed overwrites its own address",
    Scratch = "a scratch access has a negative offset that the chip gets wrong",
    NegativeScalar = "a scalar load has a negative offset", IsNegative = "is a negative offset",
    Illegal = "the chip leaves such a load undefined",
    Unaligned = "a tuple of vector registers starts at an odd one",
    WrongBank = "an operand is in a register that the instruction cannot name",
    OtherRegister = "the encoder keeps its number, which names another register",
    WideConstant = "a constant does not fit its field",
    HasTwoSources =
        "V_ADD* V_SUB* V_MUL_* V_MIN* V_MAX* V_MED3_* V_AND_* V_OR* V_XOR* V_XNOR_* V_XAD_* V_LSH* "
        "V_ASHR* V_BFE_* V_BFI_* V_BFM_* V_ALIGN* V_PERM_* V_MAD_* V_FMA_F* V_SAD_* V_CMP* "
        "V_CNDMASK_*",
    TooWide = "an offset does not fit its field", Bus = "a vector instruction has too many scalars",
    Overlaps = "overlaps the result", PartlyOverlaps = "overlaps part of the result",
    LaterPass = "a later pass reads what an earlier one has already written",
    Replays =
        "if it crosses a page and faults, it runs again with part of its result as the address",
    DoesNotFit = "does not fit the field of the offset",
    Truncated = "the encoder drops the other bits", OneTooMany = "is one scalar too many",
    OneBus = "the constant bus cannot carry it",
    NotOnBus =
        "V_READLANE_* V_WRITELANE_* V_DUAL_* V_INTERP_* *_PSEUDO V_SET_INACTIVE_* V_INDIRECT_* "
        "V_MFMA_* V_WMMA_* V_SWMMAC_*",
    Allocator = "greedy", Selector = "amdgpu-isel", Folder = "si-fold-operands";

// clang-format off
constexpr OperandLimit Limits[] = {
    {"multipass-overlap", Multipass, Gfx950, "V_CVT_SCALEF32_PK32_* V_CVT_SCALEF32_SR_PK32_* V_CVT_SCALEF32_2XPK16_*", "",
     anyOverlap, Overlaps, LaterPass, documented("LLVM pull requests 117822 and 188809"), Allocator},
    {"multipass-overlap", Multipass, Gfx950, "V_CVT_SCALEF32_SR_PK_FP4_*", "",
     overlapButKeptBytes, Overlaps, LaterPass, believed("LLVM's VOP3Instructions.td"), Allocator},
    {"multipass-overlap", Multipass, AllChips,
     "V_QSAD_PK_U16_U8 V_MQSAD_* V_CVT_SCALE_PK* V_CVT_SCALEF32_PK8_* V_CVT_SCALEF32_PK16_* V_CVT_SCALEF32_SR_PK8_* V_CVT_SCALEF32_SR_PK16_*", "",
     anyOverlap, Overlaps, LaterPass, believed("LLVM's VOP3Instructions.td"), Allocator},
    {"multipass-overlap", Multipass, Gfx7 | Gfx8, "V_INTERP_P1_F32*", "",
     overlapOnSixteenBanks, Overlaps, LaterPass, believed("LLVM's SIInstructions.td"), Allocator},
    {"mad-overlap", "the result of a 64-bit multiply-add overlaps part of its addend", Gfx110x, "V_MAD_U64_U32 V_MAD_I64_I32", "",
     partlyOverlappedAddend, PartlyOverlaps, "the first half of the result is forwarded in place of the addend",
     documented("the erratum mad-intra-fwd-bug in LLVM's AMDGPU.td"), Allocator},
    {"matrix-overlap", MatrixOverlap, Gfx908 | Gfx90aUp, "V_MFMA_*", "",
     partlyOverlappedWideAddend, PartlyOverlaps, LaterPass, documented("the hardware's restriction in LLVM's VOP3PInstructions.td"), Allocator},
    {"matrix-overlap", MatrixOverlap, Gfx11 | Gfx12, "V_WMMA_* V_SWMMAC_*", "",
     overlapButAccumulator, Overlaps, LaterPass, believed("LLVM's VOP3PInstructions.td"), Allocator},
    {"replayed-address", Replayed, AllChips, "S_LOAD_* S_BUFFER_LOAD_*", "",
     replayedAddressIfOn, Overlaps, Replays, documented("LLVM's SMInstructions.td"), "si-load-store-opt",
     "the base may make up for the offset", /*IsCommon=*/true},
    {"replayed-address", Replayed, AllChips, "S_LOAD_* S_BUFFER_LOAD_*", "",
     replayedAddressIfOpen, Overlaps, Replays, {Grade::Cautious, "LLVM's SMInstructions.td; the target leaves XNACK open"}, "si-load-store-opt"},

    {"scalar-scale", "the scale of an MFMA is not in a VGPR", Gfx950, "V_MFMA_SCALE_* V_MFMA_LD_SCALE_*", "",
     misreadScale, "is a scale, and not a VGPR", "of a scalar or a constant the chip takes bits 30:23, and not the selected byte",
     documented("LLVM pull request 158117"), Selector, "the value may have been shifted for that"},
    {"constant-addend", "an MFMA adds a constant", Gfx908, "V_MFMA_*", "",
     constantAddend, "is the addend of an MFMA", "the chip cannot take a constant there",
     documented("the erratum mfma-inline-literal-bug in LLVM's AMDGPU.td"), Folder},
    {"packed-scalar", "a packed operation wants both floats of a scalar pair", Gfx125x, "V_PK_ADD_F32 V_PK_MUL_F32 V_PK_FMA_F32", "",
     scalarPairAsTwoFloats, "is read as two floats", "the chip reads one SGPR for both halves of the operation",
     documented("LLVM pull request 152465"), Selector, "the same value may be wanted in both", /*IsCommon=*/true},
    {"flat-offset", "a generic access has an offset that the chip ignores", Gfx101x, "FLAT_*", "",
     ignoredFlatOffset, "is the offset of a generic access", "the chip ignores it where the address is global",
     documented("the erratum flat-segment-offset-bug in LLVM's AMDGPU.td"), Selector},
    {"scratch-offset", Scratch, Gfx9, "SCRATCH_*", "",
     negativeFromScalarBase, "is a negative offset from an SGPR", "the access takes a page fault",
     documented("the erratum negative-scratch-offset-bug in LLVM's AMDGPU.td"), "prologepilog"},
    {"scratch-offset", Scratch, Gfx101x, "SCRATCH_*", "",
     negativeUnalignedFromVectorBase, "is a negative offset from a VGPR, and no multiple of 4", "the access goes to the wrong address",
     documented("the erratum negative-unaligned-scratch-offset-bug in LLVM's AMDGPU.td"), Selector},
    {"scalar-offset", NegativeScalar, Gfx11 | Gfx12, "S_LOAD_* S_BUFFER_LOAD_*", "",
     negativeScalarOffset, IsNegative, Illegal, documented("LLVM pull requests 89165 and 145504"), Selector},
    {"scalar-offset", NegativeScalar, Gfx9 | Gfx10, "S_LOAD_* S_BUFFER_LOAD_*", "",
     negativeScalarOffset, IsNegative, Illegal, believed("LLVM pull request 89165"), Selector},
    {"misaligned-lds", "a wide access to LDS is not aligned to its size", Gfx101x,
     "DS_READ_B64 DS_READ_B96 DS_READ_B128 DS_WRITE_B64 DS_WRITE_B96 DS_WRITE_B128", "",
     misalignedAcrossUnits, "may be misaligned", "outside CU mode the chip gets such an access wrong",
     documented("the erratum lds-misaligned-bug in LLVM's AMDGPU.td"), Selector},
    {"short-fp8", "an 8-bit float is converted by the short encoding", Gfx942, "V_CVT_F32_FP8 V_CVT_F32_BF8", "",
     sourceOfShortForm, "is not selected by SDWA", "that form of the conversion is unreliable",
     believed("the erratum cvt-fp8-vop1-bug in LLVM's AMDGPU.td"), Selector},
    {"dual-last-vgpr", "the partner of a double in a dual instruction reads the wave's last VGPR", Gfx125x, "V_DUAL_*", "",
     lastVgprBesideDouble, "is the last VGPR of the wave", "the chip reads another value",
     believed("LLVM pull request 224741"), "gcn-create-vopd"},

    {"offset-range", TooWide, AllChips, "BUFFER_* TBUFFER_* FLAT_* GLOBAL_* SCRATCH_* DS_*", "GLOBAL_INV GLOBAL_WB* DS_PARAM_* DS_DIRECT_*",
     wideOffset, DoesNotFit, Truncated, documented("the encodings in LLVM's SIInstrInfo.cpp"), "prologepilog"},
    {"offset-range", TooWide, AllChips, "DS_READ2* DS_WRITE2* DS_WRXCHG2*", "",
     wideOffsetOfPair, DoesNotFit, Truncated, documented("the encodings in LLVM's SIInstrInfo.cpp"), "si-load-store-opt"},
    {"offset-range", TooWide, AllChips, "S_LOAD_* S_BUFFER_LOAD_*", "",
     wideScalarOffset, DoesNotFit, Truncated, documented("the encodings in LLVM's SIInstrInfo.cpp"), Selector},
    {"vector-in-scalar", "a scalar instruction names a vector register", AllChips, "S_*", "S_NOP S_ENDPGM* *_PSEUDO",
     vectorRegister, "is in a scalar instruction", "the encoder keeps its number, which names an SGPR",
     documented("the register classes of LLVM's SOPInstructions.td"), "si-fix-sgpr-copies"},
    {"odd-tuple", Unaligned, Gfx90aUp | Gfx125x,
     "V_* DS_* FLAT_* GLOBAL_* SCRATCH_* BUFFER_* TBUFFER_* IMAGE_*", "*_PSEUDO V_INDIRECT_* *_TR_B6 *_TR6_*",
     oddTuple, "starts at an odd register", "the chip needs tuples at even ones", documented("LLVM's SIInstrInfo.cpp"), Allocator},
    {"odd-tuple", Unaligned, Gfx90aUp, "IMAGE_* DS_GWS_*", "",
     oddFirstVgpr, "is an odd register", "the chip reads it as the start of a tuple", documented("LLVM's SIInstrInfo.cpp"), Allocator},
    {"register-bank", WrongBank, Gfx908, "DS_* FLAT_* GLOBAL_* SCRATCH_* BUFFER_* TBUFFER_* IMAGE_*", "",
     accumulatorRegister, "is an AGPR in a memory instruction", OtherRegister, documented("LLVM's SIInstrInfo.cpp"), "prologepilog"},
    {"register-bank", WrongBank, Gfx908, "V_ACCVGPR_WRITE_B32", "",
     scalarSource, "is an SGPR that goes to an AGPR", "this chip can move only a VGPR or a constant there",
     documented("LLVM's SIInstrInfo.cpp"), "postrapseudos"},
    {"register-bank", WrongBank, AllChips, "S_LOAD_* S_BUFFER_LOAD_*", "",
     specialResult, "is the result of a scalar load", "a load cannot write M0 or exec",
     documented("the register classes of LLVM's SMInstructions.td"), Allocator},
    {"dpp-source", "the second source of a DPP instruction is not a VGPR", Gfx110x, HasTwoSources, "",
     secondOfDpp, "is the second source, and not a VGPR", "before gfx11.5 DPP takes only a VGPR there",
     documented("LLVM pull request 67461"), "gcn-dpp-combine"},
    {"wide-constant", WideConstant, AllChips & ~Gfx125x, "S_* V_*", "*_PSEUDO *_INDIRECT_* V_SET_INACTIVE_* S_NOP S_ENDPGM*",
     wideLiteral, "needs more than 32 bits", Truncated, documented("LLVM's SIInstrInfo.cpp"), Folder},
    {"wide-constant", WideConstant, AllChips, "S_MOVK_* S_CMOVK_* S_ADDK_* S_MULK_* S_CMPK_*", "",
     wideShortConstant, "needs more than 16 bits", Truncated, documented("LLVM's SIInstrInfo.cpp"), "si-shrink-instructions"},
    {"two-literals", "an instruction has two different literals", AllChips, "S_* V_*",
     "*_PSEUDO *_INDIRECT_* V_SET_INACTIVE_* S_SET* S_WAIT* S_NOP S_ENDPGM* S_PREFETCH_* S_BUFFER_* S_ATC_*",
     secondLiteral, "is a second literal", "there is room for one, which then stands for both",
     documented("LLVM's SIInstrInfo.cpp"), Folder},
    {"half-range", "a short 16-bit instruction names a VGPR above v127", Gfx11 | Gfx12, "V_*", "V_CVT_PK_* V_SAT_PK_*",
     highRegisterAsHalf, "is above v127 in a short 16-bit instruction", "that bit of its number picks the upper half of another register",
     documented("the Lo128 classes of LLVM's SIRegisterInfo.td"), "si-shrink-instructions"},
    {"constant-bus", Bus, UpToGfx9, "V_*", NotOnBus,
     scalarPast<1>, OneTooMany, OneBus, documented("LLVM's GCNSubtarget.cpp"), Folder},
    {"constant-bus", Bus, Gfx10 | Gfx11 | Gfx12, "V_*", NotOnBus,
     scalarPast<2>, OneTooMany, OneBus, documented("LLVM's GCNSubtarget.cpp"), Folder},
    {"constant-bus", Bus, Gfx10 | Gfx11 | Gfx120x, "V_LSHLREV_B64 V_LSHRREV_B64 V_ASHRREV_I64", "",
     scalarPast<1>, OneTooMany, OneBus, documented("LLVM's GCNSubtarget.cpp"), Folder},
    {"long-literal", "a 64-bit encoding has a literal", UpToGfx9, "V_*", NotOnBus,
     literalInLongForm, "is a literal in a 64-bit encoding", "before gfx10 there is no room for it",
     documented("LLVM's SIInstrInfo.cpp"), Folder},
};
// clang-format on
static_assert(std::size(Limits) <= 64);

} // namespace

ArrayRef<OperandLimit> allOperandLimits() { return Limits; }

uint64_t operandLimitsOn(const Opcode &Op) {
  static const OpcodeTable<uint64_t> Table([](const Opcode &Op) {
    uint64_t Found = 0;
    for (auto [Index, Limit] : llvm::enumerate(Limits))
      if (Op.matches(Limit.Patterns) && !Op.matches(Limit.Exceptions))
        Found |= uint64_t{1} << Index;
    return Found;
  });
  return Table[Op];
}

} // namespace amdgpulint
