#include "driver/input/binary/Containers.h"

#include "driver/input/TargetId.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Object/OffloadBundle.h"
#include "llvm/Support/DataExtractor.h"

using llvm::Error;
using llvm::Expected;
using llvm::file_magic;
using llvm::StringRef;
namespace object = llvm::object;

namespace amdgpulint {
namespace {

constexpr StringRef BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr StringRef CompressedMagic = "CCOB";
/// An archive of host objects with compressed bundles has five levels.
constexpr unsigned MaxDepth = 8;
/// Real code shrinks to no less than a fiftieth.
constexpr uint64_t MaxCompressionRatio = 1000;

bool fits(StringRef Bytes, uint64_t Offset, uint64_t Size) {
  return Offset <= Bytes.size() && Size <= Bytes.size() - Offset;
}

template <typename Record> std::optional<Record> recordAt(StringRef Bytes, uint64_t Offset) {
  if (!fits(Bytes, Offset, sizeof(Record)))
    return std::nullopt;
  Record Result;
  std::memcpy(&Result, Bytes.data() + Offset, sizeof Result);
  return Result;
}

std::string propertyOf(StringRef Bytes, const object::OffloadBinary::Entry &Image, StringRef Key) {
  using Property = object::OffloadBinary::StringEntry;
  auto StringAt = [&](uint64_t Offset) { return Bytes.substr(Offset).split('\0').first; };
  for (uint64_t Index = 0; Index < Image.NumStrings; ++Index) {
    auto Each = recordAt<Property>(Bytes, Image.StringOffset + Index * sizeof(Property));
    if (!Each)
      break;
    if (StringAt(Each->KeyOffset) == Key)
      return StringAt(Each->ValueOffset).str();
  }
  return "";
}

bool isBundle(StringRef Bytes) {
  return Bytes.starts_with(BundleMagic) || Bytes.starts_with(CompressedMagic);
}

/// For when the sizes in a bundle do not tell where the next one starts.
size_t findNextBundle(StringRef Bytes) {
  size_t At = 1;
  while (At < Bytes.size() && !isBundle(Bytes.drop_front(At)))
    ++At;
  return At;
}

/// Bitcode for the host keeps the GPU's code in a global with one of these names.
bool mayHoldGpuCode(llvm::MemoryBufferRef Bitcode) {
  std::string Triple = llvm::expectedToOptional(llvm::getBitcodeTargetTriple(Bitcode)).value_or("");
  return Triple.empty() || StringRef(Triple).contains("amdgcn") || Triple.starts_with("amdgpu") ||
         StringRef(Triple).contains("amdhsa") || Bitcode.getBuffer().contains("__hip_fatbin") ||
         Bitcode.getBuffer().contains("llvm.embedded.object");
}

/// Where in the file we are.
struct Origin {
  std::string Member, TargetId;
  unsigned Depth = 0;
};

class Unpacker {
public:
  explicit Unpacker(llvm::function_ref<void(const Embedded &)> Visit) : Visit(Visit) {}

  void unpack(llvm::MemoryBufferRef Buffer, Origin From) {
    ++From.Depth;
    report(From.Depth > MaxDepth ? llvm::createStringError("containers are nested too deeply")
                                 : open(Buffer, From),
           From);
  }

private:
  void report(Error E, const Origin &From) {
    if (E)
      Visit({{}, From.Member, From.TargetId, llvm::toString(std::move(E))});
  }

  Error open(llvm::MemoryBufferRef Buffer, const Origin &From) {
    StringRef Bytes = Buffer.getBuffer();
    if (Bytes.starts_with(llvm::ELF::ElfMagic))
      return openElf(Buffer, From);
    if (isBundle(Bytes))
      return openBundles(Bytes, From);
    file_magic Magic = llvm::identify_magic(Bytes);
    if (Magic == file_magic::archive)
      return openArchive(Buffer, From);
    if (Magic == file_magic::offload_binary)
      return openOffloadBinaries(Bytes, From);
    bool IsBitcode = Magic == file_magic::bitcode;
    // An archive may hold anything, and most of it is for the host.
    if (From.TargetId.empty() &&
        !(IsBitcode ? mayHoldGpuCode(Buffer) : Bytes.contains(BundleMagic)))
      return Error::success();
    return llvm::createStringError(IsBitcode
                                       ? "it is bitcode, which has yet to be linked and compiled"
                                       : "it is not an ELF file");
  }

