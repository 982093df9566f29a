/// \file
/// Reads the operands of one MIR function.
#pragma once

#include "checkers/model/Function.h"
#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

/// For the GlobalISel type that \p Type starts with: `s64`, `p1`, `<4 x s32>`. 0 if there is none.
uint64_t bitsOfType(llvm::StringRef Type);

class MirOperandReader {
public:
  explicit MirOperandReader(Function &F) : F(F) {}

  /// An entry of the function's `registers:` list.
  void declare(llvm::StringRef Id, llvm::StringRef ClassName);

  /// A block operand holds the number in the text, and a virtual register is provisional.
  std::optional<SyntaxError> read(llvm::StringRef Text, bool IsResult, Operand &Into);

  /// Settles a virtual register. Its class may be given at any mention, so call it at the end.
  void resolve(Operand &O);

private:
  struct Virtual {
    /// Empty for a numbered one.
    llvm::StringRef Name;
    /// The class at its latest mention. A log repeats it at each.
    llvm::StringRef ClassName;
    std::optional<unsigned> Number;
    unsigned Cells = 1;
    Bank File = Bank::Unknown;
    bool IsNarrow = false;
  };

  std::optional<SyntaxError> readPercent(llvm::StringRef Text, Operand &Into);
  std::optional<unsigned> virtualIndex(llvm::StringRef Id);
  void setClass(Virtual &V, llvm::StringRef ClassName, llvm::StringRef Type);
  unsigned numberOf(Virtual &V);

  Function &F;
  std::vector<Virtual> Virtuals;
  llvm::DenseMap<unsigned, unsigned> IndexOfNumber;
  llvm::StringMap<unsigned> IndexOfName;
};

} // namespace amdgpulint
