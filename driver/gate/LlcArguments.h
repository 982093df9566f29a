/// \file
/// Vets llc arguments that come from a file, which the user may never have read.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace amdgpulint {

/// Leaves out the options that only print, verify or write files, and spells each of the others as
/// the one word `-name=value`. Fails for those that load code or read further files.
llvm::Expected<std::vector<std::string>> vetLlcArguments(llvm::ArrayRef<std::string> Words);

/// The value of the last `-Name=` among vetted arguments.
std::optional<llvm::StringRef> valueOfLlcOption(llvm::ArrayRef<std::string> Vetted,
                                                llvm::StringRef Name);

} // namespace amdgpulint
