/// \file
/// The part of `sed` that tests use to fill in their text. No program is run.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace amdgpulint {

/// What `sed` would print for \p Text. \p Arguments name no file. It fails for anything but `s`
/// commands in POSIX's syntax that leave each line in its place.
llvm::Expected<std::string> applySed(llvm::ArrayRef<std::string> Arguments, llvm::StringRef Text);

} // namespace amdgpulint
