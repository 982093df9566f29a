/// \file
/// Checks a source file with the user's own compiler. Its front end makes the IR for each chip,
/// and its back end then stands in for llc, so blame never parses the source again.
#include "driver/check/Lint.h"

#include "driver/check/SourcePlaces.h"
#include "driver/compile/clang/DeviceJob.h"
#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

std::set<std::string> functionsWithFindings(const Outcome &Result) {
  std::set<std::string> Names;
  for (const LocatedFinding &Found : Result.Findings)
    Names.insert(Found.Function);
  return Names;
}

/// Matches that name alone.
std::string globFor(StringRef Name) {
  std::string Glob;
  for (char C : Name)
    (Glob += llvm::isAlnum(C) ? "" : "\\") += C;
  return Glob;
}

class SourceReview {
public:
  SourceReview(const Job &Task, CompileCommand Command, const Source &Input)
      : Task(Task), Command(std::move(Command)), Input(Input), Places(Input), Common(Task) {
    Common.Build.reset();
    Common.Cpu.clear();
    Common.ScratchDirectory = absolutePath(Task.ScratchDirectory);
  }

  Outcome run() {
    std::vector<DeviceJob> Jobs;
    if (llvm::Error Failure = chooseJobs().moveInto(Jobs))
      fail(std::move(Failure));
    for (Waiting = Jobs; !Waiting.empty();)
      if (llvm::Error Failure = check(Waiting.consume_front()))
        fail(std::move(Failure));
    return std::move(Result);
  }

private:
  void fail(llvm::Error Cause) { Result.NotChecked.push_back({llvm::toString(std::move(Cause))}); }

  llvm::Expected<std::vector<DeviceJob>> chooseJobs() {
    std::filesystem::path File = realPath(Input.path());
    if (!Command.Directory.empty())
      if (std::error_code Failure = llvm::sys::fs::set_current_path(Command.Directory))
        return llvm::createFileError(Command.Directory, Failure);
    setenv("TMPDIR", Common.ScratchDirectory.c_str(), /*replace=*/1);
    llvm::Expected<std::vector<DeviceJob>> Jobs = deviceJobsOf(Command);
    // A build may leave the chip open, as for a library of bitcode.
    if (Jobs && !Task.Cpu.empty() &&
        llvm::any_of(*Jobs, [](auto &Each) { return Each.Cpu.empty(); })) {
      Command.Arguments.push_back("-mcpu=" + Task.Cpu);
      Jobs = deviceJobsOf(Command);
    }
    if (!Jobs)
      return Jobs;
    Result.IsOffTarget = Jobs->empty();
    if (Jobs->empty())
      return llvm::createStringError(Command.Program + " does not compile it for an AMD GPU");
    // A command may compile several files.
    llvm::erase_if(*Jobs, [&](const DeviceJob &Each) { return realPath(Each.File) != File; });
    if (Jobs->empty())
      return llvm::createStringError("its command compiles only other files");
    std::vector<std::string> Others;
    llvm::erase_if(*Jobs, [&](const DeviceJob &Each) {
      bool IsOther = !Target::named(Task.Cpu).selects(Each.chip());
      if (IsOther)
        Others.push_back(Each.targetId());
      return IsOther;
    });
    Result.IsOffTarget = Jobs->empty();
    if (Jobs->empty())
      return llvm::createStringError("it is not compiled for " + Task.Cpu + ", only for " +
                                     llvm::join(Others, ", "));
    return Jobs;
  }

  llvm::Error check(const DeviceJob &Device) {
    if (Device.Cpu.empty() && !Device.isAssembly())
      return llvm::createStringError("its command names no cpu, so --mcpu is needed");
    llvm::Expected<std::string> Text = runFrontEnd(Device, Command.Program);
    if (!Text)
      return Text.takeError();
    Job Part = Common;
    Part.LlcArguments = {"-mtriple=" + Device.Triple};
    if (!Device.Cpu.empty())
      Part.LlcArguments.push_back("-mcpu=" + Device.Cpu);
    if (!Device.Features.empty())
      Part.LlcArguments.push_back("-mattr=" + Device.Features);
    // Also for assembly, since the arguments are not those of the embedded llc.
    Part.Llc = Command.Program;
    return Device.isAssembly() ? checkAssembly(Device, *Text, Part) : checkIr(Device, *Text, Part);
  }

