/// \file
/// How a build compiles one source file.
#pragma once

#include <string>
#include <vector>

namespace amdgpulint {

struct CompileCommand {
  std::string Program;
  /// They name the file, and nothing that is to be written.
  std::vector<std::string> Arguments;
  /// Where it runs; empty for the working directory.
  std::string Directory;

  bool operator==(const CompileCommand &) const = default;
};

} // namespace amdgpulint
