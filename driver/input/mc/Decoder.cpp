#include "driver/input/mc/Decoder.h"

#include "driver/input/mc/Machine.h"
#include "driver/input/mc/Translator.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/Support/Endian.h"

#include <array>
#include <cstring>

using llvm::ArrayRef;
using llvm::support::endian::read16le;
using llvm::support::endian::read32le;
using llvm::support::endian::read64le;

namespace amdgpulint {
namespace {

/// Past this the cache starts afresh, so that memory does not grow with the library.
constexpr size_t MaxCacheBytes = 32 << 20;

constexpr Decoded NoInstruction;
constexpr Decoded Zeros{.IsPadding = true};

Flow flowOf(const Opcode &Op) {
  if (Op.isBranch())
    return Op.is(Role::Branch) ? Flow::Branch : Flow::Fork;
  if (Op.is(Role::IndirectJump))
    return Flow::Jump;
  if (Op.is(Role::Call))
    return Flow::Call;
  bool Stops = Op.is(Role::EndProgram) || Op.is(Role::Return) || Op.Stem == "S_CODE_END";
  return Stops ? Flow::Stop : Flow::Next;
}

/// A plain copy of `exec` does not count, since a 64-bit ballot makes one in wave32 too.
uint8_t maskWidthOf(const Instruction &I) {
  if (!I.is(Unit::Salu))
    return 0;
  auto Touches = [&](Cell C) { return I.writes(C) || (I.is(Role::Bitwise) && I.reads(C)); };
  return Touches(cell::Exec + 1) ? 64 : Touches(cell::Exec) ? 32 : 0;
}

/// The eighth bit of a field stays in the pattern: in a 16-bit instruction it picks the half.
constexpr uint64_t NumberMask = 0x7f;
/// The pattern puts register N times this in field N, which is aligned for a tuple of any size.
constexpr unsigned MarkerStep = 8;

/// The lowest bit of each field that holds a VGPR. A source has a ninth bit that says so.
llvm::SmallVector<unsigned, 4> fieldsOf(uint64_t Bits, const Target &Chip) {
  llvm::SmallVector<unsigned, 4> Fields;
  auto AddIf = [&](bool IsVgpr, unsigned Position) {
    if (IsVgpr)
      Fields.push_back(Position);
  };
  uint32_t First = Bits;
  if (First >> 31 == 0) {
    bool IsVop1 = First >> 25 == 0x3f, IsVopc = First >> 25 == 0x3e;
    AddIf(First >> 8 & 1, 0);
    AddIf(!IsVop1, 9);
    AddIf(!IsVopc, 17);
  } else if (First >> 26 == (Chip.Major < 10 ? 0x34 : 0x35)) {
    bool IsComparison = (First >> 16 & 0x3ff) < 0x100;
    AddIf(!IsComparison, 0);
    for (unsigned Source : {32, 41, 50})
      AddIf(Bits >> (Source + 8) & 1, Source);
  }
  return Fields;
}

/// Most distinct encodings are vector ALU instructions that differ only in their VGPRs, and LLVM's
/// decoder is slow. So it is given the encoding with fixed numbers in those fields, which it has
/// mostly seen before, and the real numbers are put back afterwards.
class VgprPattern {
public:
  /// For the VOP1, VOP2, VOPC or VOP3 instruction that \p Bytes start with.
  static std::optional<VgprPattern> of(llvm::ArrayRef<uint8_t> Bytes, const Target &Chip) {
    VgprPattern Pattern;
    Pattern.Size = std::min(Bytes.size(), Pattern.Bytes.size());
    std::copy_n(Bytes.begin(), Pattern.Size, Pattern.Bytes.begin());
    uint64_t Bits = llvm::support::endian::read64le(Pattern.Bytes.data());
    for (unsigned Position : fieldsOf(Bits, Chip)) {
      uint64_t Marker = MarkerStep * Pattern.Numbers.size();
      Pattern.Numbers.push_back(Bits >> Position & NumberMask);
      Bits = (Bits & ~(NumberMask << Position)) | Marker << Position;
    }
    if (Pattern.Numbers.empty())
      return std::nullopt;
    llvm::support::endian::write64le(Pattern.Bytes.data(), Bits);
    return Pattern;
  }

  llvm::ArrayRef<uint8_t> bytes() const { return llvm::ArrayRef(Bytes).take_front(Size); }

