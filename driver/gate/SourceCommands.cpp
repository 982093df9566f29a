#include "driver/gate/SourceCommands.h"

#include "driver/compile/clang/Options.h"
#include "driver/gate/CompileDatabase.h"
#include "driver/input/mc/AssemblyText.h"
#include "driver/support/Paths.h"
#include "driver/support/Programs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace amdgpulint {
namespace {

/// Debian and Ubuntu may have only `clang-N`, which is looked for in this range.
constexpr unsigned NewestClang = 30, OldestClang = 14;

/// As `-x` names it; empty if the name is not that of a source in C or its kin.
StringRef languageOf(StringRef Path) {
  if (Path.ends_with(".C"))
    return "c++";
  return llvm::StringSwitch<StringRef>(path::extension(Path).lower())
      .Cases({".hip", ".cu"}, "hip")
      .Cases({".cc", ".cpp", ".cxx", ".c++"}, "c++")
      .Case(".clcpp", "clcpp")
      .Case(".cl", "cl")
      .Case(".c", "c")
      .Default("");
}

bool hasWordStarting(llvm::ArrayRef<std::string> Words, StringRef Prefix) {
  return llvm::any_of(Words, [&](StringRef Word) { return Word.starts_with(Prefix); });
}

/// Later lines of C may look like anything, such as `s_sum[i] = 0;`.
bool startsAsCompiledCode(StringRef Text) {
  if (llvm::identify_magic(Text) != llvm::file_magic::unknown)
    return true;
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line = Line.trim(); !Line.empty() && !Line.starts_with("#"))
      return Line.starts_with(";") || Line.starts_with(".") ||
             textKindOf(Line, "").value_or(InputKind::Assembly) != InputKind::Assembly;
  return false;
}

bool isHip(const Input &In, const Options &Opts) {
  llvm::ArrayRef<std::string> Words = Opts.Common.LlcArguments;
  if (hasWordStarting(Words, "-x"))
    return llvm::is_contained(Words, "-xhip") || llvm::is_contained(valuesOf(Words, "-x"), "hip");
  if (languageOf(In.Path) != "c++" || hasWordStarting(Words, "-fopenmp"))
    return languageOf(In.Path) == "hip";
  std::string Text = textOrNothing(In.Path);
  return path::filename(Opts.Cc).contains("hipcc") || namesOffloadChip(Words) ||
         StringRef(Text).contains("hip/hip_") || StringRef(Text).contains("__global__");
}

llvm::Expected<std::string> compilerOnPath(bool ForHip) {
  std::vector<std::string> Names{"amdclang", "clang"};
  if (ForHip)
    Names = {"hipcc", "amdclang++", "clang++"};
  std::string Listed = llvm::join(Names, ", "), Plain = Names.back();
  for (unsigned Release = NewestClang; Release >= OldestClang; --Release)
    Names.push_back(Plain + "-" + std::to_string(Release));
  for (const std::string &Name : Names)
    if (!llvm::errorToBool(findProgram(Name).takeError()))
      return Name;
  return llvm::createStringError("PATH has none of " + Listed + "; name your compiler with --cc");
}

/// Adds what the command line says to a command of the build's, which runs in another directory.
void amend(CompileCommand &Command, const Options &Opts) {
  if (!Opts.Cc.empty())
    Command.Program = StringRef(Opts.Cc).contains('/') ? absolutePath(Opts.Cc).string() : Opts.Cc;
  for (const std::string &Directory : Opts.Common.Assembler.IncludeDirectories)
    Command.Arguments.push_back("-I" + absolutePath(Directory).string());
  llvm::append_range(Command.Arguments, withoutOutputs(Opts.Common.LlcArguments));
}

} // namespace

