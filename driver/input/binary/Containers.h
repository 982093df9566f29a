/// \file
/// Finds the code objects in a binary: itself, or what bundles, host files and archives embed.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>

namespace amdgpulint {

/// Something for an AMD GPU, or a part of the file that cannot be read.
struct Embedded {
  /// Valid only while it is being visited, since it may have been decompressed.
  llvm::StringRef Bytes;
  /// The archive member that holds it, if any.
  std::string Member;
  /// As its bundle gives it: `gfx90a:xnack-`. Empty outside a bundle.
  std::string TargetId;
  /// Why it cannot be read; empty for an ELF file.
  std::string Problem;
};

/// In the order of the file. A damaged part does not hide the parts after it, where those can
/// still be found.
void forEachEmbedded(llvm::MemoryBufferRef Binary,
                     llvm::function_ref<void(const Embedded &)> Visit);

} // namespace amdgpulint
