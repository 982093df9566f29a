/// \file
/// Keeps users' text harmless on a terminal or a command line, and measures it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace amdgpulint {

/// One line, with tabs as spaces, and control characters and invalid UTF-8 as `\xNN`.
std::string printable(llvm::StringRef Text);
/// The same for each line of \p Text, each with a line end and behind \p Indent.
std::string printableLines(llvm::StringRef Text, llvm::StringRef Indent = "");
/// The columns that `printable(Text)` takes.
unsigned displayWidth(llvm::StringRef Text);

/// \name For text that is printable. Each needs at least 8 columns, and marks a cut with "...".
/// @{
std::string clipped(llvm::StringRef Text, unsigned Columns);
/// Keeps both ends.
std::string clippedWithin(llvm::StringRef Text, unsigned Columns);
/// Broken at spaces where it can be.
std::vector<std::string> wrapped(llvm::StringRef Text, unsigned Columns, unsigned MostLines = -1U);
/// @}

/// A command that a shell reads back as exactly \p Words.
std::string shellCommand(llvm::ArrayRef<std::string> Words);

enum class ColumnUnit : uint8_t { Character, Utf16 };
/// Converts a column of \p Line, counted in bytes from 1. An invalid byte is one character.
unsigned columnIn(ColumnUnit Unit, llvm::StringRef Line, unsigned ByteColumn);

/// "1 file", "2 files".
std::string counted(uint64_t Count, llvm::StringRef Noun);

} // namespace amdgpulint
