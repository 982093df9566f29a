/// \file
/// Checks one input: `lint`, and the function that it calls for each kind of input.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/compile/LlcArguments.h"

namespace amdgpulint {

/// Whatever goes wrong is in `Outcome::NotChecked`. Compiling sets LLVM's global options and may
/// abort, so this belongs in a child process.
Outcome lint(const Job &Task, const Source &Input);

/// \p Input after the job's `sed` commands.
llvm::Expected<Source> asLlcReadsIt(const Job &Task, const Source &Input);

/// LLVM reads neither a later release's IR, nor all of an earlier one's.
bool isUnreadableIr(const Unchecked &Gap);

/// What the job's llc, embedded or named, prints for \p Input. It too belongs in a child process.
llvm::Expected<std::string> compileToAssembly(const Job &Task, const Source &Input);

/// IR is compiled. MIR is checked as it stands, unless the arguments say where to start compiling.
llvm::Error checkLlcInput(const Source &Input, Inspector &Rules);

/// Checks what \p Command makes of a source file, for each GPU. It changes the working directory.
Outcome checkSource(const Job &Task, const CompileCommand &Command, const Source &Input);

/// Checks the compile that a log records, and runs no llc. \p Arguments may name the target.
llvm::Error checkPassLog(const Source &File, const LlcArguments &Arguments, Inspector &Rules);

/// Checks assembly, a disassembly or a binary.
llvm::Error checkEncoded(const Source &Input, Inspector &Rules);

/// Reports the faults that \p After has and `Job::ComparedWith` has not.
llvm::Error compareFiles(const Source &After, Inspector &Rules);

/// Fails for a mistake in llc's arguments, though this input is not compiled.
llvm::Error checkUnusedArguments(const Job &Task);

/// Reads IR or MIR as it stands, and calls \p Each for every function that the job wants.
llvm::Error readUncompiled(const Source &File, const LlcArguments &Arguments,
                           const Inspector &Rules, llvm::function_ref<void(Snapshot)> Each);

} // namespace amdgpulint
