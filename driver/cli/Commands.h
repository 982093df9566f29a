/// \file
/// The command line, and the commands that it leads to.
#pragma once

#include "driver/gate/Options.h"

namespace CLI {
class App;
} // namespace CLI

namespace amdgpulint {

/// Does what \p Arguments, which lack the program's name, ask for. Returns the exit status.
int runCommandLine(std::vector<std::string> Arguments);

/// `check` and `compare`. Returns the exit status; an error is about the command, not one input.
llvm::Expected<int> check(Options Opts);

/// One line for each command, with \p Separator between them.
std::string usage(const CLI::App &App, const std::string &Separator);
std::string manPage(const CLI::App &App);
std::string bashCompletion(const CLI::App &App);

} // namespace amdgpulint
