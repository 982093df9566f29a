/// \file
/// Reads enough of the shell's syntax to tell a test's commands apart. It runs nothing.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpulint {

struct ShellCommand {
  /// Without quotes and redirections.
  std::vector<std::string> Words;
  /// The file after `<`.
  std::string Input;
  /// It follows a `|`.
  bool Piped = false;
};

std::vector<ShellCommand> parseShell(llvm::StringRef Line);

} // namespace amdgpulint
