/// \file
/// Finds the IR statement that a machine instruction was compiled from, without debug information.
#pragma once

#include "driver/input/ir/IrText.h"

namespace amdgpulint {

/// It pairs instructions and statements of one sort in their order, within their block and between
/// the same calls. An instruction that no statement stands for, such as a copy, takes that of the
/// next one. The result is a guess for people to read, never evidence.
class StatementFinder {
public:
  explicit StatementFinder(const IrText &Ir) : Ir(Ir) {}

  /// \p Printed is the instruction's line of MIR. Null if the text does not define the function.
  const IrStatement *find(const Function &F, InstrId At, llvm::StringRef Printed);

  struct Sorted {
    const IrStatement *Statement;
    /// An intrinsic has each word of its name.
    llvm::SmallVector<std::string, 2> Sorts;
  };

private:
  /// Those of one block, or of all that \p Blocks are.
  llvm::ArrayRef<Sorted> statementsOf(llvm::ArrayRef<IrBlock> Blocks);

  const IrText &Ir;
  std::map<std::pair<const IrBlock *, size_t>, std::vector<Sorted>> Known;
};

} // namespace amdgpulint
