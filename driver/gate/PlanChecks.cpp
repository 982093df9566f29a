#include "driver/gate/Options.h"

#include "checkers/core/Checker.h"
#include "driver/gate/ProjectFile.h"
#include "driver/gate/RunLines.h"
#include "driver/gate/SourceCommands.h"
#include "driver/gate/Suppressions.h"
#include "driver/gate/TritonKernels.h"
#include "driver/support/Files.h"
#include "driver/support/Programs.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

std::vector<std::string> kindsNamed(llvm::ArrayRef<std::string> Names, const Checker &Rule) {
  std::vector<std::string> Kinds;
  for (StringRef Name : Names)
    if (Name.consume_front(Rule.name()) && Name.consume_front("/"))
      Kinds.push_back(Name.str());
  return Kinds;
}

/// `--select` overrules the project's choice, and `--ignore` narrows it.
void chooseRules(Job &Task, const Options &Opts, const Settings &Project) {
  const std::vector<std::string> &Select = Opts.Select.empty() ? Project.Select : Opts.Select;
  std::vector<std::string> Ignore = Opts.Ignore;
  if (Opts.Select.empty())
    llvm::append_range(Ignore, Project.Ignore);
  for (const Checker *Rule : allCheckers()) {
    KindChoice Kinds{kindsNamed(Select, *Rule), kindsNamed(Ignore, *Rule),
                     !Select.empty() && !llvm::is_contained(Select, Rule->name())};
    llvm::erase_if(Kinds.Selected,
                   [&](StringRef Kind) { return llvm::is_contained(Kinds.Ignored, Kind); });
    if (llvm::is_contained(Ignore, Rule->name()) || (Kinds.OnlySelected && Kinds.Selected.empty()))
      continue;
    Task.Rules.push_back(Rule);
    if (!Kinds.Selected.empty() || !Kinds.Ignored.empty())
      Task.Kinds[Rule] = std::move(Kinds);
  }
}

llvm::Error checkOptions(const Options &Opts) {
  if (Opts.Paths.empty() && Opts.BuildDirectory.empty())
    return llvm::createStringError("no input was named (see --help)");
  if (!Opts.Common.ComparedWith.empty() && Opts.Paths.size() > 1)
    return llvm::createStringError("compare takes two files, BEFORE and AFTER");
  if (Opts.Common.ComparedWith == "-")
    return llvm::createStringError("compare can read only AFTER from standard input");
  if (!Opts.Emit.empty() && (Opts.Paths.size() != 1 || llvm::sys::fs::is_directory(Opts.Paths[0])))
    return llvm::createStringError("--emit takes one file");
  for (const std::vector<std::string> *Names : {&Opts.Select, &Opts.Ignore})
    if (llvm::Error Unknown = checkRuleNames(*Names))
      return Unknown;
  Job Trial;
  chooseRules(Trial, Opts, {});
  if (Trial.Rules.empty())
    return llvm::createStringError("--ignore leaves no rule to check");
  return llvm::Error::success();
}

/// The text of an input that may hold `RUN:` lines or suppression comments. This runs on one core,
/// ahead of all checks, so it decodes no other file.
std::optional<Source> openIfAnnotated(const Input &In) {
  auto Bytes = In.HeldBytes ? llvm::MemoryBuffer::getMemBuffer(*In.HeldBytes, false)
                            : llvm::expectedToOptional(readFile(In.Path));
  if (!Bytes || llvm::identify_magic((*Bytes)->getBuffer()) != llvm::file_magic::unknown)
    return std::nullopt;
  std::string_view Text = (*Bytes)->getBuffer();
  auto Has = [&](std::string_view Word) { return Text.find(Word) != Text.npos; };
  bool MayBeUtf16 = Text.substr(0, 4).find('\0') != Text.npos;
  if (!MayBeUtf16 && !Has("RUN:") && !StringRef(Text).contains(Suppressions::Marker))
    return std::nullopt;
  return llvm::expectedToOptional(In.open());
}

/// `RUN:` lines give way to llc arguments, and to `--mcpu` for a file that is named.
bool wantsRunLines(const Input &In, const Job &Task, const Options &Opts) {
  return Opts.RunLines && Task.LlcArguments.empty() && Task.ComparedWith.empty() &&
         (In.FoundInDirectory || Opts.Common.Cpu.empty());
}

/// \p Llc is empty for the embedded LLVM. One run has one llc, which is asked once.
bool hasAssertions(const std::string &Llc) {
  if (Llc.empty())
    return llvm::is_contained(llvm::cl::getCompilerBuildConfig(), "+assertions");
  static const auto Version = llvm::expectedToOptional(runProgram(Llc, {"--version"}));
  return Version && StringRef(Version->Output).contains("with assertions");
}