  /// Turns what `bytes` decode to into the real instruction. Fails if the fields were not the
  /// instruction's VGPRs, or not all of them.
  bool apply(Instruction &I, llvm::BumpPtrAllocator &Arena) const {
    // These have a VGPR in a word of their own.
    if (I.has(Trait::Dpp) || I.has(Trait::Sdwa) || I.has(Trait::Matrix))
      return false;
    llvm::MutableArrayRef<Operand> Operands = I.Operands.copy(Arena);
    unsigned Found = 0;
    for (Operand &O : Operands) {
      if (!O.Reg.isPerLane())
        continue;
      unsigned Marker = O.Reg.First & NumberMask, Field = Marker / MarkerStep;
      if (Marker % MarkerStep || Field >= Numbers.size())
        return false;
      O.Reg.First += Numbers[Field] - Marker;
      Found |= 1U << Field;
    }
    I.Operands = Operands;
    return Found + 1 == 1U << Numbers.size();
  }

private:
  /// Room for a scaled matrix instruction, which starts as VOP3 does.
  std::array<uint8_t, 16> Bytes{};
  size_t Size = 0;
  /// What each field really holds.
  llvm::SmallVector<uint8_t, 4> Numbers;
};

/// LLVM 22 decodes gfx1250's tensor operations and scaled WMMAs only if their unused fields hold
/// what it would put there, and AMD's own assembler leaves them clear. Returns whether it is one of
/// them.
bool fillUnusedFields(llvm::MutableArrayRef<uint32_t> Words) {
  auto Fill = [](uint32_t &Word, uint32_t Field, uint32_t Value) {
    Word = (Word & ~Field) | Value;
  };
  uint32_t Operation = Words[0] >> 16;
  if ((Words[0] & 0xfc3f8000) == 0xd0310000) {
    // `dmask` and `dim`; the fifth address.
    Fill(Words[0], 0x03c00007, 0x00400001);
    Fill(Words[1], 0xff000000, 0x7c000000);
  } else if (Operation == 0xcc35 || Operation == 0xcc3a) {
    // The third source of the scale load, which the WMMA follows.
    Fill(Words[1], 0x07fc0000, 0x04000000);
    if (Words.size() >= 4)
      fillUnusedFields(Words.drop_front(2));
  } else if (Operation == 0xcc88) {
    // `op_sel_hi`, of the WMMA on f4.
    Words[0] |= 0x4000;
    Words[1] |= 0x18000000;
  } else {
    return false;
  }
  return true;
}

/// The encodings seen so far, by length. In the first two maps, null says that the instruction is
/// longer.
struct Cache {
  llvm::DenseMap<uint64_t, const Decoded *> OneWord, TwoWords;
  llvm::DenseMap<llvm::StringRef, const Decoded *> ThreeWords;
  std::shared_ptr<llvm::BumpPtrAllocator> Arena = std::make_shared<llvm::BumpPtrAllocator>();

  const Decoded *find(ArrayRef<uint8_t> Bytes) const {
    auto Short = OneWord.find(read32le(Bytes.data()));
    if (Short == OneWord.end() || (!Short->second && Bytes.size() < 8))
      return nullptr;
    if (Short->second)
      return Short->second;
    auto Long = TwoWords.find(read64le(Bytes.data()));
    if (Long == TwoWords.end())
      return nullptr;
    return Long->second ? Long->second : ThreeWords.lookup(llvm::toStringRef(Bytes.take_front(12)));
  }

  const Decoded &insert(ArrayRef<uint8_t> Bytes, const Decoded &New) {
    const Decoded &D = *new (*Arena) Decoded(New);
    // A scale load is also the first half of a scaled matrix instruction.
    if (D.Size > 12 || D.Model.Op->Stem.contains("_LD_SCALE"))
      return D;
    ArrayRef<uint8_t> Encoding = Bytes.take_front(D.Size);
    OneWord[read32le(Encoding.data())] = D.Size == 4 ? &D : nullptr;
    if (D.Size >= 8)
      TwoWords[read64le(Encoding.data())] = D.Size == 8 ? &D : nullptr;
    if (D.Size == 12)
      ThreeWords[llvm::toStringRef(Encoding).copy(*Arena)] = &D;
    return D;
  }
};

} // namespace

class Decoder::Impl {
public:
  explicit Impl(const Target &Chip)
      : Mc(Chip, Chip.isWave32() ? "+wavefrontsize32" : "+wavefrontsize64"), Chip(Chip),
        ToModel(Mc, Chip),
        Disassembler(Mc.Backend.createMCDisassembler(*Mc.Subtarget, Mc.Context)) {}

  const Decoded &at(ArrayRef<uint8_t> Bytes) {
    if (Bytes.size() < 4)
      return NoInstruction;
    const Decoded *Known = Seen.find(Bytes);
    return Known ? *Known : decodeNew(Bytes);
  }

