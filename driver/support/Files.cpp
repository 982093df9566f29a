#include "driver/support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace amdgpulint {
namespace {

std::error_code writeAll(int File, TextWriting Write) {
  llvm::raw_fd_ostream Out(File, /*shouldClose=*/false);
  Out.SetBufferSize(1 << 16);
  Write(Out);
  Out.flush();
  std::error_code Failure = Out.error();
  Out.clear_error();
  return Failure;
}

std::error_code writeAll(int File, StringRef Text) {
  return writeAll(File, [&](llvm::raw_ostream &Out) { Out << Text; });
}

std::error_code append(StringRef Path, TextWriting Text) {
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

/// The part beyond the old end goes first, so that a full disk leaves the old text whole.
std::error_code overwrite(const std::string &Path, StringRef Text, off_t OldSize) {
  int File = open(Path.c_str(), O_WRONLY | O_CLOEXEC);
  if (File < 0)
    return llvm::errnoAsErrorCode();
  llvm::scope_exit Close([&] { close(File); });
  lseek(File, OldSize, SEEK_SET);
  std::error_code Failure = writeAll(File, Text.substr(OldSize));
  lseek(File, 0, SEEK_SET);
  if (!Failure)
    Failure = writeAll(File, Text.take_front(OldSize));
  if (ftruncate(File, Failure ? OldSize : static_cast<off_t>(Text.size())) != 0 || fsync(File) != 0)
    return llvm::errnoAsErrorCode();
  return Failure;
}

std::error_code replace(const std::string &Path, TextWriting Text) {
  struct stat Old = {};
  bool Exists = stat(Path.c_str(), &Old) == 0;
  if (Exists)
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
  llvm::scope_exit CleanUp([&] {
    close(File);
    unlink(Temporary.c_str());
  });
  if (std::error_code Failure = writeAll(File, Text))
    return Failure;
  // A new file would part from the old one's other names, and cannot always be given its owner.
  if (Exists && (Old.st_nlink > 1 || fchown(File, Old.st_uid, Old.st_gid) != 0)) {
    auto Written =
        llvm::MemoryBuffer::getFile(Temporary, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    return Written ? overwrite(Path, (*Written)->getBuffer(), Old.st_size) : Written.getError();
  }
  if (fchmod(File, Exists ? Old.st_mode : 0666 & ~fs::getUmask()) != 0 || fsync(File) != 0)
    return llvm::errnoAsErrorCode();
  return fs::rename(Temporary, Path);
}

/// It is written to as a stream, and so nothing in it is lost.
bool isStream(const std::string &Path) {
  return Path == "-" || Path == "/dev/stdout" || Path == "/dev/stderr" ||
         Path.starts_with("/dev/fd/") || Path.starts_with("/proc/self/fd/") ||
         (fs::exists(Path) && !fs::is_regular_file(Path));
}

std::error_code writeTo(const std::string &Path, TextWriting Text) {
  if (Path == "-" || Path == "/dev/stdout")
    return writeAll(STDOUT_FILENO, Text);
  return isStream(Path) ? append(Path, Text) : replace(targetOf(Path), Text);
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
  return streamOutput(Path, [&](llvm::raw_ostream &Out) { Out << Text; });
}

llvm::Error streamOutput(const std::string &Path, TextWriting Text) {
  if (std::error_code Failure = writeTo(Path, Text))
    return llvm::createStringError(Failure, "cannot write " +
                                                (Path == "-" ? "to standard output" : Path) + ": " +
                                                Failure.message());
  return llvm::Error::success();
}

llvm::Error checkReplaceable(const std::string &Path, StringRef Kind,
                             llvm::function_ref<bool(StringRef)> IsOfKind) {
  if (isStream(Path) || !fs::exists(Path))
    return llvm::Error::success();
  auto Old = llvm::expectedToOptional(readFile(Path));
  if (Old && ((*Old)->getBuffer().trim().empty() || IsOfKind((*Old)->getBuffer())))
    return llvm::Error::success();
  return llvm::createStringError("will not write over " + Path + ", which is not " + Kind +
                                 "; remove it first if that is meant");
}

llvm::Error writeTemporary(const std::string &Path, StringRef Bytes) {
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << Bytes;
    return llvm::Error::success();
  });
}

void tellUser(const llvm::Twine &Text) { std::ignore = writeAll(STDERR_FILENO, Text.str()); }

} // namespace amdgpulint
