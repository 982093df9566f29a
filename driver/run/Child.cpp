#include "driver/run/Child.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The exit status of a child that has written all of its answer. Nothing in LLVM exits with it.
constexpr int Answered = 77;
constexpr off_t MostOutput = 1 << 20;

llvm::Error cannot(const llvm::Twine &What) {
  return llvm::createStringError("cannot " + What + ": " + llvm::errnoAsErrorCode().message());
}

/// Leaves the child unreaped, so that its process group's id cannot be given to another.
siginfo_t statusOf(pid_t Pid) {
  siginfo_t Status = {};
  waitid(P_PID, Pid, &Status, WEXITED | WNOHANG | WNOWAIT);
  return Status;
}

/// The line of a dying process's output that best names the cause.
StringRef lastWords(StringRef Output) {
  for (StringRef Mark : {"LLVM ERROR", "Assertion", "UNREACHABLE", "what():", "error:"})
    for (StringRef Line : llvm::split(Output, '\n'))
      if (Line.contains(Mark))
        return Line.trim();
  Output = Output.rtrim();
  return Output.substr(Output.rfind('\n') + 1);
}

} // namespace

llvm::Expected<std::unique_ptr<Child>> Child::start(Work Does) {
  std::unique_ptr<Child> New(new Child);
  llvm::SmallString<128> Scratch;
  // Most checks write no file, so they work without one, as in a read-only container.
  New->OwnsScratch = !llvm::sys::fs::createUniqueDirectory("amdgpu-lint", Scratch);
  New->Scratch = Scratch.str();
  New->AnswerFile = memfd_create("answer", MFD_CLOEXEC);
  New->OutputFile = memfd_create("output", MFD_CLOEXEC);
  // Orphaned grandchildren come to us, so that we can wait for their end.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t Parent = getpid();
  New->Pid = New->AnswerFile < 0 || New->OutputFile < 0 ? -1 : fork();
  if (New->Pid < 0)
    return cannot("start a process");
  if (New->Pid == 0)
    New->becomeChild(Does, Parent);
  setpgid(New->Pid, New->Pid);
  return New;
}

void Child::becomeChild(Work Does, pid_t Parent) const {
  setpgid(0, 0);
  // Should the parent be killed outright, the whole group follows it.
  std::signal(SIGHUP, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  if (getppid() != Parent)
    _exit(1);
  std::signal(SIGPIPE, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(OutputFile, STDOUT_FILENO);
  dup2(OutputFile, STDERR_FILENO);
  setenv("TMPDIR", Scratch.c_str(), /*replace=*/1);
  // An exception must not unwind into the frames that were copied from the parent.
  [&]() noexcept { llvm::raw_fd_ostream(AnswerFile, /*shouldClose=*/false) << Does(Scratch); }();
  llvm::outs().flush();
  _exit(Answered);
}

Child::~Child() {
  if (Pid > 0) {
    kill(-Pid, SIGKILL);
    while (waitpid(-Pid, nullptr, 0) > 0 || errno == EINTR) {
    }
  }
  close(AnswerFile);
  close(OutputFile);
  if (OwnsScratch)
    std::ignore = llvm::sys::fs::remove_directories(Scratch);
}

bool Child::hasEnded() const { return statusOf(Pid).si_pid != 0; }

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> Child::answer() const {
  siginfo_t Status = statusOf(Pid);
  bool Exited = Status.si_code == CLD_EXITED;
  if (Exited && Status.si_status == Answered)
    return llvm::errorOrToExpected(llvm::MemoryBuffer::getOpenFile(
        AnswerFile, "", /*FileSize=*/-1, /*RequiresNullTerminator=*/false));
  std::string Reason = Exited ? "the check stopped with status " + llvm::itostr(Status.si_status)
                       : Status.si_status == SIGKILL
                           ? "the check was killed, perhaps for want of memory"
                           : std::string("the check crashed (") + strsignal(Status.si_status) + ")";
  std::string Output = output();
  if (StringRef Cause = lastWords(Output); !Cause.empty())
    (Reason += ": ") += Cause.take_front(1000);
  return llvm::createStringError(Reason);
}

std::string Child::output() const {
  off_t Size = lseek(OutputFile, 0, SEEK_END);
  lseek(OutputFile, Size - std::min(Size, MostOutput), SEEK_SET);
  llvm::SmallString<0> Bytes;
  llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(OutputFile, Bytes));
  return std::string(Bytes);
}

} // namespace amdgpulint