  /// The size of the instruction, or 0 if there is none.
  uint64_t disassemble(ArrayRef<uint8_t> Bytes, llvm::MCInst &Inst) const {
    std::array<uint32_t, 4> Words = {};
    if (Chip.has(feature::VgprBanks)) {
      size_t Known = std::min(Bytes.size(), sizeof Words);
      std::memcpy(Words.data(), Bytes.data(), Known);
      if (fillUnusedFields(Words))
        Bytes = {reinterpret_cast<const uint8_t *>(Words.data()), Known};
    }
    uint64_t Size = 0;
    bool IsValid = false;
    crashIn([&] { IsValid = Disassembler->getInstruction(Inst, Size, Bytes, 0, llvm::nulls()); });
    return IsValid && llvm::all_of(Inst, std::mem_fn(&llvm::MCOperand::isValid)) ? Size : 0;
  }

  Machine Mc;
  Cache Seen;

private:
  const Decoded &decodeNew(ArrayRef<uint8_t> Bytes) {
    if (std::optional<VgprPattern> Pattern = VgprPattern::of(Bytes, Chip)) {
      const Decoded *Known = Seen.find(Pattern->bytes());
      Decoded D = Known ? *Known : decodeWithLlvm(Pattern->bytes());
      D.IsPadding = read32le(Bytes.data()) == 0;
      if (D.Goes == Flow::Next && Pattern->apply(D.Model, *Seen.Arena))
        return Seen.insert(Bytes, D);
    }
    return decodeWithLlvm(Bytes);
  }

  const Decoded &decodeWithLlvm(ArrayRef<uint8_t> Bytes) {
    uint32_t FirstWord = read32le(Bytes.data());
    llvm::MCInst Inst;
    ArrayRef<uint8_t> Encoding = Bytes.take_front(disassemble(Bytes, Inst));
    if (Encoding.empty())
      return FirstWord ? NoInstruction : Zeros;
    Decoded D{ToModel.translate(Inst, Encoding)};
    const Opcode &Op = *D.Model.Op;
    if (Chip.has(feature::VgprBanks))
      D.Banked = bankSlotsOf(D.Model, Mc.Opcodes->get(Inst.getOpcode()));
    D.Model.Operands = D.Model.Operands.copy(*Seen.Arena);
    D.Size = Encoding.size();
    D.Goes = flowOf(Op);
    D.IsPadding = !FirstWord || Op.is(Role::Nop) || Op.Stem == "S_CODE_END";
    D.MaskWidth = maskWidthOf(D.Model);
    const Operand *Immediate = D.Model.find(Operand::Kind::Immediate);
    if (Immediate && Op.isBranch())
      D.Displacement = 4 * static_cast<int16_t>(read16le(Encoding.data()));
    else if (Immediate && Op.Stem == "S_ADD_PC_I64")
      D.Displacement = Immediate->Value;
    return Seen.insert(Encoding, D);
  }

  const Target Chip;
  Translator ToModel;
  std::unique_ptr<llvm::MCDisassembler> Disassembler;
};

Decoder::Decoder(const Target &Chip) : Self(std::make_unique<Impl>(Chip)) {}
Decoder::~Decoder() = default;

std::shared_ptr<llvm::BumpPtrAllocator> Decoder::arena() const { return Self->Seen.Arena; }

std::vector<Slot> Decoder::decode(ArrayRef<uint8_t> Bytes, uint32_t Offset) {
  if (Self->Seen.Arena->getBytesAllocated() > MaxCacheBytes)
    Self->Seen = Cache();
  std::vector<Slot> Slots;
  Slots.reserve(Bytes.size() / 4);
  for (uint32_t At = 0; At < Bytes.size(); At += Slots.back().What->Size)
    Slots.push_back({&Self->at(Bytes.drop_front(At)), Offset + At});
  return Slots;
}

std::string Decoder::print(ArrayRef<uint8_t> Bytes) const {
  const Machine &Mc = Self->Mc;
  std::unique_ptr<llvm::MCInstPrinter> Printer(
      Mc.Backend.createMCInstPrinter(Mc.Triple, 0, *Mc.Syntax, *Mc.Opcodes, *Mc.Registers));
  llvm::MCInst Inst;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  if (Self->disassemble(Bytes, Inst))
    Printer->printInst(&Inst, 0, "", *Mc.Subtarget, Out);
  return llvm::StringRef(Text).trim().str();
}

} // namespace amdgpulint
