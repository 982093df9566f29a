/// \file
/// The man page and the shell's completion, made from the definition of the command line.
#pragma once

#include <string>

namespace CLI {
class App;
} // namespace CLI

namespace amdgpulint {

/// One line for each command, with \p Separator between them.
std::string usage(const CLI::App &App, const std::string &Separator);
std::string manPage(const CLI::App &App);
std::string bashCompletion(const CLI::App &App);

} // namespace amdgpulint
