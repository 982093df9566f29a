#include "driver/support/Programs.h"

#include "driver/support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <thread>

namespace sys = llvm::sys;

namespace amdgpulint {

llvm::Expected<std::string> findProgram(const std::string &Name) {
  llvm::ErrorOr<std::string> Found = sys::findProgramByName(Name);
  if (!Found || !sys::fs::can_execute(*Found))
    return llvm::createStringError("cannot run " + Name + ": there is no such program");
  return *Found;
}

llvm::Expected<ProgramRun> runProgram(const std::string &Name,
                                      llvm::ArrayRef<std::string> Arguments,
                                      llvm::StringRef StandardInput,
                                      llvm::function_ref<void()> Meanwhile) {
  std::string Executable;
  if (llvm::Error Missing = findProgram(Name).moveInto(Executable))
    return Missing;
  llvm::SmallString<128> Directory;
  if (std::error_code Failure = sys::fs::createUniqueDirectory("amdgpu-lint", Directory))
    return llvm::createFileError(Directory, Failure);
  llvm::scope_exit CleanUp([&] { std::ignore = sys::fs::remove_directories(Directory); });
  std::string Stem = Directory.str().str(), In = StandardInput.empty() ? "" : Stem + "/in",
              Output = Stem + "/out", Log = Stem + "/log";
  if (llvm::Error Failure = In.empty() ? llvm::Error::success() : writeTemporary(In, StandardInput))
    return Failure;

  std::vector<llvm::StringRef> Command{Executable};
  llvm::append_range(Command, Arguments);
  ProgramRun Done;
  sys::ProcessInfo Running =
      sys::ExecuteNoWait(Executable, Command, std::nullopt, {In, Output, Log}, 0, &Done.Fate);
  if (!Running.Pid)
    return llvm::createStringError("cannot run " + Name + ": " + Done.Fate);
  sys::ProcessInfo Ended;
  std::optional<unsigned> Seconds = Meanwhile ? std::optional(0U) : std::nullopt;
  while (!(Ended = sys::Wait(Running, Seconds, &Done.Fate)).Pid && Meanwhile) {
    Meanwhile();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  Done.Status = Ended.ReturnCode;
  Done.Output = contentOf(Output);
  if (llvm::Error Failure = readFile(Log).moveInto(Done.LogFile))
    return llvm::createFileError(Log, std::move(Failure));
  Done.Log = Done.LogFile->getBuffer();
  return Done;
}

std::optional<Crash> crashIn(llvm::function_ref<void()> Work) {
  static std::string Fatal;
  // Calls may nest, so the handler stays installed and finds the innermost one.
  [[maybe_unused]] static const bool Installed = [] {
    llvm::CrashRecoveryContext::Enable();
    llvm::remove_fatal_error_handler();
    llvm::install_fatal_error_handler([](void *, const char *Reason, bool) {
      Fatal = llvm::StringRef(Reason).trim();
      if (llvm::CrashRecoveryContext *Current = llvm::CrashRecoveryContext::GetCurrent())
        Current->HandleExit(1);
      llvm::errs() << "LLVM ERROR: " << Reason << '\n';
    });
    return true;
  }();
  llvm::CrashRecoveryContext Recovery;
  if (Recovery.RunSafely(Work))
    return std::nullopt;
  return Crash{std::exchange(Fatal, ""), Recovery.RetCode - 128};
}

} // namespace amdgpulint
