/// \file
/// Triton's cache keeps every form of a kernel side by side, under one name.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace amdgpulint {

/// The chip that the files beside a `.llir` name; empty if they name none, or it is no `.llir`.
std::string cpuOfTritonKernel(llvm::StringRef Path);

} // namespace amdgpulint
