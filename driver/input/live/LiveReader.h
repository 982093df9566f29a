/// \file
/// Reads a MachineFunction of the embedded LLVM into the model, without going through text.
#pragma once

#include "checkers/model/Function.h"

namespace llvm {
class DILocation;
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace amdgpulint {

/// Remembers what each of LLVM's opcode and register numbers means, so keep one for a whole module.
class LiveReader {
public:
  /// Each instruction's `Origin` is its id. \p Locations gets its debug location, or null.
  Function read(const llvm::MachineFunction &Live,
                std::vector<const llvm::DILocation *> &Locations);

private:
  Register physicalRegister(unsigned Number);
  Register virtualRegister(const llvm::MachineOperand &Live);
  bool isNarrow(const llvm::MachineOperand &Live);
  CellSet keptBy(const llvm::MachineOperand &Mask);
  Operand symbol(const llvm::MachineOperand &Live, llvm::StringRef Name, Function &Into) const;
  Operand operand(const llvm::MachineOperand &Live, Function &Into);

  const llvm::MachineFunction *Current = nullptr;
  std::vector<BlockId> BlockOfNumber;
  std::vector<const Opcode *> Opcodes;
  /// The registers that are one whole cell.
  std::vector<unsigned> Singles;
  std::vector<std::optional<bool>> NarrowClasses;
  /// The last two as they would be for virtual register 0.
  std::vector<std::optional<Register>> Physical, OfClass, OfSubregister;
};

} // namespace amdgpulint
