#include "driver/input/mc/CodeObject.h"

#include "driver/input/mc/Descriptors.h"
#include "driver/input/mc/Metadata.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace elf = llvm::ELF;
namespace hsa = llvm::amdhsa;

namespace amdgpulint {
namespace {

using ElfObject = llvm::object::ELF64LEObjectFile;
using ElfSection = ElfObject::Elf_Shdr;
using ElfSymbol = ElfObject::Elf_Sym;

/// Offsets are 32 bits wide, and the top bit marks a remark (see `FirstRemarkOrigin`).
constexpr uint64_t MaxSectionBytes = 1U << 31;
/// In code object version 2, `amd_kernel_code_t` stands ahead of a kernel's code.
constexpr uint32_t KernelHeaderBytes = 256;

std::string cpuOf(const ElfObject &Object) {
  unsigned Number = Object.getPlatformFlags() & elf::EF_AMDGPU_MACH;
  if (Number == elf::EF_AMDGPU_MACH_NONE)
    return "";
  // These were dropped before LLVM 22, or added since.
  constexpr std::pair<unsigned, StringRef> Others[] = {
      {0x40, "gfx940"},  {0x4b, "gfx941"},  {0x50, "gfx1310"}, {0x5b, "gfx12-5-generic"},
      {0x5c, "gfx1172"}, {0x5d, "gfx1170"}, {0x5e, "gfx1171"}};
  for (auto [Known, Name] : Others)
    if (Number == Known)
      return Name.str();
  // LLVM's own look-up crashes on a number that it has no name for.
  if (Number < elf::EF_AMDGPU_MACH_AMDGCN_FIRST || Number > elf::EF_AMDGPU_MACH_AMDGCN_LAST ||
      llvm::is_contained({0x27U, 0x4dU, 0x56U, 0x57U}, Number))
    return "number " + std::to_string(Number);
  return Object.tryGetCPUName()->str();
}

Target targetOf(const ElfObject &Object) {
  const auto &Header = Object.getELFFile().getHeader();
  Target Chip = Target::named(cpuOf(Object));
  bool IsHsa = Header.e_ident[elf::EI_OSABI] == elf::ELFOSABI_AMDGPU_HSA;
  unsigned Version = Header.e_ident[elf::EI_ABIVERSION];
  if (!IsHsa || Version < elf::ELFABIVERSION_AMDGPU_HSA_V4) {
    // LLVM 22 never sets the flag for gfx1250, and takes replay to be on.
    bool On = Header.e_flags & elf::EF_AMDGPU_FEATURE_XNACK_V3 || Chip.has(feature::ReplayCounter);
    Chip.Xnack = On ? Target::Replay::On : Target::Replay::Off;
  } else if (unsigned Setting = Header.e_flags & elf::EF_AMDGPU_FEATURE_XNACK_V4;
             Setting == elf::EF_AMDGPU_FEATURE_XNACK_ON_V4) {
    Chip.Xnack = Target::Replay::On;
  } else if (Setting == elf::EF_AMDGPU_FEATURE_XNACK_OFF_V4) {
    Chip.Xnack = Target::Replay::Off;
  }
  return Chip;
}

hsa::kernel_descriptor_t descriptorAt(llvm::ArrayRef<uint8_t> Bytes) {
  hsa::kernel_descriptor_t Descriptor;
  std::memcpy(&Descriptor, Bytes.data(), sizeof Descriptor);
  return Descriptor;
}

/// `amd_kernel_code_t` has `compute_pgm_rsrc1` and the properties at the same offsets.
Kernel kernelOf(const hsa::kernel_descriptor_t &Descriptor, const Target &Chip) {
  if (!Chip.has(feature::Wave32))
    return {64, false,
            Chip.has(feature::ThreadgroupSplit) &&
                Descriptor.compute_pgm_rsrc3 & hsa::COMPUTE_PGM_RSRC3_GFX90A_TG_SPLIT};
  // gfx1250 has no wave64, and leaves the bit clear.
  bool Wave32 =
      Chip.has(feature::NoWave64) ||
      Descriptor.kernel_code_properties & hsa::KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  return {.WaveSize = Wave32 ? 32U : 64U,
          .CuMode = !(Descriptor.compute_pgm_rsrc1 & hsa::COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE),
          .LacksScratch =
              !(Descriptor.compute_pgm_rsrc2 & hsa::COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT)};
}

/// Sorts the spans of function symbols, and adds those of the code between them.
void coverSection(CodeSection &Section) {
  std::vector<Span> Named = std::exchange(Section.Spans, {});
  // A kernel that is only `unreachable` is empty, and shares its address with the next function.
  llvm::stable_sort(Named, [](const Span &A, const Span &B) {
    return std::tuple(A.Begin, !A.IsSized, !A.Descriptor) <
           std::tuple(B.Begin, !B.IsSized, !B.Descriptor);
  });
  Named.push_back({.Begin = static_cast<uint32_t>(Section.Bytes.size())});
  Span Last;
  for (const Span &Next : Named) {
    // An alias, or a subroutine inside a function.
    if (!Last.Name.empty() && !Next.Name.empty() && Next.Begin < std::max(Last.End, Last.Begin + 1))
      continue;
    if (Last.IsSized)
      Section.Spans.push_back(std::exchange(Last, {.Begin = Last.End}));
    Last.End = Next.Begin;
    if (Last.Begin < Last.End)
      Section.Spans.push_back(Last);
    Last = Next;
  }
  // Stripping takes sizes away, so only the end of the section tells that code is missing.
  for (Span &Each : Section.Spans)
    Each.MayBeCompiled = Each.IsSized || Each.End < Section.Bytes.size();
}

bool showsNoCompiler(const Span &Where) {
  if (!Where.Descriptor || !Where.Descriptor->Resources)
    return !Where.Name.empty() && !Where.IsSized;
  const std::optional<KernelMetadata> &Metadata = Where.Descriptor->Resources->Metadata;
  return !Metadata || !Metadata->CountsSpills;
}

class ElfReader {
public:
  ElfReader(const ElfObject &Object, llvm::StringMap<Kernel> Kernels)
      : File(Object.getELFFile()), Chip(targetOf(Object)), Kernels(std::move(Kernels)) {}

