#include "driver/reduce/Reducer.h"

#include "checkers/core/Checker.h"
#include "driver/compile/LlcArguments.h"
#include "driver/support/Files.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Comments, such as old `RUN:` lines, and the name of llvm-reduce's temporary file.
bool isNoise(StringRef Line) {
  bool IsComment = Line.starts_with(";") || Line.starts_with("#");
  return IsComment || Line.starts_with("source_filename");
}

std::string asLitTest(const Job &Task, StringRef Text, bool IsMir) {
  StringRef Comment = IsMir ? "# " : "; ";
  // MIR that is checked as it stands needs no compile.
  auto Arguments = llvm::expectedToOptional(LlcArguments::parse(Task.LlcArguments));
  bool IsCompiled = !IsMir || (Arguments && Arguments->startsLate());
  std::string Words = printable(shellCommand(Task.LlcArguments));
  std::string Flags = std::string(Task.Strict ? " --strict" : "") +
                      (Task.Finished ? " --finished" : "") +
                      (Task.Effort ? " --effort=" + std::to_string(Task.Effort) : "");
  std::string Test =
      (Comment +
       (IsCompiled ? "RUN: llc " + Words + " %s -o -\n"
                   : "RUN: not amdgpu-lint" + Flags + " %s -- " + Words + "\n") +
       Comment + "amdgpu-lint" + Flags + " reports " + Task.Rules.front()->name() + " here.\n")
          .str();
  for (StringRef Line : llvm::split(Text.rtrim(), '\n'))
    if (!isNoise(Line) && !(Line.empty() && Test.ends_with("\n\n")))
      (Test += Line) += '\n';
  return Test;
}

} // namespace

llvm::Error startLitTest(const std::string &Path, const Job &Task, const Source &Code) {
  auto IsOurs = [](StringRef Old) {
    StringRef Second = Old.split('\n').second.split('\n').first.ltrim(";# ").rtrim();
    return Second.starts_with("amdgpu-lint ") && Second.ends_with(" here.");
  };
  if (llvm::Error Precious = checkReplaceable(Path, "a test that reduce wrote", IsOurs))
    return Precious;
  return writeOutput(Path, asLitTest(Task, Code.text(), Code.kind() == InputKind::Mir));
}

llvm::Error keepIfSmaller(const std::string &Path, const Job &Task, const Source &Code) {
  auto Size = [](StringRef Text) { return std::pair(Text.count('\n'), Text.size()); };
  std::string Test = asLitTest(Task, Code.text(), Code.kind() == InputKind::Mir);
  if (std::string Best = contentOf(Path); !Best.empty() && Size(Best) <= Size(Test))
    return llvm::Error::success();
  return startLitTest(Path, Task, Code);
}

} // namespace amdgpulint