  Error openElf(llvm::MemoryBufferRef Buffer, const Origin &From) {
    auto Object = object::ObjectFile::createELFObjectFile(Buffer);
    if (!Object)
      return llvm::createStringError("a damaged ELF file: " + llvm::toString(Object.takeError()));
    if (llvm::cast<object::ELFObjectFileBase>(**Object).getEMachine() == llvm::ELF::EM_AMDGPU) {
      Visit({Buffer.getBuffer(), From.Member, From.TargetId});
      return Error::success();
    }
    if (!From.TargetId.empty())
      return llvm::createStringError("it is an ELF file for another processor");
    for (const object::SectionRef &Section : (*Object)->sections())
      report(openHostSection(Section, From), From);
    return Error::success();
  }

  Error openHostSection(const object::SectionRef &Section, const Origin &From) {
    StringRef Name, Bytes;
    if (Error E = Section.getName().moveInto(Name))
      return E;
    // With `-fgpu-rdc`, each entry of the bundle is a section named for it.
    bool IsEntry = Name.consume_front(BundleMagic);
    if (!IsEntry && Name != ".hip_fatbin" && Name != ".llvm.offloading")
      return Error::success();
    if (Error E = Section.getContents().moveInto(Bytes))
      return E;
    if (IsEntry)
      openEntry(Name, Bytes, From);
    else if (llvm::identify_magic(Bytes) == file_magic::offload_binary)
      return openOffloadBinaries(Bytes, From);
    else
      return openBundles(Bytes, From);
    return Error::success();
  }

  Error openArchive(llvm::MemoryBufferRef Buffer, Origin From) {
    auto Archive = object::Archive::create(Buffer);
    if (!Archive)
      return Archive.takeError();
    Error Failure = Error::success();
    for (const object::Archive::Child &Child : (*Archive)->children(Failure)) {
      Expected<llvm::MemoryBufferRef> Member = Child.getMemoryBufferRef();
      From.Member = Member ? Member->getBufferIdentifier() : "";
      if (!Member)
        report(Member.takeError(), From);
      else if (!(*Archive)->isThin() &&
               !fits(Buffer.getBuffer(), Child.getDataOffset(), Member->getBufferSize()))
        report(llvm::createStringError("it reaches past the end of its archive"), From);
      else
        unpack(*Member, From);
    }
    return Failure;
  }

  /// LLVM's own reader trusts the offsets and sizes in these.
  Error openOffloadBinaries(StringRef Bytes, const Origin &From) {
    using Format = object::OffloadBinary;
    while (!(Bytes = Bytes.ltrim('\0')).empty()) {
      auto Header = recordAt<Format::Header>(Bytes, 0);
      if (!Header || llvm::identify_magic(Bytes) != file_magic::offload_binary ||
          Header->Version != Format::Version || Header->Size > Bytes.size())
        return llvm::createStringError(
            "an offload binary is cut off, damaged, or of a newer version");
      StringRef Whole = Bytes.take_front(Header->Size);
      auto Entry = recordAt<Format::Entry>(Whole, Header->EntryOffset);
      if (!Entry || !fits(Whole, Entry->ImageOffset, Entry->ImageSize))
        return llvm::createStringError("an image reaches past the end of its offload binary");
      openEntry(propertyOf(Whole, *Entry, "triple") + "-" + propertyOf(Whole, *Entry, "arch"),
                Whole.substr(Entry->ImageOffset, Entry->ImageSize), From);
      Bytes = Bytes.drop_front(Whole.size());
    }
    return Error::success();
  }