  Expected<CodeObject> read() {
    if (Error E = File.sections().moveInto(Headers))
      return E;
    for (auto Step : {&ElfReader::readCode, &ElfReader::readSymbols, &ElfReader::readRelocations,
                      &ElfReader::readNotes})
      for (const ElfSection &Header : Headers)
        if (Error E = (this->*Step)(Header))
          return E;
    for (auto &[Name, Symbol] : Symbols)
      if (Error E = Name.ends_with(".kd") ? readDescriptor(Name, *Symbol) : Error::success())
        return E;
    for (auto &[Name, Symbol] : Symbols)
      if (Error E = place(Name, *Symbol))
        return E;
    CodeObject Result{Chip};
    unsigned System = File.getHeader().e_ident[elf::EI_OSABI];
    Result.IsForHsa = System == elf::ELFOSABI_AMDGPU_HSA;
    Result.HasOtherSettings = System == elf::ELFOSABI_AMDGPU_PAL ||
                              System == elf::ELFOSABI_AMDGPU_MESA3D ||
                              llvm::any_of(Symbols, [](auto &Named) {
                                return Named.second->getType() == elf::STT_AMDGPU_HSA_KERNEL;
                              });
    for (CodeSection &Section : llvm::make_second_range(Code)) {
      coverSection(Section);
      Result.IsHandWritten |= llvm::any_of(Section.Spans, showsNoCompiler);
      Result.Sections.push_back(std::move(Section));
    }
    return Result;
  }

private:
  Error readCode(const ElfSection &Header) {
    if (!(Header.sh_flags & elf::SHF_EXECINSTR) || Header.sh_type != elf::SHT_PROGBITS)
      return Error::success();
    unsigned Index = &Header - Headers.data();
    CodeSection &Section = Code[Index] = {.Index = Index, .Address = Header.sh_addr};
    if (Error E = File.getSectionContents(Header).moveInto(Section.Bytes))
      return E;
    if (Section.Bytes.size() >= MaxSectionBytes)
      return llvm::createStringError("a code section is over the limit of 2 GiB");
    return File.getSectionName(Header).moveInto(Section.Name);
  }

