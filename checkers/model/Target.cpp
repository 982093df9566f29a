#include "checkers/model/Target.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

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
  Target T{ChipFacts::of(Name), Name.str()};
  T.WaveSize = T.has(feature::Wave32) ? 32 : 64;
  for (StringRef Feature : llvm::split(IdFeatures, ':'))
    if (!Feature.empty())
      setFeature(T, Feature.drop_back(), Feature.back() == '+');
  for (StringRef Feature : llvm::split(Features, ','))
    setFeature(T, Feature.ltrim("+-"), !Feature.starts_with("-"));
  return T;
}

bool Target::selects(const Target &Other) const {
  bool RunsHere = Cpu == Other.Cpu || (!Generic.empty() && Generic == Other.Cpu);
  return Cpu.empty() ||
         (RunsHere && (Xnack == Other.Xnack || Xnack == Replay::Any || Other.Xnack == Replay::Any));
}

} // namespace amdgpulint
