/// \file
/// `compile_commands.json`, as CMake, Meson and Bear write it.
#pragma once

#include "driver/support/CompileCommand.h"

#include "llvm/Support/Error.h"

namespace amdgpulint {

struct DatabaseEntry {
  /// Absolute.
  std::string File;
  CompileCommand Command;
};

/// A relative directory in \p Text starts at \p Base.
llvm::Expected<std::vector<DatabaseEntry>> parseCompileDatabase(llvm::StringRef Text,
                                                                llvm::StringRef Base);

/// \p Path is the file, or the directory that holds it.
llvm::Expected<std::vector<DatabaseEntry>> readCompileDatabase(const std::string &Path);

/// Judges by the words alone, so that the host's compiler is never run.
bool mayCompileForGpu(const DatabaseEntry &Entry);

} // namespace amdgpulint