  Error readSymbols(const ElfSection &Header) {
    if (Header.sh_type != elf::SHT_SYMTAB && Header.sh_type != elf::SHT_DYNSYM)
      return Error::success();
    llvm::ArrayRef<ElfSymbol> Table;
    StringRef Names;
    if (Error E = File.symbols(&Header).moveInto(Table))
      return E;
    if (Error E = File.getStringTableForSymtab(Header).moveInto(Names))
      return E;
    for (const ElfSymbol &Symbol : Table) {
      Expected<StringRef> Name = Symbol.getName(Names);
      if (!Name)
        return Name.takeError();
      if (!Name->empty() && Symbol.isDefined() &&
          Symbol.st_shndx < std::min<size_t>(Headers.size(), elf::SHN_LORESERVE))
        Symbols.emplace_back(*Name, &Symbol);
    }
    return Error::success();
  }

  Error readRelocations(const ElfSection &Header) {
    if (!Code.contains(Header.sh_info) || File.getHeader().e_type != elf::ET_REL)
      return Error::success();
    if (Header.sh_type == elf::SHT_RELA)
      return addRelocations(Header, File.relas(Header));
    if (Header.sh_type == elf::SHT_REL)
      return addRelocations(Header, File.rels(Header));
    return Error::success();
  }

  /// The code can be checked without them, so damaged notes are passed over.
  Error readNotes(const ElfSection &Header) {
    if (Header.sh_type != elf::SHT_NOTE)
      return Error::success();
    Error Damage = Error::success();
    for (const ElfObject::Elf_Note &Note : File.notes(Header, Damage))
      if (Note.getName() == "AMDGPU" && Note.getType() == elf::NT_AMDGPU_METADATA)
        readPackedMetadata(Note.getDescAsStringRef(std::max<size_t>(Header.sh_addralign, 4)),
                           Metadata);
    llvm::consumeError(std::move(Damage));
    return Error::success();
  }

  template <typename Entry>
  Error addRelocations(const ElfSection &Header, Expected<llvm::ArrayRef<Entry>> Entries) {
    if (!Entries)
      return Entries.takeError();
    for (const Entry &Relocation : *Entries) {
      auto Symbol = File.getEntry<ElfSymbol>(Header.sh_link, Relocation.getSymbol(false));
      if (!Symbol)
        return Symbol.takeError();
      uint32_t Offset = (*Symbol)->st_value;
      if constexpr (Entry::HasAddend)
        Offset += Relocation.r_addend;
      bool IsLocal = (*Symbol)->st_shndx == Header.sh_info &&
                     llvm::is_contained({elf::R_AMDGPU_REL16, elf::R_AMDGPU_REL32,
                                         elf::R_AMDGPU_REL32_LO, elf::R_AMDGPU_REL64},
                                        Relocation.getType(false));
      Code[Header.sh_info].Relocations[Relocation.r_offset] =
          IsLocal ? std::optional(Offset) : std::nullopt;
      Code[Header.sh_info].Referents[Relocation.r_offset] = {(*Symbol)->st_shndx, Offset};
    }
    return Error::success();
  }

