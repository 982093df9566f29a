/// \file
/// The line that tells a user at a terminal how far a long run has come.
#pragma once

#include "llvm/ADT/Twine.h"

#include <chrono>

namespace amdgpulint {

/// Says how far the job is, such as "code object 12 of 777". Cheap, and safe to call from anywhere.
void reportProgress(const llvm::Twine &Activity);

/// Children that are forked while this exists can reach it through `reportProgress`.
class ProgressLine {
public:
  ProgressLine();
  ~ProgressLine();
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;

  void show(size_t Done, size_t Total, llvm::StringRef Path);
  void erase();

private:
  std::chrono::steady_clock::time_point NextShown;
  bool Visible = false;
};

} // namespace amdgpulint
