/// \file
/// Sources: LLVM's AMDGPULowerVGPREncoding.cpp, and `getVGPRLoweringOperandTables`.
#include "driver/input/mc/VgprBanks.h"

#include "checkers/analysis/ForwardFlow.h"

#include "llvm/MC/MCInstrDesc.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

using enum BankSlot;

/// The slots of the sources of one ALU operation, in order.
llvm::SmallVector<BankSlot, 6> aluSlotsOf(StringRef Name, bool IsLongDual) {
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
llvm::SmallVector<BankSlot, 6> sourceSlotsOf(const Instruction &I) {
  const Opcode &Op = *I.Op;
  if (Op.has(Trait::Dual)) {
    auto [X, Y] = Op.Stem.split("_X_");
    llvm::SmallVector<BankSlot, 6> Both = aluSlotsOf(X, Op.Name.contains("_e96"));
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

} // namespace

BankSlots bankSlotsOf(const Instruction &I, const llvm::MCInstrDesc &Desc) {
  // LLVM ties the accumulator of a WMMA to its result, but the encoding names both.
  bool FollowsTies = !I.Op->Stem.starts_with("V_WMMA_");
  llvm::SmallVector<BankSlot, 6> Sources = sourceSlotsOf(I);
  llvm::SmallVector<BankSlot, 16> Found;
  BankSlots Slots = {};
  size_t Next = 0;
  for (auto [Index, Info] : llvm::enumerate(Desc.operands().take_front(I.Operands.size()))) {
    const Operand &O = I.Operands[Index];
    int Tied = Desc.getOperandConstraint(Index, llvm::MCOI::TIED_TO);
    BankSlot &In = Found.emplace_back(NoSlot);
    // The second result of a swap is its source.
    if (O.IsDef)
      In = Index == 0 || I.has(Trait::Dual) ? Destination : Source0;
    else if (Tied >= 0 && FollowsTies)
      In = Found[Tied];
    else if ((I.is(Unit::Valu) ? Info.RegClass >= 0 : O.Reg.isPerLane()) && Next < Sources.size())
      In = Sources[Next++];
    if (In != NoSlot && O.Reg.isPerLane())
      Slots[static_cast<size_t>(In)] |= 1U << Index;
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
      std::optional<unsigned> Bank = Before.bankOf(static_cast<BankSlot>(Index));
      if (Members && !Bank && !FirstUnknown)
        FirstUnknown = Id;
      if (!Members || !Bank.value_or(0))
        continue;
      if (Own.empty())
        F.Instructions[Id].Operands = Own = F.Instructions[Id].Operands.copy(*F.Arena);
      for (auto [Position, O] : llvm::enumerate(Own))
        if (Members >> Position & 1)
          O.Reg.First += *Bank * VgprsPerBank;
    }
  });
  return FirstUnknown;
}

} // namespace amdgpulint
