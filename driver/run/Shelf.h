/// \file
/// Keeps findings in a temporary file until they are needed. A large run then holds those of one
/// check at a time, and has little memory to copy for each child that it forks.
#pragma once

#include "driver/support/Outcome.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace amdgpulint {

class Shelf {
public:
  struct Slot {
    uint64_t Offset = 0, Size = 0;
  };

  /// Null if there is no place for temporary files.
  static std::shared_ptr<Shelf> create();
  explicit Shelf(int File) : File(File), Out(File, /*shouldClose=*/true, /*unbuffered=*/true) {}

  /// Takes the findings and the listings out of \p Result, in the form that `put` wants.
  static std::string pack(Outcome &Result);
  /// Fails if the disk is full.
  std::optional<Slot> put(llvm::StringRef Packed);
  /// The result lasts until another slot is asked for.
  const Outcome &at(Slot Where);

private:
  int File;
  llvm::raw_fd_ostream Out;
  bool IsFull = false;
  std::optional<uint64_t> LoadedFrom;
  Outcome Loaded;
};

} // namespace amdgpulint
