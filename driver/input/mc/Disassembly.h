/// \file
/// Turns listings back into assembly, line for line.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace amdgpulint {

/// \p Line from its first word on, past the number that a profiler or `cat -n` puts before it.
llvm::StringRef withoutLineNumber(llvm::StringRef Line);

/// For what `llvm-objdump -d` prints, and for assembly with numbered lines. The text of an
/// instruction counts, not the encoding beside it, since people edit only the text.
std::string assemblyOfListing(llvm::StringRef Listing);

} // namespace amdgpulint
