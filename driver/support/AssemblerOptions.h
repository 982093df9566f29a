/// \file
/// What a build tells the assembler on its command line.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace amdgpulint {

struct AssemblerOptions {
  /// `--defsym`.
  std::map<std::string, int64_t> Symbols;
  /// `-I`.
  std::vector<std::string> IncludeDirectories;

  /// Returns false unless \p Definition is `NAME=INTEGER`.
  bool define(llvm::StringRef Definition) {
    auto [Name, Number] = Definition.split('=');
    int64_t Value = 0;
    if (Name.empty() || Number.getAsInteger(0, Value))
      return false;
    Symbols[Name.str()] = Value;
    return true;
  }
};

} // namespace amdgpulint
