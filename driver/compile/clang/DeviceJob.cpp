#include "driver/compile/clang/DeviceJob.h"

#include "driver/compile/LlcArguments.h"
#include "driver/compile/clang/Options.h"
#include "driver/input/Source.h"
#include "driver/support/Outcome.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr size_t MostErrorLines = 20;

/// The options of `-cc1` that choose its action or make it write a file.
constexpr StringRef Outputs[] = {"-emit-*",
                                 "-S",
                                 "-E",
                                 "-fsyntax-only",
                                 "-o _",
                                 "-dependency-file _",
                                 "-dependency-dot _",
                                 "-module-dependency-dir _",
                                 "-header-include-file _",
                                 "-diagnostic-log-file _",
                                 "-serialize-diagnostic-file _",
                                 "-split-dwarf-file _",
                                 "-split-dwarf-output _",
                                 "-stack-usage-file _",
                                 "-opt-record-file _",

                                 "-ftime-trace*",
                                 "-stats-file=*",
                                 "-save-temps*",
                                 "-fmodule-output=*",
                                 "-fthin-link-bitcode=*"};

/// `--coverage` writes its notes as it compiles. No GPU has the library that its counters need, and
/// the IR that LLVM 22 makes for them cannot be read back.
constexpr StringRef Gcov[] = {"-coverage-notes-file _", "-coverage-notes-file=*",
                              "-coverage-data-file _",  "-coverage-data-file=*",
                              "-ftest-coverage",        "-fprofile-arcs"};

/// These change no code, but would garble what we read: the paths of sources, the IR and the log.
constexpr StringRef Disturbances[] = {"-fdebug-prefix-map=*",
                                      "-fdebug-compilation-dir=*",
                                      "-fdebug-compilation-dir _",
                                      "-fcolor-diagnostics",
                                      "-fdump-*",
                                      "-ftime-report*",
                                      "-Rpass*",
                                      "-v",
                                      "-H",
                                      "-P"};

std::vector<std::string> wordsOf(StringRef Line) {
  std::vector<std::string> Words;
  // Each word is quoted, with a backslash ahead of a quote, and one may be empty.
  for (Line = Line.ltrim(); Line.consume_front("\""); Line = Line.substr(1).ltrim()) {
    std::string &Word = Words.emplace_back();
    for (; !Line.empty() && Line.front() != '"'; Line = Line.substr(1)) {
      Line.consume_front("\\");
      Word += Line.take_front(1);
    }
  }
  return Words;
}

std::string lastValueOf(llvm::ArrayRef<std::string> Words, StringRef Option) {
  std::vector<std::string> Values = valuesOf(Words, Option);
  return Values.empty() ? "" : Values.back();
}

void readAssemblerOptions(llvm::ArrayRef<std::string> Words, AssemblerOptions &Into) {
  Into.IncludeDirectories = valuesOf(Words, "-I");
  for (StringRef Option : {"-defsym", "--defsym"})
    for (StringRef Definition : valuesOf(Words, Option))
      Into.define(Definition);
}

/// \p Words with nothing left that prints, or that writes outside the folder for temporary files.
std::vector<std::string> silenced(llvm::ArrayRef<std::string> Words) {
  std::vector<std::string> Kept =
      withoutOptions(withoutOptions(withoutOptions(Words, Outputs), Gcov), Disturbances);
  if (auto ForLlvm = llvm::expectedToOptional(LlcArguments::parse(valuesOf(Kept, "-mllvm")))) {
    Kept = withoutOptions(Kept, {"-mllvm _"});
    for (const std::string &Word : ForLlvm->words())
      llvm::append_values(Kept, "-mllvm", Word);
  }
  llvm::SmallString<128> Temporary;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  for (std::string &Word : Kept)
    if (Word.starts_with("-fmodules-cache-path="))
      Word = ("-fmodules-cache-path=" + Temporary + "/modules").str();
  return Kept;
}

/// \p Words end in `-x LANGUAGE FILE`.
DeviceJob jobOf(llvm::ArrayRef<std::string> Words) {
  DeviceJob Job{.Executable = Words.front(),
                .Language = Words.drop_back().back(),
                .File = Words.back(),
                .Triple = lastValueOf(Words, "-triple"),
                .Cpu = lastValueOf(Words, "-target-cpu"),
                .Features = llvm::join(valuesOf(Words, "-target-feature"), ",")};
  Job.LeavesCodeToLinker = llvm::is_contained(Words, "-emit-llvm-bc");
  Job.Arguments = silenced(Words.drop_front().drop_back(3));
  // What is checked is then the code that this file would get by itself.
  if (Job.LeavesCodeToLinker)
    Job.Arguments = withoutOptions(Job.Arguments, {"-flto*"});
  return Job;
}

/// The compiler's own words, from its first error on.
std::string errorsIn(StringRef Log) {
  llvm::SmallVector<StringRef> Lines(llvm::split(Log.rtrim(), '\n'));
  llvm::ArrayRef<StringRef> Errors =
      llvm::ArrayRef(Lines).drop_until([](StringRef Line) { return Line.contains("error:"); });
  if (Errors.empty())
    Errors = llvm::ArrayRef(Lines).take_back(MostErrorLines);
  return llvm::join(Errors.take_front(MostErrorLines), "\n");
}

