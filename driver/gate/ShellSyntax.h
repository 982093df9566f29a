/// \file
/// Enough of the shell's syntax to tell a test's commands apart. It runs nothing.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpulint {

struct ShellCommand {
  /// Without quotes and redirections. Never empty.
  std::vector<std::string> Words;
  /// The files after `<` and after `>`.
  std::string Input, Output;
  /// Every file that a redirection writes or appends to.
  std::vector<std::string> Written;
  /// It follows a `|`.
  bool Piped = false;
};

std::vector<ShellCommand> parseShell(llvm::StringRef Line);

} // namespace amdgpulint
