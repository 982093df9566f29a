/// \file
/// Runs code that may crash: another program, or a part of LLVM in this process.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace amdgpulint {

/// The path of \p Name, which is looked for on PATH unless it has a slash.
llvm::Expected<std::string> findProgram(const std::string &Name);

struct ProgramRun {
  /// Negative if it crashed, and `Fate` then says how.
  int Status = 0;
  std::string Fate;
  std::string Output;
  /// Its standard error. That can be long, so it is mapped and not copied.
  llvm::StringRef Log;
  std::shared_ptr<const llvm::MemoryBuffer> LogFile;
};

/// Runs \p Name, without a shell, and waits for its end. Fails only if it cannot be started.
/// \p Meanwhile is called a few times a second.
llvm::Expected<ProgramRun> runProgram(const std::string &Name,
                                      llvm::ArrayRef<std::string> Arguments,
                                      llvm::StringRef StandardInput = "",
                                      llvm::function_ref<void()> Meanwhile = {});

struct Crash {
  /// What LLVM gave as the reason. If it is empty, `Signal` is the reason.
  std::string FatalError;
  int Signal = 0;
};

/// Runs \p Work, and outlives a crash or a fatal error in it. What \p Work held is then leaked.
std::optional<Crash> crashIn(llvm::function_ref<void()> Work);

} // namespace amdgpulint
