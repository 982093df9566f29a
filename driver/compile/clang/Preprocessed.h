/// \file
/// Takes apart what the C preprocessor makes of assembly, so that each line has its old number.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpulint {

struct PreprocessedFile {
  /// The file that it was, and the path under which the others `.include` it.
  std::string Original, Copy;
  std::string Text;
};

/// The main file comes first. Each `#include` has become an `.include` of a file in \p Directory.
std::vector<PreprocessedFile> splitPreprocessed(llvm::StringRef Output, llvm::StringRef Directory);

} // namespace amdgpulint
