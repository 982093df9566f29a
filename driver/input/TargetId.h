/// \file
/// The ways in which triples and the ids of bundle entries name a chip.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace amdgpulint {

/// Releases after 22 spell the chip in the triple: `amdgpu9.0a` is gfx90a, and `amdgpu10.3` is
/// gfx10-3-generic. Empty for any other triple.
std::string cpuOfTriple(llvm::StringRef Triple);

/// `gfx803` for `fiji`. Any name that is no alias stays as it is.
llvm::StringRef numberedCpu(llvm::StringRef Cpu);

/// Whether a bundle entry is for the host, or for another maker's GPU.
bool isForeignEntry(llvm::StringRef Id);

/// `gfx90a:xnack-` for `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. \p Id itself if it names no chip.
std::string targetIdOfEntry(llvm::StringRef Id);

} // namespace amdgpulint
