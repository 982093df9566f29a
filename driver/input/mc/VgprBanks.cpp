/// \file
/// Sources: LLVM's AMDGPULowerVGPREncoding.cpp, and `getVGPRLoweringOperandTables`.
#include "driver/input/mc/VgprBanks.h"

#include "checkers/analysis/ForwardFlow.h"
#include "checkers/model/WaveEffects.h"

#include "llvm/MC/MCInstrDesc.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

enum Slot : unsigned { Source0, Source1, Source2, Destination, NoSlot };

/// The slots of the sources of one ALU operation, in order.
llvm::SmallVector<Slot, 6> aluSlotsOf(StringRef Name, bool IsLongDual) {
  if (Name.contains("_LD_SCALE"))
    return {};
  if (Name.contains("FMAMK_"))
    return {Source0, Source2};
  if (!Name.starts_with("V_DUAL_") || Name.starts_with("V_DUAL_FMA_") ||
      (IsLongDual && Name.starts_with("V_DUAL_CNDMASK_")))
    return {Source0, Source1, Source2};
  if (Name.starts_with("V_DUAL_MOV_"))
    return {Source0};
  return {Source0, Source1};
}

/// The slots of all the sources of an ALU instruction, or of the VGPR sources of any other.
llvm::SmallVector<Slot, 6> sourceSlotsOf(const Instruction &I) {
  const Opcode &Op = *I.Op;
  if (Op.has(Trait::Dual)) {
    auto [X, Y] = Op.Stem.split("_X_");
    llvm::SmallVector<Slot, 6> Both = aluSlotsOf(X, Op.Name.contains("_e96"));
    Both.append(aluSlotsOf(Y, false));
    return Both;
  }
  // LLVM lists the base of an indexed destination as a source.
  if (Op.Stem.starts_with("V_MOVREL") && I.results().empty())
    return {Destination, Source0};
  if (Op.is(Unit::Valu))
    return aluSlotsOf(Op.Stem, false);
  bool DataComesFirst = I.results().empty() && (Op.has(Trait::Store) || Op.has(Trait::Atomic));
  if (Op.has(Trait::LdsDma) || (Op.is(Unit::Buffer) && DataComesFirst))
    return {Destination, Source0};
  if (DataComesFirst && (Op.is(Unit::Scratch) || Op.matches("*_ADDTID*")))
    return {Source1, Source0};
  return {Source0, Source1, Source2};
}

/// The banks as `s_set_vgpr_msb` takes them, two bits a slot, and which of the bits are known.
class BankSetting {
public:
  struct State {
    uint8_t Bits = 0, Known = 0xff;
  };

  explicit BankSetting(const Target &Chip) : Chip(Chip) {}

  State entry() const { return {}; }

  void step(State &Now, const Instruction &I) const {
    static const OpcodeTable<bool> SetsBanks(
        [](const Opcode &Op) { return Op.matches("S_SET_VGPR_MSB"); });
    if (SetsBanks[*I.Op] && !I.Operands.empty()) {
      Now = {static_cast<uint8_t>(I.Operands.front().Value)};
    } else if (std::optional<HardwareWrite> Write = hardwareWriteOf(I, hwreg::Mode)) {
      if (Write->Value && Chip.has(feature::SetregSetsBanks))
        Write = {~0U, static_cast<uint32_t>(I.sources().front().Value)};
      uint8_t Written = fromMode(Write->Bits);
      Now.Bits = (Now.Bits & ~Written) | (fromMode(Write->Value.value_or(0)) & Written);
      Now.Known = Write->Value ? Now.Known | Written : Now.Known & ~Written;
    }
  }

  bool join(State &Into, const State &From) const {
    uint8_t Agreed = Into.Known & From.Known & ~(Into.Bits ^ From.Bits);
    return std::exchange(Into.Known, Agreed) != Agreed;
  }

private:
  /// MODE has them in bits 19:12, with the destination first.
  static uint8_t fromMode(uint32_t Mode) { return llvm::rotr<uint8_t>(Mode >> 12, 2); }

  const Target &Chip;
};

} // namespace

BankSlots bankSlotsOf(const Instruction &I, const llvm::MCInstrDesc &Desc) {
  // LLVM ties the accumulator of a WMMA to its result, but the encoding names both.
  bool FollowsTies = !I.Op->Stem.starts_with("V_WMMA_");
  llvm::SmallVector<Slot, 6> Sources = sourceSlotsOf(I);
  llvm::SmallVector<Slot, 16> Found;
  BankSlots Slots = {};
  size_t Next = 0;
  for (auto [Index, Info] : llvm::enumerate(Desc.operands().take_front(I.Operands.size()))) {
    const Operand &O = I.Operands[Index];
    int Tied = Desc.getOperandConstraint(Index, llvm::MCOI::TIED_TO);
    Slot &In = Found.emplace_back(NoSlot);
    // The second result of a swap is its source.
    if (O.IsDef)
      In = Index == 0 || I.has(Trait::Dual) ? Destination : Source0;
    else if (Tied >= 0 && FollowsTies)
      In = Found[Tied];
    else if ((I.is(Unit::Valu) ? Info.RegClass >= 0 : O.Reg.isPerLane()) && Next < Sources.size())
      In = Sources[Next++];
    if (In != NoSlot && O.Reg.isPerLane())
      Slots[In] |= 1U << Index;
  }
  return Slots;
}

std::optional<InstrId> applyVgprBanks(Function &F, llvm::ArrayRef<BankSlots> Slots) {
  std::optional<InstrId> FirstUnknown;
  BankSetting Problem(F.Chip);
  ForwardFlow(F, Problem).forEach([&](const Instruction &I, BankSetting::State Before) {
    InstrId Id = F.idOf(I);
    llvm::MutableArrayRef<Operand> Own;
    for (auto [Index, Members] : llvm::enumerate(Slots[Id])) {
      unsigned Bank = Before.Bits >> 2 * Index & 3;
      if (Members && (Before.Known >> 2 * Index & 3) != 3 && !FirstUnknown)
        FirstUnknown = Id;
      if (!Members || !Bank)
        continue;
      if (Own.empty())
        F.Instructions[Id].Operands = Own = F.Instructions[Id].Operands.copy(*F.Arena);
      for (auto [Position, O] : llvm::enumerate(Own))
        if (Members >> Position & 1)
          O.Reg.First += Bank * VgprsPerBank;
    }
  });
  return FirstUnknown;
}

} // namespace amdgpulint
