/// \file
/// Finds the statement of a `.ll` file that an instruction of any snapshot came from.
#pragma once

#include "driver/input/ir/IrSyntax.h"
#include "driver/support/LineTable.h"
#include "driver/support/Outcome.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

class IrText {
public:
  /// \p Text must outlive this.
  IrText(std::string File, llvm::StringRef Text);

  struct Definition : IrDefinition {
    llvm::StringMap<const IrBlock *> BlocksByName;
    llvm::StringMap<const IrStatement *> StatementsByName;
  };

  /// Null if the text does not define it.
  const Definition *definitionOf(const Function &F) const;
  /// The block that \p B is or was made from; null if the compiler added it.
  const IrBlock *blockOf(const Function &F, BlockId B) const;
  /// The calls that the cross-lane operation \p I may have come from, as few as can be told.
  llvm::SmallVector<const IrStatement *> callsOf(const Function &F, const Instruction &I) const;

  /// For IR that was read from this very text.
  Region locateAsWritten(const Function &F, const Instruction &I) const;
  /// For IR or MIR that was compiled from it: the statement, else its block, else its function.
  std::optional<Region> locateNearest(const Function &F, const Instruction &I) const;

  llvm::StringRef text() const { return Text; }
  /// The first line of \p Part, which is a slice of the text.
  Region regionOf(llvm::StringRef Part) const;

private:
  const IrStatement *statementNamed(const Function &F, const Instruction &I) const;

  std::string File;
  llvm::StringRef Text;
  LineTable Lines{Text};
  llvm::StringMap<llvm::StringRef> Starts;
  mutable llvm::StringMap<Definition> Definitions;
  mutable std::map<std::pair<const IrBlock *, llvm::StringRef>,
                   llvm::SmallVector<const IrStatement *>>
      CallsByBlock;
};

} // namespace amdgpulint
