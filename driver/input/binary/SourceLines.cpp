#include "driver/input/binary/SourceLines.h"

#include "driver/support/Programs.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"

namespace amdgpulint {

struct SourceLines::Impl {
  std::unique_ptr<llvm::object::ObjectFile> Object;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
};

SourceLines::SourceLines(llvm::StringRef Elf) : Self(std::make_unique<Impl>()) {
  auto Ignore = [](llvm::Error E) { llvm::consumeError(std::move(E)); };
  Ignore(llvm::object::ObjectFile::createELFObjectFile({Elf, ""}).moveInto(Self->Object));
  if (Self->Object)
    crashIn([&] {
      Self->Dwarf = llvm::DWARFContext::create(*Self->Object,
                                               llvm::DWARFContext::ProcessDebugRelocations::Process,
                                               nullptr, "", Ignore, Ignore);
    });
}

SourceLines::~SourceLines() = default;

std::optional<Region> SourceLines::at(unsigned SectionIndex, uint64_t Address) {
  std::optional<llvm::DILineInfo> Found;
  auto LookUp = [&] {
    Found = Self->Dwarf->getLineInfoForAddress(
        {Address, SectionIndex}, llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
  };
  if (Self->Dwarf && crashIn(LookUp))
    Self->Dwarf.reset();
  if (!Found || !Found->Line)
    return std::nullopt;
  llvm::SmallString<128> Path(Found->FileName);
  llvm::sys::path::remove_dots(Path);
  return Region{Path.str().str(), Found->Line, Found->Column};
}

} // namespace amdgpulint
