/// \file
/// Tells the kinds of text input apart.
#pragma once

#include "driver/input/Source.h"

namespace amdgpulint {

/// The kind that a file's extension suggests, in either case.
std::optional<InputKind> kindOfExtension(llvm::StringRef Path);

/// \p Text without a terminal's colour codes. If it is Markdown, only its fenced code is kept, on
/// the same lines.
std::string withoutDecoration(std::string Text, llvm::StringRef Path);

/// Goes by the first line that only one kind could hold, and failing that by the extension.
std::optional<InputKind> textKindOf(llvm::StringRef Text, llvm::StringRef Path);

} // namespace amdgpulint