llvm::Expected<std::vector<Input>> findInputsAndCommands(const Options &Opts) {
  std::vector<Input> Inputs = findInputs(Opts.Paths);
  if (Opts.BuildDirectory.empty())
    return Inputs;
  llvm::Expected<std::vector<DatabaseEntry>> Entries = readCompileDatabase(Opts.BuildDirectory);
  if (!Entries)
    return Entries.takeError();
  std::map<std::string, size_t> ByFile;
  for (auto [Index, In] : llvm::enumerate(Inputs))
    if (!In.FoundInDirectory)
      ByFile[realPath(In.Path)] = Index;
  for (DatabaseEntry &Entry : llvm::make_filter_range(*Entries, mayCompileForGpu)) {
    std::string Real = realPath(Entry.File);
    if (Opts.Paths.empty() && ByFile.try_emplace(Real, Inputs.size()).second)
      Inputs.push_back(
          {.Path = isBelow(Entry.File, ".") ? relativePath(Entry.File, ".") : Entry.File,
           .FoundInDirectory = true});
    auto Found = ByFile.find(Real);
    if (Found == ByFile.end())
      continue;
    amend(Entry.Command, Opts);
    // A file is often built alike for a static and a shared library.
    if (std::vector<CompileCommand> &Own = Inputs[Found->second].Commands;
        !llvm::is_contained(Own, Entry.Command))
      Own.push_back(std::move(Entry.Command));
  }
  if (Inputs.empty())
    return llvm::createStringError(Opts.BuildDirectory + " compiles no file for an AMD GPU");
  if (Opts.Paths.empty())
    llvm::sort(Inputs, [](const Input &A, const Input &B) { return A.Path < B.Path; });
  return Inputs;
}

bool isSourceFile(const Input &In, const Options &Opts) {
  if (In.FoundInDirectory || In.HeldBytes || !Opts.Common.ComparedWith.empty())
    return false;
  llvm::ArrayRef<std::string> Words = Opts.Common.LlcArguments;
  if (In.Path.ends_with(".S"))
    return !Opts.Cc.empty() || hasWordStarting(Words, "-D") ||
           findPreprocessorLine(textOrNothing(In.Path), In.Path);
  bool HasLanguage = !Opts.Cc.empty() && hasWordStarting(Words, "-x") && !kindOfExtension(In.Path);
  return (HasLanguage || !languageOf(In.Path).empty()) && llvm::sys::fs::is_regular_file(In.Path) &&
         !startsAsCompiledCode(textOrNothing(In.Path));
}

llvm::Expected<CompileCommand> commandFor(const Input &In, const Options &Opts, std::string Cpu) {
  if (!Opts.BuildDirectory.empty())
    return llvm::createStringError(Opts.BuildDirectory + " does not compile it for an AMD GPU");
  bool IsHip = isHip(In, Opts), IsAssembly = In.Path.ends_with(".S");
  CompileCommand Command{Opts.Cc};
  if (Command.Program.empty())
    if (llvm::Error Missing = compilerOnPath(IsHip).moveInto(Command.Program))
      return Missing;
  // The preprocessor defines the chip's name.
  if (IsAssembly && Cpu.empty())
    Cpu = cpuOfAssembly(textOrNothing(In.Path));

  std::vector<std::string> Given = withoutOutputs(Opts.Common.LlcArguments);
  // A command that is pasted whole names the file again.
  llvm::erase_if(Given, [&](StringRef Word) { return llvm::sys::fs::equivalent(Word, In.Path); });
  std::vector<std::string> &Words = Command.Arguments;
  bool NamesChip = namesOffloadChip(Given) || (!IsHip && hasWordStarting(Given, "-mcpu="));
  // clang would pick gfx906 for HIP, and hipcc this machine's GPU.
  if (!NamesChip && Cpu.empty() && !IsAssembly)
    return llvm::createStringError("a source file names no cpu, so --mcpu is needed");
  if (!IsHip && !namesOffloadChip(Given))
    Words.emplace_back("--target=amdgcn-amd-amdhsa");
  // Old releases look for the device libraries even so.
  if (IsAssembly)
    Words.emplace_back("-nogpulib");
  if (!NamesChip && !Cpu.empty())
    Words.push_back((IsHip ? "--offload-arch=" : "-mcpu=") + Cpu);
  if (!IsAssembly && !hasWordStarting(Given, "-x"))
    llvm::append_values(Words, "-x", IsHip ? "hip" : languageOf(In.Path).str());
  for (const std::string &Directory : Opts.Common.Assembler.IncludeDirectories)
    Words.push_back("-I" + Directory);
  llvm::append_range(Words, Given);
  // clang would take these for an option and for a file of options.
  Words.push_back(In.Path.starts_with('-') || In.Path.starts_with('@') ? "./" + In.Path : In.Path);
  return Command;
}

} // namespace amdgpulint
