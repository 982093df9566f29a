/// \file
/// An index of IR text: a `.ll` file, the top of a MIR file, or what a log shows of a module. It
/// goes by the text alone, because LLVM's parser refuses the IR of some other releases.
#pragma once

#include "checkers/model/Function.h"
#include "driver/input/ir/IrSyntax.h"
#include "driver/support/LineTable.h"
#include "driver/support/Outcome.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

class IrText {
public:
  /// \p Text must outlive this. \p File is what regions call it.
  IrText(std::string File, llvm::StringRef Text);
  explicit IrText(llvm::StringRef Text = "") : IrText("", Text) {}

  llvm::StringRef text() const { return Text; }
  llvm::StringRef triple() const { return Triple; }
  /// What the flags of the module say in place of a feature, as `-mattr` takes it.
  llvm::StringRef features() const { return Features; }
  /// The lines of `module asm`, without their quotes and escapes.
  llvm::StringRef moduleAssembly() const { return ModuleAssembly; }
  /// In order, the name of each function that is defined, and the text from its `define` on.
  llvm::ArrayRef<std::pair<std::string, llvm::StringRef>> functions() const { return Functions; }

  /// \name By the name of a function; empty or unknown if it is not defined.
  /// @{
  /// From `define` to the line of the closing brace.
  llvm::StringRef textOf(llvm::StringRef Name) const;
  bool hasFence(llvm::StringRef Name) const;
  Convention conventionOf(llvm::StringRef Name) const;
  /// The value of a string attribute, such as `target-cpu`; nothing if the function lacks it.
  std::optional<llvm::StringRef> attributeOf(llvm::StringRef Name, llvm::StringRef Key) const;
  /// @}

  /// The line that defines `!9`; a node that is written in place is its own text.
  llvm::StringRef node(llvm::StringRef Reference) const;
  /// For `!9` or `!DILocation(...)`.
  std::optional<Region> sourceOf(llvm::StringRef DebugLocation) const;
  /// The line on which that function starts.
  std::optional<Region> sourceOfFunction(llvm::StringRef Name) const;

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
  /// The first line of \p Part, which is a slice of the text.
  Region regionOf(llvm::StringRef Part) const;

private:
  std::optional<Region> placeOf(llvm::StringRef Location, llvm::StringRef Scope) const;
  const IrStatement *statementNamed(const Function &F, const Instruction &I) const;

  std::string File, ModuleAssembly;
  llvm::StringRef Text, Triple, Features;
  LineTable Lines{Text};
  std::vector<std::pair<std::string, llvm::StringRef>> Functions;
  /// By a function's name, and by the number of a group.
  llvm::StringMap<llvm::StringRef> Starts, AttributeGroups;
  /// The rest is filled on demand.
  mutable llvm::StringMap<llvm::StringRef> Metadata, Texts;
  mutable llvm::StringMap<bool> Fences;
  mutable llvm::StringMap<Definition> Definitions;
  mutable std::map<std::pair<const IrBlock *, llvm::StringRef>,
                   llvm::SmallVector<const IrStatement *>>
      CallsByBlock;
};

} // namespace amdgpulint
