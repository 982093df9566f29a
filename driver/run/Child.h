/// \file
/// A forked copy of this program that does one piece of work and leaves nothing behind.
#pragma once

#include "driver/support/Outcome.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>
#include <sys/types.h>

namespace amdgpulint {

class Child {
public:
  using Clock = std::chrono::steady_clock;
  /// Runs in the child. It is given a directory for temporary files, and returns its answer.
  using Work = llvm::function_ref<std::string(const std::string &ScratchDirectory)>;

  static llvm::Expected<std::unique_ptr<Child>> start(Work Does);
  /// Ends the child and whatever it started, and removes its temporary files.
  ~Child();
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;

  Clock::time_point started() const { return Started; }
  const std::string &scratchDirectory() const { return Scratch; }
  bool hasEnded() const;
  /// Once it has ended: its answer, or why there is none.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> answer() const;
  /// The end of what it wrote to standard output and standard error.
  std::string output() const;

private:
  Child() = default;
  [[noreturn]] void becomeChild(Work Does, pid_t Parent) const;

  pid_t Pid = 0;
  int AnswerFile = -1, OutputFile = -1;
  std::string Scratch;
  bool OwnsScratch = false;
  Clock::time_point Started = Clock::now();
};

/// Carries an outcome from a child to its parent, which is the same program.
std::string encodeOutcome(Outcome Result);
/// \p Bytes must start with what `encodeOutcome` returned. \p Rest is given what follows.
Outcome decodeOutcome(llvm::StringRef Bytes, llvm::StringRef *Rest = nullptr);

} // namespace amdgpulint
