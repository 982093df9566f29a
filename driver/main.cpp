#include "checkers/Checker.h"
#include "driver/Lint.h"

using namespace amdgpulint;

int main(int Count, char **Arguments) {
  if (Count < 2)
    return 2;
  Job Task{.Path = Arguments[1], .Rules = allCheckers(), .ScratchDirectory = "/tmp"};
  if (Count > 2)
    Task.LlcArguments.assign(Arguments + 3, Arguments + Count);
  llvm::ExitOnError OrExit("amdgpu-lint: ", 2);
  Outcome Result = lint(Task, OrExit(Source::open(Task.Path)));
  for (const Diagnostic &D : Result.Findings)
    llvm::outs() << D.At.Code.File << ':' << D.At.Code.Line << ": [" << D.Rule << "] " << D.Message
                 << '\n';
  for (const Unchecked &U : Result.NotChecked)
    llvm::outs() << "not checked: " << U.Function << ' ' << U.Reason << '\n';
  return !Result.NotChecked.empty() ? 2 : !Result.Findings.empty();
}
