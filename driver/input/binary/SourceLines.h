/// \file
/// The source lines of a code object, from its DWARF.
#pragma once

#include "driver/support/Outcome.h"

#include "llvm/ADT/StringRef.h"

#include <memory>

namespace amdgpulint {

class SourceLines {
public:
  /// \p Elf must outlive this.
  explicit SourceLines(llvm::StringRef Elf);
  ~SourceLines();

  /// Nothing if the debug information is absent or damaged, or gives no line.
  std::optional<Region> at(unsigned SectionIndex, uint64_t Address);

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace amdgpulint
