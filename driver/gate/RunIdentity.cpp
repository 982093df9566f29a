#include "driver/gate/RunIdentity.h"

#include "checkers/model/Target.h"
#include "driver/input/TargetId.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

#include <map>

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// What llc does anyway for AMDGPU, in every release that has the option. It is a list of our own,
/// so that a fingerprint does not change with the embedded LLVM.
constexpr StringRef Defaults[] = {"O=2",
                                  "amdgpu-atomic-optimizer-strategy=Iterative",
                                  "amdgpu-dpp-combine=1",
                                  "amdgpu-early-ifcvt=0",
                                  "amdgpu-early-inline-all=0",
                                  "amdgpu-enable-delay-alu=1",
                                  "amdgpu-enable-lower-module-lds=1",
                                  "amdgpu-enable-vopd=1",
                                  "amdgpu-function-calls=1",
                                  "amdgpu-ir-lower-kernel-arguments=1",
                                  "amdgpu-load-store-vectorizer=1",
                                  "amdgpu-scalar-ir-passes=1",
                                  "amdgpu-scalarize-global-loads=1",
                                  "amdgpu-sdwa-peephole=1",
                                  "amdgpu-spill-sgpr-to-vgpr=1",
                                  "amdgpu-spill-vgpr-to-agpr=1",
                                  "code-model=small",
                                  "denormal-fp-math=ieee",
                                  "enable-misched=1",
                                  "enable-new-pm=0",
                                  "enable-no-infs-fp-math=0",
                                  "enable-no-nans-fp-math=0",
                                  "enable-no-signed-zeros-fp-math=0",
                                  "enable-unsafe-fp-math=0",
                                  "fast-isel=0",
                                  "fp-contract=on",
                                  "global-isel=0",
                                  "global-isel-abort=1",
                                  "mcpu=generic",
                                  "mcpu=generic-hsa",
                                  "new-reg-bank-select=0",
                                  "relocation-model=pic"};

std::string plainValue(StringRef Value) {
  return Value.empty() || Value.equals_insensitive("true") ? "1"
         : Value.equals_insensitive("false")               ? "0"
                                                           : Value.str();
}

/// The last word on a feature holds, and a chip has one wave size.
std::string plainFeatures(const LlcArguments &Arguments, StringRef Cpu) {
  std::map<std::string, bool> Features;
  for (StringRef Feature : Arguments.list("mattr"))
    if (!Feature.empty() && !Feature.contains("wavefrontsize"))
      Features[Feature.ltrim("+-").str()] = !Feature.starts_with("-");
  if (unsigned Size = Target::named(Cpu, Arguments.features()).WaveSize;
      Size != Target::named(Cpu).WaveSize)
    Features["wavefrontsize" + std::to_string(Size)] = true;
  std::vector<std::string> Signed;
  Signed.reserve(Features.size());
  for (const auto &[Name, IsOn] : Features)
    Signed.push_back((IsOn ? "+" : "-") + Name);
  return llvm::join(Signed, ",");
}

} // namespace

std::string identityOfRun(const LlcArguments &Arguments,
                          llvm::ArrayRef<std::vector<std::string>> Seds, StringRef ModuleTriple) {
  std::map<std::string, std::string> Options;
  for (StringRef Word : Arguments.words()) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    if (Name.size() == 2 && Name.consume_front("O"))
      Options["O"] = Name;
    else
      Options[Name.str()] = plainValue(Value);
  }
  // Of the triple only the system bears on the code, and the chip if it names one.
  StringRef Triple = Arguments.value("mtriple").empty() ? ModuleTriple : Arguments.value("mtriple");
  llvm::Triple Parsed(llvm::Triple::normalize(Triple));
  StringRef Cpu = Arguments.value("mcpu");
  Options.erase("march");
  Options["mtriple"] =
      Parsed.isOSUnknown() ? "" : ("amdgcn--" + llvm::Triple::getOSTypeName(Parsed.getOS())).str();
  Options["mcpu"] = Cpu.empty() ? cpuOfTriple(Triple) : numberedCpu(Cpu).str();
  Options["mattr"] = plainFeatures(Arguments, Options["mcpu"]);
  Options["run-pass"] = llvm::join(Arguments.list("run-pass"), ",");

  std::string Identity;
  for (const std::vector<std::string> &Words : Seds)
    Identity += "sed " + shellCommand(Words) + " | ";
  Identity += "llc";
  for (const auto &[Name, Value] : Options)
    if (std::string Option = (llvm::Twine(Name) + "=" + Value).str();
        !Value.empty() && !llvm::is_contained(Defaults, Option) && Name != "disable-verify" &&
        !(Name.starts_with("disable-") && Value == "0"))
      Identity += " -" + Option;
  return Identity;
}

} // namespace amdgpulint
