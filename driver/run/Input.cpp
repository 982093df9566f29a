#include "driver/run/Input.h"

#include "checkers/core/Checker.h"
#include "driver/input/TextKind.h"
#include "driver/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace amdgpulint {
namespace {

bool looksLintable(StringRef Path) {
  return kindOfExtension(Path) || llvm::sys::path::filename(Path).contains(".so.");
}

/// Leaves out hidden entries, and does not follow links to directories.
std::vector<Input> filesBelow(const std::string &Root) {
  std::vector<Input> Found;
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
      else if (looksLintable(Path) && (fs::is_regular_file(Path) || !fs::exists(Path)))
        Found.push_back({.Path = Path, .FoundInDirectory = true});
    }
    if (Failure)
      Found.push_back({.Path = Directory, .Problem = "cannot read it: " + Failure.message()});
  }
  llvm::sort(Found, [](const Input &A, const Input &B) { return A.Path < B.Path; });
  if (Found.empty())
    Found.push_back(
        {.Path = Root,
         .Problem = "the directory has nothing to lint: no IR, MIR, assembly or binary"});
  return Found;
}

Input readPipe(const std::string &Path) {
  Input In{.Path = Path};
  In.Problem = llvm::toString(readFile(Path, /*Copies=*/true).moveInto(In.HeldBytes));
  return In;
}

} // namespace

llvm::Expected<Source> Input::open() const {
  return HeldBytes ? Source::fromBytes(Path, llvm::MemoryBuffer::getMemBuffer(*HeldBytes, false))
                   : Source::open(Path);
}

bool Input::whollyCheckedBy(StringRef Rule) const {
  return !Checks.empty() && llvm::all_of(Checks, [&](const Check &C) {
    return C.Task.FunctionFilters.empty() &&
           (Rule.empty() || llvm::is_contained(C.Task.Rules, findChecker(Rule))) &&
           llvm::none_of(C.Result.NotChecked,
                         [&](const Unchecked &U) { return U.Rule.empty() || U.Rule == Rule; });
  });
}

std::vector<Input> findInputs(llvm::ArrayRef<std::string> Paths) {
  std::vector<Input> Inputs;
  std::set<std::string> Seen;
  auto IsNew = [&](const std::string &Path) {
    llvm::SmallString<128> Real;
    return Seen.insert(fs::real_path(Path, Real) ? Path : std::string(Real)).second;
  };
  for (const std::string &Path : Paths) {
    fs::file_type Type = Path == "-" ? fs::file_type::fifo_file : fs::get_file_type(Path);
    if (Type == fs::file_type::directory_file) {
      for (Input &Below : filesBelow(Path))
        if (IsNew(Below.Path))
          Inputs.push_back(std::move(Below));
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
