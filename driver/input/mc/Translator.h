/// \file
/// Turns LLVM's decoded instructions into the model's, with the operands that MIR would have.
#pragma once

#include "checkers/model/Instruction.h"
#include "checkers/model/Target.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class MCInst;
class MCOperand;
} // namespace llvm

namespace amdgpulint {

struct Machine;

class Translator {
public:
  Translator(const Machine &Mc, Target Chip) : Mc(Mc), Chip(std::move(Chip)) {}

  /// \p Bytes is the encoding of \p Inst. The operands last until the next call.
  Instruction translate(const llvm::MCInst &Inst, llvm::ArrayRef<uint8_t> Bytes);

private:
  /// What all instructions of one opcode share.
  struct Shape {
    const Opcode *Op = nullptr;
    llvm::SmallVector<Operand, 3> Implicit;
    /// Its immediates are this wide, and signed as in MIR.
    unsigned ImmediateBits = 32;
    /// Its second operand is the old destination, for the lanes that DPP does not write.
    bool HasDppOld = false;
  };

  const Shape &shapeOf(unsigned LlvmOpcode);
  Operand operandOf(const llvm::MCOperand &From, const Shape &Of);
  Register registerOf(unsigned LlvmRegister);
  void applyEncodingBits(const Shape &Of, llvm::ArrayRef<uint8_t> Bytes);

  const Machine &Mc;
  const Target Chip;
  llvm::DenseMap<unsigned, Shape> Shapes;
  llvm::DenseMap<unsigned, Register> Registers;
  llvm::SmallVector<Operand, 16> Operands;
};

} // namespace amdgpulint