  /// \p Id is such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`.
  void openEntry(StringRef Id, StringRef Bytes, Origin From) {
    if (isForeignEntry(Id) || Bytes.empty())
      return;
    From.TargetId = targetIdOfEntry(Id);
    // Bundles need not align their entries, and LLVM refuses an ELF file at an odd address.
    if (llvm::isAddrAligned(llvm::Align(2), Bytes.data()))
      unpack({Bytes, ""}, From);
    else
      unpack(*llvm::MemoryBuffer::getMemBufferCopy(Bytes), From);
  }

  /// A linker puts the bundles of all objects one after another, with zeros between them.
  Error openBundles(StringRef Bytes, const Origin &From) {
    while (!(Bytes = Bytes.ltrim('\0')).empty()) {
      Expected<size_t> Size = Bytes.starts_with(CompressedMagic) ? openCompressed(Bytes, From)
                                                                 : openBundle(Bytes, From);
      if (!Size)
        report(Size.takeError(), From);
      Bytes = Bytes.substr(Size ? *Size : findNextBundle(Bytes));
    }
    return Error::success();
  }

  /// Returns the size of the bundle that \p Bytes start with.
  Expected<size_t> openBundle(StringRef Bytes, const Origin &From) {
    if (!Bytes.starts_with(BundleMagic))
      return llvm::createStringError("what should be an offload bundle is not one");
    llvm::DataExtractor Data(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
    llvm::DataExtractor::Cursor At(BundleMagic.size());
    uint64_t End = 0;
    bool IsWhole = true;
    for (uint64_t Left = Data.getU64(At); Left && At; --Left) {
      uint64_t Offset = Data.getU64(At), Size = Data.getU64(At);
      StringRef Id = Data.getBytes(At, Data.getU64(At));
      if (!At || Id.empty()) {
        llvm::consumeError(At.takeError());
        return llvm::createStringError("the table of an offload bundle is cut off or damaged");
      }
      if (!fits(Bytes, Offset, Size)) {
        report(llvm::createStringError("the bundle entry " + Id.take_front(80) +
                                       " reaches past the end of the file"),
               From);
        IsWhole = false;
        continue;
      }
      End = std::max(End, Offset + Size);
      openEntry(Id, Bytes.substr(Offset, Size), From);
    }
    if (Error E = At.takeError())
      return llvm::createStringError("an offload bundle is cut off: " +
                                     llvm::toString(std::move(E)));
    return IsWhole ? std::max(End, At.tell()) : findNextBundle(Bytes);
  }

  Expected<size_t> openCompressed(StringRef Bytes, const Origin &From) {
    using Compressed = object::CompressedOffloadBundle;
    // LLVM takes whatever is in its memory for the fields that a short header lacks.
    constexpr size_t LongestHeader = 32;
    if (Bytes.size() < LongestHeader)
      return llvm::createStringError("a compressed bundle is cut off in its header");
    auto Header = Compressed::CompressedBundleHeader::tryParse(Bytes);
    if (!Header)
      return Header.takeError();
    // The first version of the header does not give its size.
    size_t Size = Header->FileSize ? *Header->FileSize
                                   : std::min(Bytes.find(CompressedMagic, 1), Bytes.size());
    if (Size < LongestHeader || Size > Bytes.size() ||
        Header->UncompressedFileSize / MaxCompressionRatio >= Size)
      return llvm::createStringError("a compressed bundle is cut off, or its sizes are wrong");
    auto Plain = Compressed::decompress(*llvm::MemoryBuffer::getMemBuffer(
        Bytes.take_front(Size), "", /*RequiresNullTerminator=*/false));
    if (!Plain)
      return Plain.takeError();
    if (!(*Plain)->getBuffer().starts_with(BundleMagic))
      return llvm::createStringError("a compressed bundle does not hold a bundle");
    unpack(**Plain, From);
    return Size;
  }

  llvm::function_ref<void(const Embedded &)> Visit;
};

} // namespace

void forEachEmbedded(llvm::MemoryBufferRef Binary,
                     llvm::function_ref<void(const Embedded &)> Visit) {
  Unpacker(Visit).unpack(Binary, {});
}

} // namespace amdgpulint
