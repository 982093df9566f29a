#include "driver/input/Source.h"

#include "driver/support/Files.h"
#include "driver/support/Outcome.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using llvm::MemoryBuffer;
using llvm::StringRef;

namespace amdgpulint {
namespace {

std::optional<InputKind> binaryKindOf(StringRef Bytes) {
  switch (llvm::identify_magic(Bytes)) {
  case llvm::file_magic::bitcode:
    return InputKind::Bitcode;
  case llvm::file_magic::archive:
  case llvm::file_magic::elf:
  case llvm::file_magic::elf_relocatable:
  case llvm::file_magic::elf_executable:
  case llvm::file_magic::elf_shared_object:
  case llvm::file_magic::offload_binary:
  case llvm::file_magic::offload_bundle:
  case llvm::file_magic::offload_bundle_compressed:
    return InputKind::Binary;
  default:
    return std::nullopt;
  }
}

llvm::Expected<std::string> normalise(StringRef Text) {
  std::string Converted;
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()})) {
    if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(Text.data(), Text.size()), Converted))
      return llvm::createStringError("it starts as UTF-16, but is not");
    Text = Converted;
  }
  Text.consume_front(Utf8ByteOrderMark);
  std::string Clean;
  Clean.reserve(Text.size());
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] != '\r')
      Clean += Text[I];
    else if (!Text.substr(I + 1).starts_with("\n"))
      Clean += '\n';
  return Clean;
}

/// YAML must be UTF-8 even in a comment. Each bad byte stays one byte, so columns hold.
void maskInvalidUtf8(std::string &Text) {
  const llvm::UTF8 *Begin = StringRef(Text).bytes_begin(), *At = Begin;
  while (!llvm::isLegalUTF8String(&At, Begin + Text.size()))
    Text[At - Begin] = '?';
}

} // namespace

llvm::Expected<std::string> readText(const std::string &Path) {
  auto Bytes = readFile(Path);
  return Bytes ? normalise((*Bytes)->getBuffer()) : Bytes.takeError();
}

std::string textOrNothing(const std::string &Path) {
  if (!llvm::sys::fs::is_regular_file(Path))
    return "";
  return llvm::expectedToOptional(readText(Path)).value_or("");
}

llvm::Expected<Source> Source::open(const std::string &Path) {
  auto Bytes = readFile(Path);
  return Bytes ? fromBytes(Path, std::move(*Bytes)) : Bytes.takeError();
}

llvm::Expected<Source> Source::openProgram(const std::string &Path) {
  Source Result;
  Result.Path = Path;
  Result.Kind = InputKind::Program;
  if (llvm::Error Failure = readFile(Path).moveInto(Result.Bytes))
    return Failure;
  llvm::Expected<std::string> Text = normalise(Result.text());
  if (!Text)
    return Text.takeError();
  Result.Normalised = MemoryBuffer::getMemBufferCopy(*Text, Path);
  return Result;
}

llvm::Expected<Source> Source::fromText(const std::string &Path, StringRef Text) {
  return fromBytes(Path, MemoryBuffer::getMemBufferCopy(Text, Path));
}

llvm::Expected<Source> Source::fromBytes(const std::string &Path,
                                         std::unique_ptr<MemoryBuffer> Bytes) {
  Source Result;
  Result.Path = Path;
  Result.Bytes = std::move(Bytes);
  if (std::optional<InputKind> Kind = binaryKindOf(Result.text())) {
    Result.Kind = *Kind;
    return Result;
  }
  llvm::Expected<std::string> Text = normalise(Result.text());
  if (!Text)
    return Text.takeError();
  if (llvm::all_of(*Text, llvm::isSpace))
    return llvm::createStringError("it is empty");
  *Text = withoutDecoration(std::move(*Text), Path);
  std::optional<InputKind> Kind = textKindOf(*Text, Path);
  if (!Kind)
    return llvm::createStringError(
        llvm::Twine(
            "it is not LLVM IR, MIR, a pass log, AMDGPU assembly or a binary that could hold "
            "GPU code") +
        HintMark + "a source of another name needs --cc PROGRAM -- -x LANGUAGE");
  if (Kind == InputKind::Mir)
    maskInvalidUtf8(*Text);
  Result.Kind = *Kind;
  Result.Normalised = MemoryBuffer::getMemBufferCopy(*Text, Path);
  return Result;
}

} // namespace amdgpulint
