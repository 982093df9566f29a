/// \file
/// Reads kernel descriptors, from their bytes or from the directives that stand for them.
#pragma once

#include "checkers/model/KernelDescriptor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace amdgpulint {

KernelDescriptor descriptorOf(const llvm::amdhsa::kernel_descriptor_t &Bytes, const Target &Chip);

/// \p Values are by the name of a directive without `.amdhsa_`, and empty where an expression has
/// no value. There is no result for a fragment that lacks the counts of registers.
std::optional<KernelDescriptor> descriptorOf(const llvm::StringMap<std::optional<uint64_t>> &Values,
                                             const Target &Chip);

} // namespace amdgpulint
