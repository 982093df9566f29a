/// \file
/// The one definition of the command line.
#pragma once

#include <string>
#include <vector>

namespace amdgpulint {

/// Does what \p Arguments, which lack the program's name, ask for. Returns the exit status.
int runCommandLine(std::vector<std::string> Arguments);

} // namespace amdgpulint
