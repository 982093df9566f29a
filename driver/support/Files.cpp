#include "driver/support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace amdgpulint {
namespace {

std::error_code writeAll(int File, StringRef Text) {
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Text;
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

std::error_code writeInPlace(StringRef Path, StringRef Text) {
  int File = -1;
  if (std::error_code Failure = fs::openFileForWrite(Path, File, fs::CD_OpenAlways, fs::OF_Append))
    return Failure;
  std::error_code Failure = writeAll(File, Text);
  close(File);
  return Failure;
}

/// Where links lead, even if nothing is there yet.
std::string targetOf(std::filesystem::path Path) {
  std::error_code NoLink;
  for (int Hops = 0; Hops < 40; ++Hops) {
    std::filesystem::path Next = std::filesystem::read_symlink(Path, NoLink);
    if (NoLink)
      break;
    Path = Path.parent_path() / Next;
  }
  return Path;
}

std::error_code replace(const std::string &Path, StringRef Text) {
  llvm::ErrorOr<fs::perms> Mode = fs::getPermissions(Path);
  if (Mode)
    if (std::error_code ReadOnly = fs::access(Path, fs::AccessMode::Write))
      return ReadOnly;
  // Not llvm::sys::fs::TempFile, which would replace each % in the name of the directory.
  std::string Directory = std::filesystem::path(Path).remove_filename();
  std::string Temporary = Directory + ".amdgpu-lint-XXXXXX";
  sigset_t All, Before;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
  llvm::scope_exit LetSignalsIn([&] { sigprocmask(SIG_SETMASK, &Before, nullptr); });
  int File = mkstemp(Temporary.data());
  if (File < 0)
    return llvm::errnoAsErrorCode();
  std::error_code Failure = writeAll(File, Text);
  if (!Failure && (fchmod(File, Mode ? *Mode : 0666 & ~fs::getUmask()) != 0 || fsync(File) != 0))
    Failure = llvm::errnoAsErrorCode();
  close(File);
  if (!Failure)
    Failure = fs::rename(Temporary, Path);
  if (Failure)
    unlink(Temporary.c_str());
  return Failure;
}

std::error_code writeTo(const std::string &Path, StringRef Text) {
  if (Path == "-" || Path == "/dev/stdout")
    return writeAll(STDOUT_FILENO, Text);
  bool NamesDescriptor =
      Path == "/dev/stderr" || Path.starts_with("/dev/fd/") || Path.starts_with("/proc/self/fd/");
  if (NamesDescriptor || (fs::exists(Path) && !fs::is_regular_file(Path)))
    return writeInPlace(Path, Text);
  return replace(targetOf(Path), Text);
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &Path, bool Copies) {
  auto Bytes = Path == "-" ? llvm::MemoryBuffer::getSTDIN()
                           : llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                                         /*RequiresNullTerminator=*/Copies,
                                                         /*IsVolatile=*/Copies);
  if (!Bytes)
    return llvm::createStringError("cannot read it: " + Bytes.getError().message());
  return std::move(*Bytes);
}

std::string contentOf(const std::string &Path) {
  auto Bytes = llvm::expectedToOptional(readFile(Path));
  return Bytes ? (*Bytes)->getBuffer().str() : "";
}

llvm::Error writeOutput(const std::string &Path, StringRef Text) {
  if (std::error_code Failure = writeTo(Path, Text))
    return llvm::createStringError(Failure, "cannot write " +
                                                (Path == "-" ? "to standard output" : Path) + ": " +
                                                Failure.message());
  return llvm::Error::success();
}

llvm::Error writeTemporary(const std::string &Path, StringRef Bytes) {
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << Bytes;
    return llvm::Error::success();
  });
}

void tellUser(const llvm::Twine &Text) { std::ignore = writeAll(STDERR_FILENO, Text.str()); }

} // namespace amdgpulint
