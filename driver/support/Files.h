/// \file
/// Reads a file, and writes one whole or not at all.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace amdgpulint {

/// `-` is standard input. A large file is mapped, and so follows later changes, unless \p Copies.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(const std::string &Path,
                                                             bool Copies = false);
/// Empty if it cannot be read.
std::string contentOf(const std::string &Path);

/// `-` is standard output. A regular file keeps its owner, its mode and its links, and is replaced
/// atomically where that allows. A pipe or a device is written to as it is.
llvm::Error writeOutput(const std::string &Path, llvm::StringRef Text);
/// The same, for text that is too long to hold.
using TextWriting = llvm::function_ref<void(llvm::raw_ostream &)>;
llvm::Error streamOutput(const std::string &Path, TextWriting Text);

/// Fails if writing to \p Path would destroy anything but \p Kind, such as "a report".
llvm::Error checkReplaceable(const std::string &Path, llvm::StringRef Kind,
                             llvm::function_ref<bool(llvm::StringRef Bytes)> IsOfKind);

/// For a file of our own, which need not outlast a power cut. It too appears whole or not at all.
llvm::Error writeTemporary(const std::string &Path, llvm::StringRef Bytes);

/// Writes to standard error, where a failure has nowhere to be reported.
void tellUser(const llvm::Twine &Text);

} // namespace amdgpulint