  llvm::Error checkAssembly(const DeviceJob &Device, StringRef Text, Job &Part) {
    std::vector<PreprocessedFile> Files = splitPreprocessed(Text, Part.ScratchDirectory);
    for (const PreprocessedFile &Each : llvm::drop_begin(Files))
      if (llvm::Error Failure = writeTemporary(Each.Copy, Each.Text))
        return Failure;
    Part.Assembler.Symbols.insert(Device.Assembler.Symbols.begin(), Device.Assembler.Symbols.end());
    Part.Assembler.IncludeDirectories = Device.Assembler.IncludeDirectories;
    Part.Assembler.IncludeDirectories.emplace_back(llvm::sys::path::parent_path(Device.File));
    llvm::Expected<Source> Code = Source::fromText(Input.path(), Files.front().Text);
    if (!Code)
      return Code.takeError();
    Outcome Found = lint(Part, *Code);
    Places.relocatePreprocessed(Found, Files);
    Result.add(std::move(Found));
    return llvm::Error::success();
  }

  llvm::Error checkIr(const DeviceJob &Device, StringRef Text, Job &Part) {
    // Most files of a project hold only host code.
    if (!Text.contains("\ndefine ") && !Text.contains("\nmodule asm "))
      return llvm::Error::success();
    if (Device.LeavesCodeToLinker)
      Result.NotChecked.push_back(
          {"its code for " + Device.Cpu +
           " is made when it is linked, and only what it would get by itself was checked" +
           HintMark + "check the linked file too"});
    Part.Path = "optimized.ll";
    Part.ClangBackEnd = backEndArguments(Device);
    Part.ClangBackEnd.insert(Part.ClangBackEnd.begin(), Device.Executable);
    Part.WantsBlame = Task.WantsBlame && Device.hasLocations();
    Outcome Found = lintIr(Device, Text, Part);
    if (!Found.Findings.empty() && !Device.hasLocations()) {
      saveUnblamed(Found);
      locateAndBlame(Device, Part, Found);
    }
    Result.add(std::move(Found));
    return llvm::Error::success();
  }

  /// Source locations triple what the back end prints. So only the functions that have findings
  /// are compiled with them. Should that lose a fault, the findings stay as they are.
  void locateAndBlame(const DeviceJob &Device, Job Part, Outcome &Found) {
    std::optional<std::string> Text =
        llvm::expectedToOptional(runFrontEnd(Device, Command.Program, /*AddsLocations=*/true));
    if (!Text)
      return;
    std::set<std::string> Faulty = functionsWithFindings(Found);
    Part.FunctionFilters.clear();
    llvm::transform(Faulty, std::back_inserter(Part.FunctionFilters), globFor);
    Part.WantsBlame = Task.WantsBlame;
    Outcome Again = lintIr(Device, *Text, Part);
    if (functionsWithFindings(Again) != Faulty || Again.NotChecked.size() > Found.NotChecked.size())
      return;
    Found.Findings = std::move(Again.Findings);
    Found.Listings = std::move(Again.Listings);
  }

  Outcome lintIr(const DeviceJob &Device, StringRef Text, Job Part) {
    llvm::Expected<Source> Ir = Source::fromText(Part.Path, Text);
    if (!Ir)
      return {.NotChecked = {{llvm::toString(Ir.takeError())}}};
    Part.BeforeBlame = [&](const Outcome &SoFar) {
      if (Device.hasLocations())
        saveUnblamed(relocated(SoFar, Device, *Ir));
    };
    return relocated(lint(Part, *Ir), Device, *Ir);
  }

  /// For a timeout or a crash from here on.
  void saveUnblamed(Outcome Latest) const {
    Outcome SoFar = Result;
    SoFar.add(std::move(Latest));
    for (const DeviceJob &Later : Waiting)
      SoFar.NotChecked.push_back({"the check ended before it came to " + Later.targetId()});
    Task.BeforeBlame(SoFar);
  }

  Outcome relocated(Outcome Part, const DeviceJob &Device, const Source &Ir) {
    std::string Prefix = Device.targetId() + "/";
    llvm::erase(Prefix, ':');
    Places.relocateCompiled(Part, Ir, Prefix);
    for (LocatedFinding &Found : Part.Findings) {
      if (!Found.Guilty || Found.Guilty->Reproduce.empty())
        continue;
      std::vector<std::string> &Words = Found.Guilty->Reproduce;
      auto Stop = llvm::find_if(Words, [](StringRef W) { return W.starts_with("-stop-after="); });
      Words = commandToStop(Command, Device, Stop == Words.end() ? "" : *Stop);
    }
    return Part;
  }

  const Job &Task;
  CompileCommand Command;
  const Source &Input;
  SourcePlaces Places;
  /// What the job for each chip starts from.
  Job Common;
  llvm::ArrayRef<DeviceJob> Waiting;
  Outcome Result;
};

} // namespace

Outcome checkSource(const Job &Task, const CompileCommand &Command, const Source &Input) {
  return SourceReview(Task, Command, Input).run();
}

} // namespace amdgpulint