  /// The bytes from a symbol to the end of its section, which must be at least \p Size.
  Expected<llvm::ArrayRef<uint8_t>> bytesAt(StringRef Name, const ElfSymbol &Symbol,
                                            uint64_t Size) {
    const ElfSection &Header = Headers[Symbol.st_shndx];
    Expected<llvm::ArrayRef<uint8_t>> Bytes = File.getSectionContents(Header);
    if (!Bytes)
      return Bytes;
    uint64_t Offset = Symbol.st_value - Header.sh_addr;
    if (Offset > Bytes->size() || Size > Bytes->size() - Offset)
      return llvm::createStringError("the symbol " + Name + " reaches outside its section");
    return Bytes->drop_front(Offset);
  }

  Error readDescriptor(StringRef Name, const ElfSymbol &Symbol) {
    auto Bytes = bytesAt(Name, Symbol, sizeof(hsa::kernel_descriptor_t));
    if (!Bytes)
      return Bytes.takeError();
    hsa::kernel_descriptor_t Descriptor = descriptorAt(*Bytes);
    Kernel &Read = Kernels[Name.drop_back(3)] = kernelOf(Descriptor, Chip);
    // The fields depend on the chip.
    if (!Chip.Major)
      return Error::success();
    Target InMode = Chip;
    InMode.WaveSize = Read.WaveSize;
    Read.Resources = std::make_shared<KernelDescriptor>(descriptorOf(Descriptor, InMode));
    if (auto Entry = Metadata.find(Name.drop_back(3)); Entry != Metadata.end())
      Read.Resources->Metadata = Entry->second;
    return Error::success();
  }

  Error place(StringRef Name, const ElfSymbol &Symbol) {
    if (!Code.contains(Symbol.st_shndx))
      return Error::success();
    CodeSection &Section = Code[Symbol.st_shndx];
    uint32_t HeaderBytes = Symbol.getType() == elf::STT_AMDGPU_HSA_KERNEL ? KernelHeaderBytes : 0;
    auto Bytes = bytesAt(Name, Symbol, std::max<uint64_t>(Symbol.st_size, HeaderBytes));
    if (!Bytes)
      return Bytes.takeError();
    uint32_t Offset = Section.Bytes.size() - Bytes->size();
    Section.Labels.try_emplace(Offset, Name);
    Span Function{Name, Offset, static_cast<uint32_t>(Offset + Symbol.st_size), Symbol.st_size > 0};
    if (HeaderBytes) {
      Function.Descriptor = kernelOf(descriptorAt(*Bytes), Chip);
    } else if (auto Declared = Kernels.find(Name); Declared != Kernels.end()) {
      Function.Descriptor = Declared->second;
    }
    Function.HeaderBytes = HeaderBytes;
    // The linker makes hidden symbols local.
    Function.IsExported = Symbol.isExternal() || Symbol.getVisibility() != elf::STV_DEFAULT;
    if (Function.Descriptor || Symbol.getType() == elf::STT_FUNC)
      Section.Spans.push_back(Function);
    return Error::success();
  }

  const llvm::object::ELF64LEFile &File;
  const Target Chip;
  llvm::StringMap<Kernel> Kernels;
  MetadataByKernel Metadata;
  llvm::ArrayRef<ElfSection> Headers;
  std::vector<std::pair<StringRef, const ElfSymbol *>> Symbols;
  std::map<unsigned, CodeSection> Code;
};

} // namespace

Expected<CodeObject> readCodeObject(StringRef Elf, llvm::StringMap<Kernel> Kernels) {
  if (llvm::object::getElfArchType(Elf) !=
      std::pair<uint8_t, uint8_t>(elf::ELFCLASS64, elf::ELFDATA2LSB))
    return llvm::createStringError("it is not a 64-bit little-endian ELF file");
  Expected<ElfObject> Object = ElfObject::create({Elf, ""});
  if (!Object)
    return Object.takeError();
  return ElfReader(*Object, std::move(Kernels)).read();
}

} // namespace amdgpulint
