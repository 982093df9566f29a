#include "driver/reduce/Reduce.h"

#include "checkers/Checker.h"
#include "driver/Lint.h"
#include "driver/cli/PlanChecks.h"
#include "driver/fix/Repairer.h"
#include "driver/reduce/LitTest.h"
#include "driver/reduce/Reducer.h"
#include "driver/report/Formats.h"
#include "driver/report/OutputFile.h"
#include "driver/report/Printable.h"
#include "driver/report/Version.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace amdgpulint {
namespace {

/// The job that found the first error, or failing that the first warning, narrowed to its rule.
std::optional<Job> firstCulprit(const Input &In) {
  for (Level Severity : {Level::Error, Level::Warning})
    for (const Check &Each : In.Checks)
      for (const Diagnostic &D : Each.Result.Findings)
        if (D.Severity == Severity) {
          Job Task = Each.Task;
          Task.Rules = {findChecker(D.Rule)};
          return Task;
        }
  return std::nullopt;
}

llvm::Error nothingToReduce(const Input &In) {
  auto Gaps = Report(In).gaps();
  return llvm::createStringError(In.Path + ": " +
                                 (Gaps.empty() ? "it has no finding, so there is nothing to reduce"
                                               : "not checked: " + Gaps.front().second));
}

std::string outputPathFor(const Options &Opts, const Source &Code) {
  if (Opts.Output != "-")
    return Opts.Output;
  return (Code.path() == "-" ? "stdin" : llvm::sys::path::stem(Code.path()).str()) +
         (Code.kind() == InputKind::Mir ? ".reduced.mir" : ".reduced.ll");
}

/// What a bug report needs: the compiler, the command, the test, and the finding with its blame.
llvm::Expected<int> describeResult(const Job &Task, const Source &Code, const std::string &Path,
                                   llvm::StringRef Ending, RunLimits Limits) {
  llvm::Expected<Source> Reduced = Source::open(Path);
  if (!Reduced)
    return Reduced.takeError();
  Input Final = checkText(Path, Reduced->text(), Task, lint, Limits);
  std::string Facts = llvm::formatv(
      "Reduced {0}{1} to {2} ({3}){4}\nCompiler: {5}\nArguments: {6}\nFound by: {7}, rule {8}\n\n",
      printable(Code.path()),
      Code.isText() ? " (" + counted(Code.text().count('\n'), "line") + ")" : "", printable(Path),
      counted(Reduced->text().count('\n'), "line"), Ending, printable(compilerVersion(Task)),
      printable(shellCommand(Task.LlcArguments)), versionLine(), Task.Rules.front()->name());
  if (llvm::Error Failure = writeOutput("-", Facts + textReport(Report(Final), /*Color=*/false)))
    return Failure;
  return 0;
}

} // namespace

llvm::Expected<int> reduce(const Options &Opts) {
  std::vector<Input> Inputs;
  if (llvm::Error Wrong = planChecks(Opts).moveInto(Inputs))
    return Wrong;
  if (Inputs.size() != 1)
    return llvm::createStringError("reduce takes one file");
  Input &In = Inputs.front();
  RunLimits Limits{Opts.Jobs, Opts.TimeoutSeconds};
  for (Check &Each : In.Checks)
    Each.Task.WantsBlame = false;
  runChecks(Inputs, lint, Limits);
  std::optional<Job> Task = firstCulprit(In);
  if (!Task)
    return nothingToReduce(In);
  llvm::Expected<Source> Code = In.open();
  if (!Code)
    return Code.takeError();
  std::string Path = outputPathFor(Opts, *Code);
  if (llvm::sys::fs::equivalent(Path, In.Path))
    return llvm::createStringError("will not write over the input " + Path);
  if (llvm::Error Failure = pinArguments(*Task, *Code))
    return llvm::createStringError(In.Path + ": " + llvm::toString(std::move(Failure)));
  if (llvm::Error Failure = startLitTest(Path, *Task, *Code))
    return Failure;
  tellUser(ProgramName + ": reducing for " + Task->Rules.front()->name() +
           "; the smallest so far is always in " + printable(Path) + "\n");

  auto Shrink = [&](const Job &InChild, const Source &Text) {
    return runReducer(InChild, Text, Path, Opts.Jobs);
  };
  auto Started = std::chrono::steady_clock::now();
  Input Run =
      checkText(In.Path, Code->bytes().getBuffer(), *Task, Shrink, {1, Opts.TimeLimitSeconds});
  const std::vector<Unchecked> &Trouble = Run.Checks.front().Result.NotChecked;
  std::chrono::duration<double> Took = std::chrono::steady_clock::now() - Started;
  bool RanOutOfTime = Opts.TimeLimitSeconds > 0 && Took.count() >= Opts.TimeLimitSeconds;
  if (!Trouble.empty() && !RanOutOfTime)
    return llvm::createStringError(Trouble.front().Reason + "; the smallest so far is in " + Path);
  Task->WantsBlame = true;
  return describeResult(*Task, *Code, Path, RanOutOfTime ? ", until --time-limit ran out" : "",
                        Limits);
}

llvm::Expected<int> judgeCandidate(const Options &Opts) {
  Job Task = Opts.Common;
  const Checker *Rule = Opts.Select.empty() ? nullptr : findChecker(Opts.Select.front());
  if (Task.LlcArguments.empty() || !Rule)
    return llvm::createStringError("this command is for llvm-reduce to run; see reduce");
  llvm::Expected<Source> Candidate = Source::open(Task.LlcArguments.back());
  if (!Candidate)
    return Candidate.takeError();
  Task.LlcArguments.pop_back();
  Task.Rules = {Rule};
  Task.WantsBlame = false;
  Input Checked = checkText(Candidate->path(), Candidate->bytes().getBuffer(), Task, lint,
                            {1, Opts.TimeoutSeconds});
  const Outcome &Result = Checked.Checks.front().Result;
  if (Result.Findings.empty() || !Result.NotChecked.empty())
    return 1;
  if (llvm::Error Failure = keepIfSmaller(Opts.Output, Task, *Candidate))
    return Failure;
  return 0;
}

} // namespace amdgpulint
