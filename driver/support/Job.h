/// \file
/// One unit of work: an input, and how to check it.
#pragma once

#include "checkers/core/Checker.h"
#include "driver/support/AssemblerOptions.h"
#include "driver/support/CompileCommand.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace amdgpulint {

struct Outcome;

constexpr unsigned MostEffort = 1000;

struct Job {
  /// As the user gave it; `-` is standard input.
  std::string Path;
  std::vector<const Checker *> Rules;
  /// For those rules of which the user has named kinds.
  std::map<const Checker *, KindChoice> Kinds;
  bool Strict = false;
  /// `--effort`; 0 if it is not given.
  unsigned Effort = 0;
  /// `--llc`; empty for the embedded LLVM.
  std::string Llc;
  std::vector<std::string> LlcArguments;
  /// The arguments of each `sed` that the text goes through on its way to llc.
  std::vector<std::vector<std::string>> Seds;
  /// `--mcpu`.
  std::string Cpu;
  /// Where nothing names a chip, llc's default is meant, as it is in a `RUN:` line.
  bool AllowsDefaultCpu = false;
  AssemblerOptions Assembler;
  /// For a source file.
  std::optional<CompileCommand> Build;
  /// For the IR of a source file: the command that compiles it, but for the file's name. `Llc` then
  /// only names the compiler.
  std::vector<std::string> ClangBackEnd;
  /// `--function`: globs on the symbol or its demangled name. Empty selects all.
  std::vector<std::string> FunctionFilters;
  /// `--finished`: MIR that stands alone has been through every pass, whatever it looks like.
  bool Finished = false;
  /// Blame costs further compiles, so checks whose findings are only counted go without.
  bool WantsBlame = true;
  /// JSON has no use for the lines around a finding, and in a binary they cost most of its time.
  bool WantsListings = true;
  /// Given the outcome once only blame is left to do, so that a timeout or a crash costs only that.
  std::function<void(const Outcome &)> BeforeBlame = [](const Outcome &) {};
  /// For `compare`: the file that `Path` was made from.
  std::string ComparedWith;
  /// A folder for temporary files. Whoever runs the job removes it, even after a crash.
  std::string ScratchDirectory;
  /// A binary with many code objects is split: this job takes those whose index is `Part` modulo
  /// `Parts`.
  unsigned Part = 0, Parts = 1;
};

} // namespace amdgpulint
