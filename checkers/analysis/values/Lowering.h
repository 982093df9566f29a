/// \file
/// Turns a snapshot into a program. What an instruction reads and writes follows from its opcode:
/// the implicit operands that passes add, drop and get wrong count only where nothing else tells.
#pragma once

#include "checkers/analysis/values/Emitter.h"
#include "checkers/model/semantics/Behaviour.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint::values {

/// What is known of the functions that a call may reach: what each was seen to change.
using CalleeWrites = llvm::StringMap<ChangedHalves>;

/// \p F is one of \p Both.
Program lower(const Function &F, const Snapshots &Both, const CalleeWrites &Callees);

/// \name One instruction of each kind. Its writes are left for the caller to commit.
/// @{
/// \p SetsScc is false if nothing can read what it leaves in SCC.
void lowerArithmetic(Emitter &E, const Instruction &I, Behaviour Kind, bool SetsScc);
void lowerTransfer(Emitter &E, const Instruction &I);
void lowerSpill(Emitter &E, const Instruction &I);
void lowerMove(Emitter &E, const Instruction &I, Behaviour Kind);
void lowerLaneMove(Emitter &E, const Instruction &I);
void lowerOpaque(Emitter &E, const Instruction &I, Behaviour Kind);
void lowerEffect(Emitter &E, const Instruction &I, Behaviour Kind);
void lowerCall(Emitter &E, const Instruction &I, const CalleeWrites &Callees);
void lowerReturn(Emitter &E, const Instruction &I);
/// @}

/// 1 in the lanes where a comparison of two floats holds.
Slot compareFloats(Emitter &E, Slot A, Slot B, uint8_t HoldsFor);

/// The fields of a DPP instruction that say which lane each lane reads.
class LaneShuffle {
public:
  /// Takes its operands off the end of \p Sources.
  LaneShuffle(Emitter &E, const Instruction &I, llvm::ArrayRef<Operand> &Sources);

  Slot move(Slot Value) const;
  /// \p Old in the lanes that the instruction does not write.
  Slot choose(Slot Result, Slot Old) const;

private:
  Emitter &E;
  Slot SourceLanes = slot::Zero, IsWritten = slot::Zero;
};

} // namespace amdgpulint::values
