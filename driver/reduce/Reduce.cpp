#include "driver/reduce/Reduce.h"

#include "checkers/core/Checker.h"
#include "driver/check/Lint.h"
#include "driver/compile/LlcArguments.h"
#include "driver/compile/ModuleCut.h"
#include "driver/fix/Repairer.h"
#include "driver/reduce/Reducer.h"
#include "driver/report/Causes.h"
#include "driver/report/Version.h"
#include "driver/support/Files.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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
  std::string Flags;
  for (const std::string &Flag : flagsOf(Task))
    Flags += " " + Flag;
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

/// Replaces \p Path by \p Code as a lit test, under a `RUN:` line for \p Task.
llvm::Error startLitTest(const std::string &Path, const Job &Task, const Source &Code) {
  auto IsOurs = [](StringRef Old) {
    StringRef Second = Old.split('\n').second.split('\n').first.ltrim(";# ").rtrim();
    return Second.starts_with("amdgpu-lint ") && Second.ends_with(" here.");
  };
  if (llvm::Error Precious = checkReplaceable(Path, "a test that reduce wrote", IsOurs))
    return Precious;
  return writeOutput(Path, asLitTest(Task, Code.text(), Code.kind() == InputKind::Mir));
}

/// The same, unless \p Path is as small already.
llvm::Error keepIfSmaller(const std::string &Path, const Job &Task, const Source &Code) {
  auto Size = [](StringRef Text) { return std::pair(Text.count('\n'), Text.size()); };
  std::string Test = asLitTest(Task, Code.text(), Code.kind() == InputKind::Mir);
  if (std::string Best = contentOf(Path); !Best.empty() && Size(Best) <= Size(Test))
    return llvm::Error::success();
  return startLitTest(Path, Task, Code);
}

/// Leaves \p Task only the `RULE` or `RULE/KIND` that \p Name is.
void narrowTo(Job &Task, StringRef Name) {
  auto [Rule, Kind] = Name.split('/');
  Task.Rules = {findChecker(Rule)};
  if (!Kind.empty())
    Task.Kinds[Task.Rules.front()] = {.Selected = {Kind.str()}, .OnlySelected = true};
}

struct ChosenFinding {
  /// Narrowed to the finding's rule and kind.
  Job Task;
  const LocatedFinding *What;
};

/// The first error, or failing that the first warning.
std::optional<ChosenFinding> chooseFinding(const Input &In) {
  for (Level Severity : {Level::Error, Level::Warning})
    for (const Check &Each : In.Checks)
      for (const LocatedFinding &D : Each.Result.Findings)
        if (D.Severity == Severity) {
          Job Task = Each.Task;
          narrowTo(Task, fullName(D.Rule, D.Kind));
          return ChosenFinding{Task, &D};
        }
  return std::nullopt;
}

/// Whether \p Candidate compiles, and has a finding in a function that was wholly checked.
bool stillFires(const Job &Task, const Source &Candidate, Level Severity, double TimeoutSeconds) {
  Input Checked =
      checkText(Candidate.path(), Candidate.bytes().getBuffer(), Task, lint, {1, TimeoutSeconds});
  const Outcome &Result = Checked.Checks.front().Result;
  return llvm::any_of(Result.Findings, [&](const LocatedFinding &D) {
    return (D.Severity == Level::Error || Severity == Level::Warning) &&
           llvm::none_of(Result.NotChecked, [&](const Unchecked &Gap) {
             return Gap.Function.empty() || Gap.Function == D.Function;
           });
  });
}

/// \p Code without the functions that do not bear on \p Name. llvm-reduce takes many compiles of
/// the whole module to find them, and removes none from MIR.
std::optional<Source> firstCut(const Source &Code, StringRef Name) {
  if (Code.kind() != InputKind::Mir)
    return ModuleCutter(Code).keeping(Name);
  constexpr StringRef Separator = "\n---";
  std::vector<StringRef> Kept;
  for (StringRef Document : llvm::split(Code.text(), Separator)) {
    StringRef Named = Document.split("\nname:").second.split('\n').first.trim(" \t'\"");
    if (Named.empty() || Named == Name)
      Kept.push_back(Document);
  }
  return llvm::expectedToOptional(
      Source::fromText(Code.path(), llvm::join(Kept, Separator) + "\n"));
}