/// A directive for a global or a constant counts uses in other functions, which a cut module lacks.
/// Those within a function keep the order of predecessors, which decides its code.
std::string withLocalUseOrdersOnly(StringRef Ir) {
  std::string Kept;
  for (StringRef Line : llvm::split(Ir, '\n'))
    if (!Line.ltrim().starts_with("uselistorder") ||
        Line.rsplit(", {").first.rsplit(' ').second.starts_with("%"))
      (Kept += Line) += '\n';
  return Kept;
}

} // namespace

bool DeviceJob::hasLocations() const {
  return llvm::any_of(Arguments,
                      [](StringRef Word) { return Word.starts_with("-debug-info-kind="); });
}

std::string DeviceJob::targetId() const {
  std::string Id = Cpu;
  for (StringRef Feature : llvm::split(Features, ','))
    if (Feature.substr(1) == "xnack" || Feature.substr(1) == "sramecc")
      Id += ":" + Feature.substr(1).str() + Feature.front();
  return Id;
}

llvm::Expected<std::vector<DeviceJob>> parseDeviceJobs(StringRef Log) {
  std::vector<DeviceJob> Jobs;
  bool IsClang = false;
  for (StringRef Line : llvm::split(Log, '\n')) {
    if (!Line.starts_with(" \"")) {
      // Old releases exit with 0 all the same.
      if (Line.contains(": error: "))
        return llvm::createStringError("refuses its arguments: " + Line);
      continue;
    }
    std::vector<std::string> Words = wordsOf(Line);
    if (Words.size() < 5 || !StringRef(Words[1]).starts_with("-cc1"))
      continue;
    IsClang = true;
    if (!StringRef(lastValueOf(Words, "-triple")).starts_with("amdg"))
      continue;
    if (Words[1] == "-cc1as") {
      // Unless it follows the preprocessor.
      if (Jobs.empty() || !Jobs.back().isAssembly())
        Jobs.emplace_back(jobOf(Words)).Language = "assembler";
      readAssemblerOptions(Words, Jobs.back().Assembler);
    } else if (Words.end()[-3] == "-x") {
      Jobs.push_back(jobOf(Words));
    } else {
      return llvm::createStringError("runs clang in a way that is not known");
    }
  }
  if (!IsClang)
    return llvm::createStringError("does not compile it with clang");
  return Jobs;
}

llvm::Expected<std::vector<DeviceJob>> deviceJobsOf(const CompileCommand &Command) {
  std::vector<std::string> Words{"-###", "-c"};
  llvm::append_range(Words, Command.Arguments);
  llvm::Expected<ProgramRun> Done = runProgram(Command.Program, Words);
  if (!Done)
    return Done.takeError();
  llvm::Expected<std::vector<DeviceJob>> Jobs = parseDeviceJobs(Done->Log);
  if (Jobs)
    return Jobs;
  std::string Reason = Command.Program + " " + llvm::toString(Jobs.takeError());
  if (Done->Status && !Done->Log.contains(": error: "))
    Reason += ": " + errorsIn(Done->Log);
  return llvm::createStringError(Reason + HintMark +
                                 "--cc names the compiler, and its arguments go after --");
}

llvm::Expected<std::string> runFrontEnd(const DeviceJob &Job, const std::string &Program,
                                        bool AddsLocations) {
  if (Job.Language == "assembler")
    return readText(Job.File);
  std::vector<std::string> Words = Job.Arguments;
  if (Job.isAssembly())
    Words.emplace_back("-E");
  else
    llvm::append_values(Words, "-emit-llvm", "-emit-llvm-uselists");
  // Asking for remarks, though for none, keeps source locations and emits nothing for them.
  if (AddsLocations)
    Words.emplace_back("-Rpass=^$");
  llvm::append_values(Words, "-o", "-", "-x", Job.Language, Job.File);
  llvm::Expected<ProgramRun> Done = runProgram(Job.Executable, Words);
  if (!Done)
    return Done.takeError();
  if (Done->Status)
    return llvm::createStringError(
        Program + (Done->Status < 0 ? " crashed (" + Done->Fate + ")" : " does not compile it") +
        (Job.Cpu.empty() ? "" : " for " + Job.Cpu) + ": " + errorsIn(Done->Log));
  return Job.isAssembly() ? Done->Output : withLocalUseOrdersOnly(Done->Output);
}

std::vector<std::string> backEndArguments(const DeviceJob &Job) {
  std::vector<std::string> Words =
      withoutOptions(Job.Arguments, {"-mlink-builtin-bitcode _", "-mlink-bitcode-file _",
                                     "-discard-value-names", "-fembed-bitcode*"});
  llvm::append_values(Words, "-disable-llvm-passes", "-w", "-S", "-o", "-", "-x", "ir");
  return Words;
}

std::vector<std::string> commandToStop(const CompileCommand &Command, const DeviceJob &Job,
                                       const std::string &Stop) {
  std::vector<std::string> Words;
  if (!Command.Directory.empty())
    Words = {"env", "-C", Command.Directory};
  Words.push_back(Command.Program);
  llvm::append_range(Words, withoutOffloadChips(Command.Arguments));
  if (llvm::is_contained(Job.Arguments, "-aux-triple"))
    llvm::append_values(Words, "--offload-arch=" + Job.targetId(), "--cuda-device-only");
  llvm::append_values(Words, "-S", "-o", "-");
  if (!Stop.empty())
    llvm::append_values(Words, "-mllvm", Stop);
  return Words;
}

} // namespace amdgpulint
