/// \file
/// What a build tells the assembler on its command line.
#pragma once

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
};

} // namespace amdgpulint
