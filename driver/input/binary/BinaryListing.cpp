#include "driver/input/binary/BinaryListing.h"

#include "driver/input/mc/AssemblyText.h"
#include "driver/support/Programs.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

namespace amdgpulint {
namespace {

/// A function is shown in excerpts of this many instructions, and only those that hold a step.
constexpr InstrId ExcerptLines = 64;

} // namespace

/// LLVM's DWARF reader crashes on some damaged input, which then only has no source lines.
struct DebugInfo {
  explicit DebugInfo(llvm::StringRef Elf) {
    auto Ignore = [](llvm::Error E) { llvm::consumeError(std::move(E)); };
    Ignore(llvm::object::ObjectFile::createELFObjectFile({Elf, ""}).moveInto(Object));
    if (Object)
      crashIn([&] {
        Dwarf = llvm::DWARFContext::create(*Object,
                                           llvm::DWARFContext::ProcessDebugRelocations::Process,
                                           nullptr, "", Ignore, Ignore);
      });
  }

  std::optional<Region> sourceAt(unsigned SectionIndex, uint64_t Address) {
    std::optional<llvm::DILineInfo> Found;
    auto LookUp = [&] {
      Found = Dwarf->getLineInfoForAddress(
          {Address, SectionIndex}, llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath);
    };
    if (Dwarf && crashIn(LookUp))
      Dwarf.reset();
    return Found ? sourceRegion("", Found->FileName, Found->Line, Found->Column) : std::nullopt;
  }

  std::unique_ptr<llvm::object::ObjectFile> Object;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
};

std::string BinaryListing::describe(uint32_t Offset) const {
  return llvm::formatv("{0:x}", Section.Address + Offset);
}

std::string BinaryListing::lineOf(const Function &F, InstrId I) const {
  uint32_t Offset = F[I].Origin;
  std::string Text = Object.Reader.decoderFor(F.Chip).print(Section.Bytes.drop_front(Offset));
  if (const Operand *To = F[I].find(Operand::Kind::Block); To && !F.Blocks[To->Value].empty())
    Text += " ; to " + describe(F.body(To->Value).front().Origin);
  return describe(Offset) + ":  " + Text;
}

Step BinaryListing::locate(const Function &F, Place At, Outcome &Into) const {
  InstrId First = llvm::alignDown(At.Instr, ExcerptLines);
  // In a relocatable object, every section starts at address 0.
  std::string Name = Object.Name + "@" + (Section.Name == ".text" ? "" : Section.Name.str() + "+") +
                     describe(F[First].Origin);
  if (auto [Excerpt, IsNew] = Into.Listings.try_emplace(Name); IsNew && Into.WantsListings)
    for (InstrId I = First; I < std::min<size_t>(First + ExcerptLines, F.Instructions.size()); ++I)
      Excerpt->second += lineOf(F, I) + "\n";

  uint64_t Address = Section.Address + F[At.Instr].Origin;
  if (!Object.Debug)
    Object.Debug = std::make_shared<DebugInfo>(Object.Elf);
  auto [Line, IsUnseen] = Located.try_emplace(F[At.Instr].Origin);
  if (IsUnseen)
    Line->second = lineOf(F, At.Instr);
  Step Found{{.File = Name, .Line = At.Instr - First + 1, .LineText = Line->second},
             Object.Debug->sourceAt(Section.Index, Address),
             Address};
  setColumns(Found.Code, Found.Code.LineText.find_first_not_of(' ', Found.Code.LineText.find(' ')),
             F[At.Instr], At.OperandIndex);
  return Found;
}

} // namespace amdgpulint
