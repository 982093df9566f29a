/// \file
/// The bytes of an input, and what kind of thing they are.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>

namespace amdgpulint {

enum class InputKind : uint8_t {
  Ir,
  Bitcode,
  Mir,
  /// What `-print-after-all` and its kin write.
  PassLog,
  Assembly,
  /// What `llvm-objdump -d` prints.
  Disassembly,
  /// ELF, an offload bundle or an archive.
  Binary,
  /// A source file, which only the user's compiler reads.
  Program,
};

constexpr llvm::StringRef Utf8ByteOrderMark = "\xEF\xBB\xBF";

class Source {
public:
  /// Reads \p Path, or standard input for `-`. Fails for a file that is empty or of no known kind.
  static llvm::Expected<Source> open(const std::string &Path);
  static llvm::Expected<Source> fromBytes(const std::string &Path,
                                          std::unique_ptr<llvm::MemoryBuffer> Bytes);
  static llvm::Expected<Source> fromText(const std::string &Path, llvm::StringRef Text);
  /// For a file that is known to be source, whatever it holds.
  static llvm::Expected<Source> openProgram(const std::string &Path);

  const std::string &path() const { return Path; }
  /// Told from the content; the extension only settles what the content leaves open.
  InputKind kind() const { return Kind; }
  bool isText() const { return Kind != InputKind::Bitcode && Kind != InputKind::Binary; }
  /// Whether llc takes it as input.
  bool isCompilable() const {
    return Kind == InputKind::Ir || Kind == InputKind::Bitcode || Kind == InputKind::Mir;
  }
  /// Exactly what the file holds.
  llvm::MemoryBufferRef bytes() const { return *Bytes; }
  /// For text, UTF-8 with LF line ends and a NUL past its end, and without a byte-order mark,
  /// colour codes or Markdown. Its lines have the numbers that they have in the file. Else the
  /// bytes.
  llvm::StringRef text() const { return (Normalised ? Normalised : Bytes)->getBuffer(); }

private:
  std::string Path;
  InputKind Kind = InputKind::Binary;
  std::shared_ptr<const llvm::MemoryBuffer> Bytes, Normalised;
};

/// The text of a file that is not an input, normalised as `Source::text` is.
llvm::Expected<std::string> readText(const std::string &Path);
/// The same, but empty unless it is a regular file that can be read. A pipe may never end.
std::string textOrNothing(const std::string &Path);

/// The kind that a file's extension suggests, in either case.
std::optional<InputKind> kindOfExtension(llvm::StringRef Path);

/// \p Text without a terminal's colour codes. If it is Markdown, only its fenced code is kept, on
/// the same lines.
std::string withoutDecoration(std::string Text, llvm::StringRef Path);

/// Goes by the first line that only one kind could hold, and failing that by the extension.
std::optional<InputKind> textKindOf(llvm::StringRef Text, llvm::StringRef Path);

} // namespace amdgpulint
