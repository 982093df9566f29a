#include "driver/run/Input.h"

#include "checkers/core/Checker.h"
#include "driver/input/Source.h"
#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace amdgpulint {
namespace {

bool looksLintable(StringRef Path) {
  return kindOfExtension(Path) || llvm::sys::path::filename(Path).contains(".so.");
}

/// Leaves out hidden entries. A link to a directory elsewhere is listed as skipped.
std::vector<Input> filesBelow(const std::string &Root) {
  std::vector<Input> Found, Links;
  for (std::vector<std::string> Pending = {Root}; !Pending.empty();) {
    std::string Directory = std::move(Pending.back());
    Pending.pop_back();
    std::error_code Failure;
    for (fs::directory_iterator Entry(Directory, Failure, /*follow_symlinks=*/false), End;
         !Failure && Entry != End; Entry.increment(Failure)) {
      const std::string &Path = Entry->path();
      if (llvm::sys::path::filename(Path).starts_with("."))
        continue;
      if (Entry->type() == fs::file_type::directory_file)
        Pending.push_back(Path);
      else if (fs::is_directory(Path) && !isBelow(realPath(Path), realPath(Root)))
        Links.push_back({.Path = Path,
                         .FoundInDirectory = true,
                         .Skipped = {{0, "it is a link to a directory; name it to check it"}}});
      else if (looksLintable(Path) && (fs::is_regular_file(Path) || !fs::exists(Path)))
        Found.push_back({.Path = Path, .FoundInDirectory = true});
    }
    if (Failure)
      Found.push_back({.Path = Directory, .Problem = "cannot read it: " + Failure.message()});
  }
  if (Found.empty())
    Found.push_back(
        {.Path = Root,
         .Problem = "the directory has nothing to lint: no IR, MIR, assembly or binary"});
  llvm::append_range(Found, Links);
  llvm::sort(Found, [](const Input &A, const Input &B) { return A.Path < B.Path; });
  return Found;
}

Input readPipe(const std::string &Path) {
  Input In{.Path = Path};
  In.Problem = llvm::toString(readFile(Path, /*Copies=*/true).moveInto(In.HeldBytes));
  return In;
}

} // namespace

llvm::Expected<Source> Input::open() const {
  if (!Commands.empty())
    return Source::openProgram(Path);
  return HeldBytes ? Source::fromBytes(Path, llvm::MemoryBuffer::getMemBuffer(*HeldBytes, false))
                   : Source::open(Path);
}

bool Check::looksFor(StringRef Name) const {
  auto [Rule, Kind] = Name.split('/');
  auto IsNarrowed = [&](const auto &Entry) {
    const KindChoice &Chosen = Entry.second;
    return Entry.first->name() == Rule &&
           (Kind.empty() ? Chosen.OnlySelected || !Chosen.Ignored.empty() : Chosen.leavesOut(Kind));
  };
  return Task.FunctionFilters.empty() && llvm::none_of(Task.Kinds, IsNarrowed) &&
         (Rule.empty() || llvm::is_contained(Task.Rules, findChecker(Rule)));
}

const Unchecked *Check::gapOver(StringRef Rule, StringRef FunctionName) const {
  for (const Unchecked &U : llvm::concat<const Unchecked>(Result.NotChecked, Result.NotCompared))
    if ((U.Rule.empty() || U.Rule == Rule) &&
        (U.Function.empty() || FunctionName.empty() || U.Function == FunctionName))
      return &U;
  return nullptr;
}

bool Input::whollyCheckedBy(StringRef Name) const {
  return !Checks.empty() &&
         llvm::all_of(Checks, [&](const Check &C) { return C.judges(Name, ""); });
}

std::vector<Input> findInputs(llvm::ArrayRef<std::string> Paths) {
  std::vector<Input> Inputs;
  std::set<std::string> Seen, Named;
  auto IsNew = [&](const std::string &Path) { return Seen.insert(realPath(Path)).second; };
  for (const std::string &Path : Paths)
    Named.insert(realPath(Path));
  for (const std::string &Path : Paths) {
    fs::file_type Type = Path == "-" ? fs::file_type::fifo_file : fs::get_file_type(Path);
    if (Type == fs::file_type::directory_file) {
      for (Input &Below : filesBelow(Path)) {
        bool IsAlsoNamed = Named.contains(realPath(Below.Path));
        Below.FoundInDirectory &= !IsAlsoNamed;
        if ((Below.Skipped.empty() || !IsAlsoNamed) && IsNew(Below.Path))
          Inputs.push_back(std::move(Below));
      }
    } else if (!IsNew(Path)) {
      continue;
    } else if (Type == fs::file_type::fifo_file || Path == "/dev/stdin") {
      Inputs.push_back(readPipe(Path));
    } else if (Type == fs::file_type::character_file || Type == fs::file_type::block_file) {
      Inputs.push_back({.Path = Path, .Problem = "it is a device, not a file"});
    } else {
      Inputs.push_back({.Path = Path});
    }
  }
  return Inputs;
}

} // namespace amdgpulint
