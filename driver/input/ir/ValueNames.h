/// \file
/// Values and blocks are followed from one snapshot to the next by name, and a MIR block leads
/// back to the input by the name of its IR block. Numbers do not last, so before a compile `%5`
/// becomes `%lint.5`. That changes comments in the assembly, and no code. Snapshots that were not
/// prepared so are matched by their shape, which loses track sooner.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace amdgpulint {

/// Names the unnamed blocks of \p F, and its unnamed values too if it has a cross-lane operation.
void nameValues(llvm::Function &F);

/// The same for every function of \p M. MIR tells functions apart by name, so `@5` gets one too.
void nameValues(llvm::Module &M);

/// The same for every function of a `.ll` file, in the syntax of any release. Lines stay in place.
std::string nameValuesInText(llvm::StringRef Text);

/// What the input calls the value or block that a snapshot calls \p Name.
llvm::StringRef nameInInput(llvm::StringRef Name);

} // namespace amdgpulint
