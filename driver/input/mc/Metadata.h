/// \file
/// Reads what the metadata of a code object says of its kernels. What cannot be read is left out.
#pragma once

#include "checkers/model/KernelDescriptor.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

/// By the name of the kernel's code.
using MetadataByKernel = llvm::StringMap<KernelMetadata>;

/// From the note of a binary.
void readPackedMetadata(llvm::StringRef Bytes, MetadataByKernel &Into);
/// From what follows `.amdgpu_metadata`, with the comments of assembly.
void readMetadataText(llvm::StringRef Text, MetadataByKernel &Into);

} // namespace amdgpulint
