/// \file
/// Takes options out of clang's command lines.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpulint {

/// \p Words without the options that \p Patterns name. `-a` is that word alone, `-a*` is any that
/// starts so, and `-a _` is that word with the one after it.
std::vector<std::string> withoutOptions(llvm::ArrayRef<std::string> Words,
                                        llvm::ArrayRef<llvm::StringRef> Patterns);

/// The word after each \p Option.
std::vector<std::string> valuesOf(llvm::ArrayRef<std::string> Words, llvm::StringRef Option);

/// The driver's \p Words without those that say what to write, and where.
std::vector<std::string> withoutOutputs(llvm::ArrayRef<std::string> Words);

/// The driver's \p Words without those that name a chip to offload to.
std::vector<std::string> withoutOffloadChips(llvm::ArrayRef<std::string> Words);
inline bool namesOffloadChip(llvm::ArrayRef<std::string> Words) {
  return withoutOffloadChips(Words).size() < Words.size();
}

} // namespace amdgpulint
