/// \file
/// libFuzzer's entry to each parser that we wrote. `FUZZ_TARGET` picks one.
#include "checkers/core/Checker.h"
#include "driver/check/Inspector.h"
#include "driver/check/Lint.h"
#include "driver/compile/clang/DeviceJob.h"
#include "driver/compile/clang/Preprocessed.h"
#include "driver/gate/Baseline.h"
#include "driver/gate/CompileDatabase.h"
#include "driver/gate/ProjectFile.h"
#include "driver/gate/RunLines.h"
#include "driver/gate/Suppressions.h"
#include "driver/input/binary/Containers.h"
#include "driver/input/log/PassLog.h"
#include "driver/input/mc/AssemblyText.h"
#include "driver/input/mc/Metadata.h"
#include "driver/input/mir/MirReader.h"
#include "driver/support/Sed.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

const char *chipFor(StringRef Text) {
  constexpr const char *Chips[] = {"gfx803", "gfx942", "gfx1010", "gfx1100", "gfx1200", "gfx1250"};
  return Chips[Text.size() % std::size(Chips)];
}

/// The rules run too, since nothing verifies what the reader hands them.
void mir(StringRef Text) {
  std::optional<Source> Input = llvm::expectedToOptional(Source::fromText("f.mir", Text));
  if (!Input || !Input->isText())
    return;
  Job Task{.Path = Input->path(), .Rules = allCheckers(), .Strict = true};
  Outcome Result;
  Inspector Rules(Task, *Input, Result);
  llvm::consumeError(readMir({.Name = Task.Path,
                              .Text = Input->text(),
                              .Cpu = chipFor(Text),
                              .Done = Progress::complete()},
                             [&](const Snapshot &Code) { Rules.inspect(Code); }));
}

/// For the directives that we read beside LLVM, and the lines that lead into a macro.
void assembly(StringRef Text) {
  std::optional<Source> Input = llvm::expectedToOptional(Source::fromText("f.s", Text));
  // `.include` and `.incbin` would have it read any file of this machine.
  if (!Input || Input->kind() != InputKind::Assembly || Text.contains_insensitive(".inc"))
    return;
  Job Task{.Path = Input->path(), .Rules = allCheckers(), .Strict = true};
  Task.Cpu = Text.contains("gfx") ? "" : chipFor(Text);
  lint(Task, *Input);
}

void metadata(StringRef Bytes) {
  MetadataByKernel Kernels;
  readPackedMetadata(Bytes, Kernels);
  readMetadataText(Bytes, Kernels);
}

void sed(StringRef Text) {
  auto [Script, Lines] = Text.split('\n');
  for (const char *Syntax : {"-e", "-E"})
    llvm::consumeError(applySed({Syntax, Script.str()}, Lines).takeError());
}

void project(StringRef Text) {
  if (std::optional<ProjectFile> File = llvm::expectedToOptional(parseProjectFile(Text)))
    File->settingsFor("test/f.ll");
}

void suppressions(StringRef Text) {
  for (InputKind Kind : {InputKind::Ir, InputKind::Mir, InputKind::Assembly})
    Suppressions(Text, Kind).waive({.Rule = "missing-wait", .Function = "f", .InInput = {"f", 3}});
}

void bundles(StringRef Bytes) {
  // Hashing reads every byte that a size field claims.
  forEachEmbedded({Bytes, "f"}, [](const Embedded &Found) { llvm::xxh3_64bits(Found.Bytes); });
}

void clangJobs(StringRef Log) {
  for (const DeviceJob &Job :
       llvm::expectedToOptional(parseDeviceJobs(Log)).value_or(std::vector<DeviceJob>()))
    commandToStop({"clang", backEndArguments(Job)}, Job, "");
}

void database(StringRef Text) {
  // An `@FILE` would have it read any file of this machine.
  if (Text.contains('@') || Text.contains("\\u"))
    return;
  if (auto Entries = llvm::expectedToOptional(parseCompileDatabase(Text, "/build")))
    llvm::for_each(*Entries, mayCompileForGpu);
}

using Target = void (*)(StringRef);

Target chosenTarget() {
  const char *Name = std::getenv("FUZZ_TARGET");
  Target Chosen =
      llvm::StringSwitch<Target>(Name ? Name : "")
          .Case("mir", mir)
          .Case("assembly", assembly)
          .Case("metadata", metadata)
          .Case("sed", sed)
          .Case("project", project)
          .Case("log", [](StringRef Text) { splitPassLog(Text); })
          .Case("run-lines", [](StringRef Text) { parseRunLines(Text, [] { return false; }); })
          .Case(
              "objdump",
              [](StringRef Text) { assemblyOfListing(Text, amdgpulint::Target::named("gfx1250")); })
          .Case("bundle", bundles)
          .Case("baseline",
                [](StringRef Text) { llvm::consumeError(parseBaseline(Text).takeError()); })
          .Case("clang-jobs", clangJobs)
          .Case("database", database)
          .Case("preprocessed", [](StringRef Text) { splitPreprocessed(Text, "/scratch"); })
          .Case("suppressions", suppressions)
          .Default(nullptr);
  if (!Chosen)
    llvm::reportFatalUsageError("FUZZ_TARGET names no target");
  return Chosen;
}

} // namespace
} // namespace amdgpulint

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  static const auto Run = amdgpulint::chosenTarget();
  // Every caller gives the parsers a NUL past the end.
  Run(std::string(Data, Data + Size));
  return 0;
}
