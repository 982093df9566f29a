#include "checkers/model/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

void readVersion(Target &T) {
  llvm::AMDGPU::IsaVersion Known = llvm::AMDGPU::getIsaVersion(T.Cpu);
  T.Major = Known.Major;
  T.Minor = Known.Minor;
  T.Stepping = Known.Stepping;
  // Other releases have chips that ours lacks, such as gfx940; the name spells the version.
  StringRef Digits = T.Cpu;
  if (!T.Major && Digits.consume_front("gfx") && Digits.size() >= 3 &&
      llvm::all_of(Digits, llvm::isHexDigit) && !Digits.drop_back(2).getAsInteger(10, T.Major)) {
    T.Minor = llvm::hexDigitValue(Digits[Digits.size() - 2]);
    T.Stepping = llvm::hexDigitValue(Digits.back());
  }
}

void setFeature(Target &T, StringRef Name, bool On) {
  if (Name == "xnack")
    T.Xnack = On ? Target::Replay::On : Target::Replay::Off;
  else if (Name == "cumode")
    T.CuMode = On;
  else if (Name == "tgsplit")
    T.TgSplit = On;
  else if (On && (Name == "wavefrontsize32" || Name == "wavefrontsize64"))
    T.WaveSize = Name.ends_with("32") ? 32 : 64;
}

} // namespace

Target Target::named(StringRef Cpu, StringRef Features) {
  auto [Name, IdFeatures] = Cpu.split(':');
  Target T;
  T.Cpu = Name;
  readVersion(T);
  T.WaveSize = T.Major >= 10 ? 32 : 64;
  for (StringRef Feature : llvm::split(IdFeatures, ':'))
    if (!Feature.empty())
      setFeature(T, Feature.drop_back(), Feature.back() == '+');
  for (StringRef Feature : llvm::split(Features, ','))
    setFeature(T, Feature.ltrim("+-"), !Feature.starts_with("-"));
  return T;
}

} // namespace amdgpulint
