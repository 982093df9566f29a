/// \file
/// Which inputs are source files, and the commands that compile them.
#pragma once

#include "driver/gate/Options.h"

namespace amdgpulint {

/// The inputs that the command line names, or with `-p` alone all that a build compiles for a GPU.
/// Those in the build's database come with their commands.
llvm::Expected<std::vector<Input>> findInputsAndCommands(const Options &Opts);

/// Whether \p In is a named file for a compiler, rather than one that a compiler made.
bool isSourceFile(const Input &In, const Options &Opts);

/// The command for a source file that no database has. \p Cpu may be empty.
llvm::Expected<CompileCommand> commandFor(const Input &In, const Options &Opts, std::string Cpu);

} // namespace amdgpulint
