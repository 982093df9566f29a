/// \file
/// Reads what MIR says about memory: the operands after `::`, and the meaning of fences.
#pragma once

#include "driver/input/ir/IrText.h"

namespace amdgpulint {

/// One for each function, within which it numbers the alias scopes.
class MirMemoryReader {
public:
  void read(llvm::StringRef MemoryOperands, Instruction &Into);

private:
  void readAccessFacts(llvm::StringRef Access, AccessFacts &Into);
  void readAliasFacts(llvm::StringRef Access, Instruction &Into);

  llvm::StringMap<uint16_t> AliasScopes, Types;
};

/// Gives each fence of \p F, which was read from \p Body, its ordering and scope.
///
/// MIR has only a number for the scope, and what it stands for depends on the order in which llc
/// first met the names. So the fences are paired with those of the IR, block by block.
void readFences(llvm::StringRef Body, const IrText &Ir, Function &F);

} // namespace amdgpulint
