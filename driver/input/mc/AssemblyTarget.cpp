#include "driver/input/mc/AssemblyText.h"

#include "driver/input/TargetId.h"
#include "driver/input/mc/Assembler.h"
#include "driver/input/mc/Decoder.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The rest of the first line that starts with \p Name, which may be in quotes.
std::optional<StringRef> argumentsOf(StringRef Text, StringRef Name) {
  for (size_t At = Text.find(Name); At != StringRef::npos; At = Text.find(Name, At + 1)) {
    StringRef Before = Text.take_front(At).rtrim(" \t\"'");
    if (Before.empty() || Before.back() == '\n')
      return Text.substr(At + Name.size()).split('\n').first.trim();
  }
  return std::nullopt;
}

/// `"amdgcn-amd-amdhsa--gfx90a:xnack-"`, in either quotes or none; up to code object version 3,
/// `"...-gfx900+xnack"`.
Target fromTargetId(StringRef Quoted, bool SilenceMeansOff) {
  StringRef Id = llvm::getToken(Quoted, " \t\"';").first;
  auto [Cpu, Features] = Id.substr(std::min(Id.find("gfx"), Id.rfind('-') + 1)).split('+');
  if (!Id.contains("gfx") && Id.starts_with("amdgpu"))
    return Target::named(targetIdOfEntry(Id));
  bool HasColon = Cpu.contains(':');
  Target Chip = Target::named(HasColon ? StringRef(Cpu.begin(), Id.end() - Cpu.begin()) : Cpu);
  if (!HasColon && Features.contains("xnack"))
    Chip.Xnack = Target::Replay::On;
  else if (!HasColon && SilenceMeansOff && Chip.has(feature::Xnack))
    Chip.Xnack = Target::Replay::Off;
  return Chip;
}

/// `9,0,6,"AMD","AMDGPU"`, from code object version 2.
Target fromVersion(StringRef Numbers) {
  std::string Cpu = "gfx";
  for (unsigned Part = 0, Number = 0; Part < 3 && !Numbers.consumeInteger(10, Number); ++Part) {
    Cpu += Part ? llvm::utohexstr(Number, /*LowerCase=*/true) : std::to_string(Number);
    Numbers = Numbers.ltrim(", ");
  }
  return Target::named(Cpu + ":xnack-");
}

/// \p Text is \p Whole, or the part of it that counts.
std::optional<Target> declaredTarget(StringRef Text, StringRef Whole) {
  // An id without XNACK means "any" only from code object version 4 on, which has `amdhsa.target`.
  if (std::optional<StringRef> Id = argumentsOf(Text, ".amdgcn_target"))
    return fromTargetId(*Id, Whole.contains("amdhsa.version") && !Whole.contains("amdhsa.target"));
  if (std::optional<StringRef> Id = argumentsOf(Text, ".amd_amdgpu_isa"))
    return fromTargetId(*Id, /*SilenceMeansOff=*/true);
  if (std::optional<StringRef> Numbers = argumentsOf(Text, ".hsa_code_object_isa");
      Numbers && !Numbers->empty())
    return fromVersion(*Numbers);
  if (std::optional<StringRef> Id = argumentsOf(Text, "amdhsa.target"); Id && !Id->contains('\\'))
    return fromTargetId(Id->split(':').second, /*SilenceMeansOff=*/false);
  return std::nullopt;
}

/// Whether only the assembler can tell which chip \p Text names.
bool mayHideTarget(StringRef Text, const Target &Asked) {
  size_t First = std::min({Text.find(".amdgcn_target"), Text.find(".amd_amdgpu_isa"),
                           Text.find(".hsa_code_object_isa")});
  if (First == StringRef::npos)
    First = Text.find("amdhsa.target");
  if (First == StringRef::npos)
    return Asked.Cpu.empty() && Text.contains(".include");
  StringRef Before = Text.take_front(First);
  return Before.contains(".if") || Before.contains(".macro") ||
         Before.rfind("/*") + 1 > Before.rfind("*/") + 1;
}

Target chosenTarget(std::optional<Target> Declared, const Target &Asked) {
  // Without `-mcpu`, llc compiles each function for its own chip, and labels the file gfx700.
  if (!Declared || Declared->Cpu.empty() || (Declared->Cpu == "gfx700" && !Asked.Cpu.empty()))
    return Asked;
  return *Declared;
}

Target targetOfAssembly(StringRef Text, const Target &Asked) {
  return chosenTarget(declaredTarget(Text, Text), Asked);
}

std::vector<AssemblyPart> partsAsWritten(StringRef Text, const Target &Asked) {
  constexpr StringRef Start = " __CLANG_OFFLOAD_BUNDLE____START__ ";
  if (!Text.contains(Start))
    return {{Text.str(), targetOfAssembly(Text, Asked)}};
  std::vector<AssemblyPart> Parts;
  size_t LinesBefore = 0;
  for (StringRef Piece : llvm::split(Text, Start)) {
    auto [Id, Body] = Piece.split('\n');
    Body = Body.split("# __CLANG_OFFLOAD_BUNDLE____END__").first;
    Target Named = Target::named(targetIdOfEntry(Id.trim()));
    if (Piece.data() != Text.data() && !isForeignEntry(Id))
      if (Target Chip = targetOfAssembly(Body, Named.Major ? Named : Asked); Asked.selects(Chip))
        Parts.push_back({std::string(LinesBefore + 1, '\n') + Body.str(), Chip});
    LinesBefore += Piece.count('\n');
  }
  return Parts;
}

} // namespace

std::vector<AssemblyPart> partsOfAssembly(StringRef Text, StringRef Path, const Target &Asked,
                                          const AssemblerOptions &Options) {
  std::vector<AssemblyPart> Parts = partsAsWritten(Text, Asked);
  if (Parts.size() != 1 || Parts.front().Text != Text || !mayHideTarget(Text, Asked))
    return Parts;
  Target &Chip = Parts.front().Chip;
  // Any chip will do for the directives.
  Target Trial = llvm::errorToBool(checkDecodable(Chip)) ? Target::named("gfx942") : Chip;
  if (std::optional<std::string> Live = liveDeclarations(Text, Path, Trial, Options))
    Chip = chosenTarget(declaredTarget(*Live, Text), Asked);
  return Parts;
}

std::string cpuOfAssembly(StringRef Text) {
  std::vector<AssemblyPart> Parts = partsAsWritten(Text, {});
  return Parts.empty() ? "" : Parts.back().Chip.Cpu;
}

} // namespace amdgpulint
