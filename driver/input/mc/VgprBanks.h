/// \file
/// gfx1250 has 1,024 VGPRs, and an encoding has room for the numbers of 256. MODE gives the bank of
/// each of four operand slots. Rules see the true registers, as they do in MIR.
#pragma once

#include "checkers/model/Function.h"

namespace llvm {
class MCInstrDesc;
} // namespace llvm

namespace amdgpulint {

constexpr unsigned VgprsPerBank = 256;

/// For each slot, in the order of `s_set_vgpr_msb`'s fields, a bit for each operand that is in it.
using BankSlots = std::array<uint16_t, 4>;

/// \p I is as it was decoded, and \p Desc is LLVM's description of its opcode.
BankSlots bankSlotsOf(const Instruction &I, const llvm::MCInstrDesc &Desc);

/// Moves the operands of \p F into their banks. \p Slots has an entry for each instruction. Returns
/// the first instruction with an operand whose bank cannot be told, if there is one.
std::optional<InstrId> applyVgprBanks(Function &F, llvm::ArrayRef<BankSlots> Slots);

} // namespace amdgpulint
