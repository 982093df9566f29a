#include "driver/input/mc/AssemblyText.h"

#include "driver/input/TargetId.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The rest of the first line that starts with \p Name.
std::optional<StringRef> argumentsOf(StringRef Text, StringRef Name) {
  for (size_t At = Text.find(Name); At != StringRef::npos; At = Text.find(Name, At + 1)) {
    StringRef Before = Text.take_front(At).rtrim(" \t");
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

std::optional<Target> declaredTarget(StringRef Text) {
  // An id without XNACK means "any" only from code object version 4 on, which has `amdhsa.target`.
  if (std::optional<StringRef> Id = argumentsOf(Text, ".amdgcn_target"))
    return fromTargetId(*Id, Text.contains("amdhsa.version") && !Text.contains("amdhsa.target"));
  if (std::optional<StringRef> Id = argumentsOf(Text, ".amd_amdgpu_isa"))
    return fromTargetId(*Id, /*SilenceMeansOff=*/true);
  if (std::optional<StringRef> Numbers = argumentsOf(Text, ".hsa_code_object_isa");
      Numbers && !Numbers->empty())
    return fromVersion(*Numbers);
  if (std::optional<StringRef> Id = argumentsOf(Text, "amdhsa.target:"); Id && !Id->contains('\\'))
    return fromTargetId(*Id, /*SilenceMeansOff=*/false);
  return std::nullopt;
}

Target targetOfAssembly(StringRef Text, const Target &Asked) {
  std::optional<Target> Declared = declaredTarget(Text);
  // Without `-mcpu`, llc compiles each function for its own chip, and labels the file gfx700.
  if (!Declared || Declared->Cpu.empty() || (Declared->Cpu == "gfx700" && !Asked.Cpu.empty()))
    return Asked;
  return *Declared;
}

} // namespace

std::vector<AssemblyPart> partsOfAssembly(StringRef Text, const Target &Asked) {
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

std::string cpuOfAssembly(StringRef Text) {
  std::vector<AssemblyPart> Parts = partsOfAssembly(Text, {});
  return Parts.empty() ? "" : Parts.back().Chip.Cpu;
}

} // namespace amdgpulint
