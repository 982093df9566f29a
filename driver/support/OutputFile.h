/// \file
/// Writes what the user asked for, whole or not at all.
#pragma once

#include "llvm/Support/Error.h"

namespace amdgpulint {

/// `-` is standard output. A regular file is replaced atomically and keeps its permissions, a
/// symbolic link stays one, and a pipe or a device is written to as it is.
llvm::Error writeOutput(const std::string &Path, llvm::StringRef Text);

/// Writes to standard error, where a failure has nowhere to be reported.
void tellUser(const llvm::Twine &Text);

} // namespace amdgpulint
