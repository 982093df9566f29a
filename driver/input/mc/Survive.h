/// \file
/// LLVM's disassembler and DWARF reader crash on some damaged input, which must not cost the rest
/// of the file.
#pragma once

#include "llvm/Support/CrashRecoveryContext.h"

namespace amdgpulint {

/// Returns false if \p Work crashed.
inline bool survives(llvm::function_ref<void()> Work) {
  llvm::CrashRecoveryContext::Enable();
  return llvm::CrashRecoveryContext().RunSafely(Work);
}

} // namespace amdgpulint