llvm::Error nothingToReduce(const Input &In) {
  auto Gaps = describeGaps(Report(In));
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

/// Shrinks the test at \p Path. Returns why it stopped early, if it did, as the end of a sentence.
llvm::Expected<std::string> shrink(const ChosenFinding &First, const Source &Code,
                                   const std::string &Path, const Options &Opts) {
  size_t SizeAtFirst = contentOf(Path).size();
  Goal Wanted{First.What->Severity, Path};
  std::optional<Source> Start = firstCut(Code, First.What->Function);
  if (!Start || !stillFires(First.Task, *Start, Wanted.Severity, Opts.TimeoutSeconds))
    Start = Code;
  else if (llvm::Error Failure = keepIfSmaller(Path, First.Task, *Start))
    return Failure;

  auto Reducer = [&](const Job &InChild, const Source &Text) {
    return runReducer(InChild, Text, Wanted, Opts.Jobs);
  };
  auto Started = std::chrono::steady_clock::now();
  Input Run = checkText(Code.path(), Start->bytes().getBuffer(), First.Task, Reducer,
                        {1, Opts.TimeLimitSeconds});
  std::chrono::duration<double> Took = std::chrono::steady_clock::now() - Started;
  const std::vector<Unchecked> &Trouble = Run.Checks.front().Result.NotChecked;
  if (Trouble.empty())
    return "";
  if (Opts.TimeLimitSeconds > 0 && Took.count() >= Opts.TimeLimitSeconds)
    return ", until --time-limit ran out";
  // Old releases of llvm-reduce often crash after they have done most of the work.
  if (contentOf(Path).size() < SizeAtFirst)
    return ", until " + printable(Trouble.front().Reason);
  return llvm::createStringError(Trouble.front().Reason + "; the input as a test is in " + Path);
}

/// What a bug report needs: the compiler, the command, the test, and the finding with its blame.
llvm::Expected<int> describeResult(const Job &Task, const Source &Code, const std::string &Path,
                                   StringRef Ending, RunLimits Limits) {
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
  llvm::raw_string_ostream Out(Facts);
  writeTextReport(Report(Final), {.IsVerbose = true}, Out);
  if (llvm::Error Failure = writeOutput("-", Facts))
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
  std::optional<ChosenFinding> First = chooseFinding(In);
  if (!First)
    return nothingToReduce(In);
  Job &Task = First->Task;
  llvm::Expected<Source> Code = In.open();
  if (Code)
    Code = asLlcReadsIt(Task, *Code);
  if (!Code)
    return Code.takeError();
  Task.Seds.clear();
  std::string Path = outputPathFor(Opts, *Code);
  if (llvm::sys::fs::equivalent(Path, In.Path))
    return llvm::createStringError("will not write over the input " + Path);
  if (llvm::Error Failure = pinArguments(Task, *Code))
    return llvm::createStringError(In.Path + ": " + llvm::toString(std::move(Failure)));
  llvm::Expected<Source> Text = asText(Task, *Code);
  if (!Text)
    return Text.takeError();
  if (llvm::Error Failure = startLitTest(Path, Task, *Text))
    return Failure;
  tellUser(ProgramName + ": reducing for " + Task.Rules.front()->name() +
           "; the smallest so far is always in " + printable(Path) + "\n");

  llvm::Expected<std::string> Ending = shrink(*First, *Text, Path, Opts);
  if (!Ending)
    return Ending.takeError();
  Task.WantsBlame = true;
  return describeResult(Task, *Code, Path, *Ending, Limits);
}

llvm::Expected<int> judgeCandidate(const Options &Opts, bool WarningWillDo) {
  Job Task = Opts.Common;
  if (Task.LlcArguments.empty() || Opts.Select.empty() ||
      !findChecker(StringRef(Opts.Select.front()).split('/').first))
    return llvm::createStringError("this command is for llvm-reduce to run; see reduce");
  llvm::Expected<Source> Candidate = Source::open(Task.LlcArguments.back());
  if (!Candidate)
    return Candidate.takeError();
  Task.LlcArguments.pop_back();
  narrowTo(Task, Opts.Select.front());
  Task.WantsBlame = false;
  if (!stillFires(Task, *Candidate, WarningWillDo ? Level::Warning : Level::Error,
                  Opts.TimeoutSeconds))
    return 1;
  if (llvm::Error Failure = keepIfSmaller(Opts.Output, Task, *Candidate))
    return Failure;
  return 0;
}

} // namespace amdgpulint
