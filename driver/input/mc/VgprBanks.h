/// \file
/// Gives encoded code for gfx1250 its true registers, as MIR has them. See `BankSetting`.
#pragma once

#include "checkers/analysis/BankSetting.h"

namespace llvm {
class MCInstrDesc;
} // namespace llvm

namespace amdgpulint {

/// For each `BankSlot`, a bit for each operand that is in it.
using BankSlots = std::array<uint16_t, 4>;

/// \p I is as it was decoded, and \p Desc is LLVM's description of its opcode.
BankSlots bankSlotsOf(const Instruction &I, const llvm::MCInstrDesc &Desc);

/// Moves the operands of \p F into their banks. \p Slots has an entry for each instruction. Returns
/// the first instruction with an operand whose bank cannot be told, if there is one.
std::optional<InstrId> applyVgprBanks(Function &F, llvm::ArrayRef<BankSlots> Slots);

} // namespace amdgpulint
