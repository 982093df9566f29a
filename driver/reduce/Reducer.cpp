#include "driver/reduce/Reducer.h"

#include "checkers/core/Checker.h"
#include "driver/compile/TargetChoice.h"
#include "driver/reduce/Reduce.h"
#include "driver/report/Version.h"
#include "driver/support/Files.h"
#include "driver/support/Printable.h"
#include "driver/support/Programs.h"
#include "driver/support/Progress.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace amdgpulint {
namespace {

std::string outputOf(const std::string &Program, const std::string &Option, StringRef Input = "") {
  return llvm::expectedToOptional(runProgram(Program, Option, Input)).value_or(ProgramRun()).Output;
}

/// Only the tools of a named llc's own release are sure to write IR that it reads.
llvm::Expected<std::string> findTool(const std::string &Name, const Job &Task) {
  llvm::SmallString<128> Beside;
  if (!Task.Llc.empty())
    if (std::optional<std::string> Llc = llvm::expectedToOptional(findProgram(Task.Llc));
        Llc && !fs::real_path(*Llc, Beside)) {
      llvm::sys::path::remove_filename(Beside);
      llvm::sys::path::append(Beside, Name);
      if (fs::can_execute(Beside))
        return Beside.str().str();
    }
  std::string Release = std::to_string(LLVM_VERSION_MAJOR);
  std::string Version = "LLVM version " + Release + ".";
  std::string Versioned = Name + "-" + Release;
  for (const std::string &Each : {Versioned, Name})
    if (StringRef(outputOf(Each, "--version")).contains(Version))
      return findProgram(Each);
  return llvm::createStringError(llvm::formatv(
      "reduce needs {0} of LLVM {1} on PATH: install llvm-{1} on Debian or Ubuntu, or "
      "llvm-tools={1} from conda-forge on any Linux",
      Name, Release));
}

std::vector<std::string> testArguments(const Job &Task, const Goal &Wanted) {
  const Checker *Rule = Task.Rules.front();
  auto Chosen = Task.Kinds.find(Rule);
  bool HasKind = Chosen != Task.Kinds.end() && Chosen->second.OnlySelected;
  std::vector<std::string> Words{
      CandidateCommand,
      "--select=" + fullName(Rule->name(), HasKind ? Chosen->second.Selected.front() : ""),
      "--output=" + Wanted.BestPath, "--timeout=60"};
  if (Wanted.Severity == Level::Warning)
    Words.emplace_back(WarningFlag);
  if (!Task.Llc.empty())
    Words.push_back("--llc=" + Task.Llc);
  llvm::append_range(Words, flagsOf(Task));
  for (const std::string &Filter : Task.FunctionFilters)
    Words.push_back("--function=" + Filter);
  Words.emplace_back("--");
  llvm::append_range(Words, Task.LlcArguments);
  return Words;
}

llvm::Error drive(const Job &Task, const Source &Code, const Goal &Wanted, unsigned Jobs) {
  std::string Reducer;
  if (llvm::Error Missing = findTool("llvm-reduce", Task).moveInto(Reducer))
    return Missing;
  bool IsMir = Code.kind() == InputKind::Mir;
  std::string Stem = Task.ScratchDirectory + "/", Extension = IsMir ? ".mir" : ".ll";
  std::string Start = Stem + "start" + Extension;
  if (llvm::Error Failure = writeTemporary(Start, Code.text()))
    return Failure;

  std::vector<std::string> Words{Start, "--output=" + Stem + "end" + Extension,
                                 "--test=" + fs::getMainExecutable(nullptr, nullptr)};
  for (const std::string &Word : testArguments(Task, Wanted))
    Words.push_back("--test-arg=" + Word);
  std::string Help = outputOf(Reducer, "--help");
  if (IsMir && !StringRef(Help).contains("mtriple"))
    return llvm::createStringError(Reducer + " is too old to reduce MIR");
  // llvm-reduce's threads pass modules as bitcode, and crash on MIR.
  if (!IsMir && StringRef(Help).contains(" -j"))
    Words.push_back("-j=" +
                    std::to_string(llvm::hardware_concurrency(Jobs).compute_thread_count()));
  if (IsMir) {
    LlcArguments Arguments = llvm::cantFail(argumentsOf(Task));
    llvm::append_values(Words, "--mtriple=" + Arguments.value("mtriple").str(),
                        "--mcpu=" + Arguments.value("mcpu").str(), "--simplify-mir");
    if (!Arguments.features().empty())
      Words.push_back("--mattr=" + Arguments.features());
  }

  llvm::Expected<ProgramRun> Done = runProgram(Reducer, Words, "", [&] {
    reportProgress(counted(llvm::count(contentOf(Wanted.BestPath), '\n'), "line") + " so far");
  });
  if (!Done || Done->Status == 0)
    return Done.takeError();
  StringRef Said = (Done->Log.empty() ? StringRef(Done->Output) : Done->Log).rtrim();
  return llvm::createStringError(
      Reducer +
      " failed: " + (Done->Fate.empty() ? Said.substr(Said.rfind('\n') + 1) : Done->Fate));
}

} // namespace

std::vector<std::string> flagsOf(const Job &Task) {
  std::vector<std::string> Flags;
  if (Task.Strict)
    Flags.emplace_back("--strict");
  if (Task.Finished)
    Flags.emplace_back("--finished");
  if (Task.Effort)
    Flags.push_back("--effort=" + std::to_string(Task.Effort));
  return Flags;
}

llvm::Error pinArguments(Job &Task, const Source &Code) {
  if (!Code.isCompilable())
    return llvm::createStringError("reduce takes IR, bitcode or MIR");
  llvm::Expected<LlcArguments> Arguments = argumentsToCompile(Task, Code);
  if (Arguments)
    Task.LlcArguments = Arguments->words();
  return Arguments.takeError();
}

llvm::Expected<Source> asText(const Job &Task, const Source &Code) {
  if (Code.isText())
    return Code;
  llvm::Expected<std::string> Printer = findTool("llvm-dis", Task);
  if (!Printer)
    return Printer.takeError();
  std::string Text = outputOf(*Printer, "-", Code.text());
  if (Text.empty())
    return llvm::createStringError(*Printer + " cannot read " + Code.path());
  return Source::fromText(Code.path(), Text);
}

Outcome runReducer(const Job &Task, const Source &Code, const Goal &Wanted, unsigned Jobs) {
  if (llvm::Error Failure = drive(Task, Code, Wanted, Jobs))
    return {.NotChecked = {{llvm::toString(std::move(Failure))}}};
  return {};
}

std::string compilerVersion(const Job &Task) {
  if (Task.Llc.empty())
    return "LLVM " + EmbeddedLlvmVersion.str() + ", embedded";
  std::string Said = outputOf(Task.Llc, "--version");
  return Task.Llc + ", " +
         StringRef(Said).substr(Said.find("LLVM version")).split('\n').first.str();
}

} // namespace amdgpulint
