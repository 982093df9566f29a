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

std::optional<Shelf::Slot> Shelf::put(Outcome &Result) {
  if (IsFull)
    return std::nullopt;
  std::string Bytes = encodeOutcome({.Findings = std::exchange(Result.Findings, {}),
                                     .Listings = std::exchange(Result.Listings, {})});
  Slot Where{Out.tell(), Bytes.size()};
  Out << Bytes;
  IsFull = Out.has_error();
  Out.clear_error();
  if (!IsFull)
    return Where;
  Outcome Back = decodeOutcome(Bytes);
  Result.Findings = std::move(Back.Findings);
  Result.Listings = std::move(Back.Listings);
  return std::nullopt;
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