/// Returns false if the `RUN:` lines say nothing about llc, and the file is to be checked plainly.
bool planFromRunLines(Input &In, const Source &Text, Job Task) {
  if (Text.kind() != InputKind::Ir && Text.kind() != InputKind::Mir)
    return false;
  RunLines Test = parseRunLines(Text.text(), [&] { return hasAssertions(Task.Llc); });
  Task.AllowsDefaultCpu = true;
  // A test of `opt` in a suite need not be fit for llc.
  if (Test.Present && Test.Runs.empty() && In.FoundInDirectory && Text.kind() == InputKind::Ir)
    In.Skipped.push_back({0, "none of its RUN lines runs llc"});
  for (const LlcRun &Run : Test.Runs) {
    Task.LlcArguments = Run.Arguments.words();
    Task.Seds = Run.Seds;
    if (!Run.SkippedBecause.empty())
      In.Skipped.push_back({Run.Line, Run.SkippedBecause, Run.Identity});
    else if (Task.Llc.empty() && Run.Arguments.wantsNewPipeline())
      In.Skipped.push_back({Run.Line, "-enable-new-pm needs --llc", Run.Identity});
    else
      In.Checks.push_back({Task, Run.Line, Run.Identity});
  }
  return !In.Checks.empty() || !In.Skipped.empty();
}

void planSource(Input &In, const Options &Opts, Job Task) {
  if (!Task.Llc.empty()) {
    In.Problem = "--llc compiles only IR and MIR; --cc names the compiler of a source file";
    return;
  }
  if (In.Commands.empty()) {
    llvm::Expected<CompileCommand> Command = commandFor(In, Opts, Task.Cpu);
    if (!Command) {
      In.Problem = llvm::toString(Command.takeError());
      return;
    }
    In.Commands.push_back(std::move(*Command));
  }
  In.Annotated = openIfAnnotated(In);
  // The project's chip is a default, and hides none of those that a command names.
  Task.Cpu = Opts.Common.Cpu;
  Task.LlcArguments.clear();
  for (const CompileCommand &Command : In.Commands)
    In.Checks.emplace_back(Task).Task.Build = Command;
}

void planInput(Input &In, const Options &Opts, const Settings &Project) {
  Job Task = Opts.Common;
  Task.Path = In.Path;
  chooseRules(Task, Opts, Project);
  if (Project.Exclude.value_or(false) && In.FoundInDirectory)
    return In.Skipped.push_back({0, "the project file leaves it out"});
  if (Task.Rules.empty())
    return In.Skipped.push_back({0, "the project file leaves no rule to check it with"});
  Task.Strict |= Project.Strict.value_or(false);
  if (!Task.Effort)
    Task.Effort = Project.Effort.value_or(0);
  bool IsSource = !In.Commands.empty() || isSourceFile(In, Opts);
  if (Task.Cpu.empty() && (IsSource || Task.LlcArguments.empty()))
    Task.Cpu = Project.Cpu;
  if (Task.LlcArguments.empty())
    Task.LlcArguments = Project.LlcArguments;
  In.Levels = Project.Levels;
  if (IsSource)
    return planSource(In, Opts, std::move(Task));
  std::optional<Source> Text = openIfAnnotated(In);
  if (Text && Text->isText() && Text->text().contains(Suppressions::Marker))
    In.Annotated = llvm::expectedToOptional(Source::fromText(In.Path, Text->text()));
  In.FollowsRunLines = wantsRunLines(In, Task, Opts);
  if (!Text || !In.FollowsRunLines || !planFromRunLines(In, *Text, Task))
    In.Checks.push_back({std::move(Task)});
}

/// Every Nth file. A file is never split, so that one shard can judge all its waivers.
/// The files of a Triton kernel count as one.
std::vector<Input> shardOf(std::vector<Input> All, Shard Wanted) {
  std::vector<Input> Mine;
  llvm::StringMap<size_t> Numbers;
  for (Input &In : All)
    if (Numbers.try_emplace(withoutTritonExtension(In.Path), Numbers.size()).first->second %
            Wanted.Count ==
        Wanted.Number - 1)
      Mine.push_back(std::move(In));
  return Mine;
}

} // namespace

llvm::Expected<std::vector<Input>> planChecks(const Options &Opts) {
  if (llvm::Error Wrong = checkOptions(Opts))
    return Wrong;
  std::vector<Input> Inputs;
  if (llvm::Error Wrong = findInputsAndCommands(Opts).moveInto(Inputs))
    return Wrong;
  Inputs = shardOf(std::move(Inputs), Opts.Share);
  ProjectFiles Projects(Opts.ProjectFile);
  // A gate on a missing llc must fail even if no input happens to need one.
  std::string NoLlc;
  for (const std::string &Llc : {Opts.Common.Llc, Opts.ReferenceLlc})
    if (NoLlc.empty() && !Llc.empty())
      NoLlc = llvm::toString(findProgram(Llc).takeError());
  for (Input &In : Inputs) {
    if (!NoLlc.empty())
      In.Problem = NoLlc;
    llvm::Expected<Settings> Project = Projects.settingsFor(In.Path);
    if (!Project)
      return Project.takeError();
    if (NoLlc.empty())
      In.Known = Project->Known;
    if (In.Problem.empty() && In.Skipped.empty())
      planInput(In, Opts, *Project);
  }
  return Inputs;
}

} // namespace amdgpulint
