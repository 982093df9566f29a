#include "driver/gate/CompileDatabase.h"

#include "driver/compile/clang/Options.h"
#include "driver/input/Source.h"
#include "driver/support/Paths.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace amdgpulint {
namespace {

/// They hand the command on to the compiler, which is their first argument.
constexpr StringRef Launchers[] = {"ccache", "sccache", "distcc", "icecc", "buildcache"};

struct WrittenEntry {
  std::string Directory, File, Command;
  std::vector<std::string> Arguments;
};

bool fromJSON(const llvm::json::Value &Value, WrittenEntry &Into, llvm::json::Path Where) {
  llvm::json::ObjectMapper Fields(Value, Where);
  return Fields && Fields.map("directory", Into.Directory) && Fields.map("file", Into.File) &&
         Fields.mapOptional("command", Into.Command) &&
         Fields.mapOptional("arguments", Into.Arguments);
}

/// With each `@FILE` read, as clang would. One that cannot be is left for clang to complain of.
std::vector<std::string> wordsOf(const WrittenEntry &Entry, StringRef Directory) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  for (const std::string &Word : Entry.Arguments)
    Words.push_back(Word.c_str());
  if (Words.empty())
    llvm::cl::TokenizeGNUCommandLine(Entry.Command, Saver, Words);
  llvm::cl::ExpansionContext Files(Memory, llvm::cl::TokenizeGNUCommandLine);
  llvm::consumeError(Files.setCurrentDir(Directory).expandResponseFiles(Words));
  return {Words.begin(), Words.end()};
}

} // namespace

llvm::Expected<std::vector<DatabaseEntry>> parseCompileDatabase(StringRef Text, StringRef Base) {
  auto Written = llvm::json::parse<std::vector<WrittenEntry>>(Text, "the list");
  if (!Written)
    return Written.takeError();
  std::vector<DatabaseEntry> Entries;
  for (const WrittenEntry &Each : *Written) {
    std::filesystem::path Directory = std::filesystem::path(Base.str()) / Each.Directory;
    std::vector<std::string> All = wordsOf(Each, Directory.native());
    llvm::ArrayRef<std::string> Words = llvm::ArrayRef(All).drop_while(
        [](StringRef Word) { return llvm::is_contained(Launchers, path::filename(Word)); });
    // Ninja lists every step of a build, also those that link and those that do nothing.
    if (Words.empty() || kindOfExtension(Each.File) == InputKind::Binary)
      continue;
    Entries.push_back({(Directory / Each.File).lexically_normal(),
                       {Words.front(), withoutOutputs(Words.drop_front()), Directory}});
  }
  return Entries;
}

llvm::Expected<std::vector<DatabaseEntry>> readCompileDatabase(const std::string &Path) {
  bool IsDirectory = llvm::sys::fs::is_directory(Path);
  std::filesystem::path File = Path;
  if (IsDirectory)
    File /= "compile_commands.json";
  if (IsDirectory && !llvm::sys::fs::exists(File.native()))
    return llvm::createStringError(Path + " has no compile_commands.json; CMake writes one with "
                                          "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  llvm::Expected<std::string> Text = readText(File);
  auto Entries = Text ? parseCompileDatabase(*Text, absolutePath(File).parent_path().native())
                      : Text.takeError();
  if (!Entries)
    return llvm::createStringError(File.string() + ": " + llvm::toString(Entries.takeError()));
  return Entries;
}

bool mayCompileForGpu(const DatabaseEntry &Entry) {
  const CompileCommand &Command = Entry.Command;
  StringRef Program = path::filename(Command.Program);
  if (Program.contains("hipcc") || Program.starts_with("amdg") ||
      path::extension(Entry.File) == ".hip" || namesOffloadChip(Command.Arguments) ||
      llvm::is_contained(valuesOf(Command.Arguments, "-x"), "hip"))
    return true;
  return llvm::any_of(Command.Arguments, [](StringRef Word) {
    return Word == "-xhip" || Word.starts_with("amdgcn") || Word.starts_with("--target=amdg") ||
           Word.starts_with("-mcpu=gfx") || Word.starts_with("-fopenmp-targets=amdg");
  });
}

} // namespace amdgpulint
