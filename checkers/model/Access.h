/// \file
/// What an instruction really reads and writes. Its operands say both more and less than that: some
/// only mark liveness, one opcode serves chips that differ, and a buggy pass that changes an opcode
/// may leave the old implicit operands behind. So the opcode has the last word.
#pragma once

#include "checkers/model/Instruction.h"
#include "checkers/model/Target.h"

namespace amdgpulint {

/// How closely an operand is tied to what the hardware does. Each includes those before it.
enum class Touch : uint8_t {
  Direct,
  /// The `exec` that masks an instruction, and the tuple that an indexed move picks from.
  Indirect,
  /// A value that only has to be there: an argument, a result, or the half that a load keeps.
  Declared,
};

/// For the operands that `accessOf` cannot answer for at a glance.
Register refinedAccessOf(const Instruction &I, const Operand &O, const Target &Chip, Touch UpTo);

/// The part of its register that \p O, an element of `I.Operands`, reads or writes; often nothing.
inline Register accessOf(const Instruction &I, const Operand &O, const Target &Chip,
                         Touch UpTo = Touch::Declared) {
  if (!O.Reg.Count || (O.IsUndef && !O.IsDef))
    return {};
  bool IsPlain = !O.IsImplicit && (I.is(Unit::Valu) || I.is(Unit::Salu));
  return IsPlain ? O.Reg : refinedAccessOf(I, O, Chip, UpTo);
}

/// The first operand through which \p I reads or writes \p C, or null.
const Operand *operandReading(const Instruction &I, Cell C, const Target &Chip);
const Operand *operandWriting(const Instruction &I, Cell C, const Target &Chip);

/// The operands of \p I, with the implicit ones that its opcode calls for and that it lacks. Empty
/// if they are right as they stand.
llvm::SmallVector<Operand, 0> correctedOperands(const Instruction &I);

/// Whether \p I reads and writes only for the lanes that `exec` has on.
bool obeysExec(const Instruction &I);

/// `IMPLICIT_DEF`, or the `KILL` that a copy of an undefined register becomes.
bool leavesUndefined(const Instruction &I);

/// Whether that one of its four sources is enabled.
bool exportsSource(const Instruction &Export, unsigned Index);
/// Whether a DS instruction has its `gds` bit set.
bool usesGds(const Instruction &I, const Target &Chip);

/// The half of its data register that a memory instruction loads or stores.
Half dataHalfOf(const Opcode &Op);

/// Whether it takes what it reads from SCC or VCC as a carry.
bool takesCarry(const Opcode &Op);

/// Whether it sends M0 along with a message, which may have no use for it.
bool sendsM0(const Opcode &Op);

} // namespace amdgpulint
