#include "driver/run/Shelf.h"

#include "driver/run/Child.h"
#include "driver/support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace fs = llvm::sys::fs;

namespace amdgpulint {

std::shared_ptr<Shelf> Shelf::create() {
  int File = -1;
  llvm::SmallString<128> Path;
  if (fs::createTemporaryFile("amdgpu-lint", "findings", File, Path))
    return nullptr;
  std::ignore = fs::remove(Path);
  return std::make_shared<Shelf>(File);
}

std::string Shelf::pack(Outcome &Result) {
  return encodeOutcome({.Findings = std::exchange(Result.Findings, {}),
                        .Listings = std::exchange(Result.Listings, {})});
}

std::optional<Shelf::Slot> Shelf::put(llvm::StringRef Packed) {
  if (IsFull)
    return std::nullopt;
  Slot Where{Out.tell(), Packed.size()};
  Out << Packed;
  IsFull = Out.has_error();
  Out.clear_error();
  return IsFull ? std::nullopt : std::optional(Where);
}

const Outcome &Shelf::at(Slot Where) {
  if (std::exchange(LoadedFrom, Where.Offset) == Where.Offset)
    return Loaded;
  auto Bytes = llvm::MemoryBuffer::getOpenFileSlice(File, "", Where.Size,
                                                    static_cast<int64_t>(Where.Offset));
  if (!Bytes) {
    tellUser("amdgpu-lint: error: cannot read a temporary file: " + Bytes.getError().message() +
             "\n");
    std::_Exit(2);
  }
  return Loaded = decodeOutcome((*Bytes)->getBuffer());
}

} // namespace amdgpulint
