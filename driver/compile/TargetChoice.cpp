#include "driver/compile/TargetChoice.h"

#include "driver/compile/TritonCache.h"
#include "driver/input/TargetId.h"
#include "driver/input/ir/IrText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// What an input says of its own target.
struct Stated {
  std::string Triple, Cpu;
  bool HasShader = false;
};

Stated statedInText(const IrText &Ir) {
  Stated Result{Ir.triple().str()};
  for (const auto &[Name, Text] : Ir.functions()) {
    if (Result.Cpu.empty())
      Result.Cpu = Ir.attributeOf(Name, "target-cpu").value_or("");
    Result.HasShader |= Ir.conventionOf(Name) != Convention::Callable &&
                        !Text.split('@').first.contains("_kernel ");
  }
  return Result;
}

llvm::Expected<Stated> statedInBitcode(llvm::MemoryBufferRef Bytes) {
  llvm::LLVMContext Context;
  auto Module = llvm::getLazyBitcodeModule(Bytes, Context, /*ShouldLazyLoadMetadata=*/true);
  if (!Module)
    return Module.takeError();
  Stated Result{(*Module)->getTargetTriple().str()};
  for (const llvm::Function &F : **Module) {
    if (Result.Cpu.empty())
      Result.Cpu = F.getFnAttribute("target-cpu").getValueAsString();
    Result.HasShader |= !F.hasKernelCallingConv() && !llvm::isCallableCC(F.getCallingConv());
  }
  return Result;
}

llvm::Expected<Stated> statedIn(const Source &Input, const LlcArguments &Arguments) {
  if (Input.isText())
    return statedInText(IrText(Input.text()));
  if (Arguments.value("mcpu").empty())
    return statedInBitcode(Input.bytes());
  if (!Arguments.value("mtriple").empty())
    return Stated{};
  llvm::Expected<std::string> Triple = llvm::getBitcodeTargetTriple(Input.bytes());
  if (!Triple)
    return Triple.takeError();
  return Triple->empty() ? statedInBitcode(Input.bytes()) : Stated{*Triple};
}

} // namespace

llvm::Expected<LlcArguments> argumentsOf(const Job &Task) {
  llvm::Expected<LlcArguments> Arguments = LlcArguments::parse(Task.LlcArguments);
  if (!Arguments || !Arguments->value("mcpu").empty())
    return Arguments;
  // llc takes the features of a target id such as `gfx90a:xnack+` apart from the cpu.
  auto [Cpu, Features] = StringRef(Task.Cpu).split(':');
  std::vector<std::string> Attributes = Arguments->list("mattr");
  for (StringRef Feature : llvm::split(Features, ':'))
    if (!Feature.empty())
      Attributes.push_back(Feature.back() + Feature.drop_back().str());
  if (!Features.empty())
    Arguments->set("mattr", llvm::join(Attributes, ","));
  std::string Chosen = Cpu.empty() ? cpuOfTriple(Arguments->value("mtriple")) : Cpu.str();
  if (!Chosen.empty())
    Arguments->set("mcpu", Chosen);
  return Arguments;
}

llvm::Expected<LlcArguments> argumentsToCompile(const Job &Task, const Source &Input) {
  llvm::Expected<LlcArguments> Arguments = argumentsOf(Task);
  if (!Arguments)
    return Arguments;
  llvm::Expected<Stated> File = statedIn(Input, *Arguments);
  if (!File)
    return llvm::createStringError("cannot read the bitcode: " + llvm::toString(File.takeError()));

  std::string Triple = Arguments->value("mtriple").str();
  std::string March = Arguments->value("march").str();
  if (Triple.empty())
    Triple = File->Triple;
  // `-march` alone names no system. Otherwise take one that has the file's calling conventions.
  if (Triple.empty())
    Triple = !March.empty() ? March : File->HasShader ? "amdgcn-amd-amdpal" : "amdgcn-amd-amdhsa";
  std::string Architecture = March.empty() ? StringRef(Triple).split('-').first.str() : March;
  if (Architecture != "amdgcn" && !Architecture.starts_with("amdgpu"))
    return llvm::createStringError("the target is " + (March.empty() ? Triple : March) +
                                   ", not amdgcn");
  if (Task.Llc.empty() && Triple.starts_with("amdgpu"))
    Triple.replace(0, Triple.find('-'), "amdgcn");
  Arguments->set("mtriple", Triple);

  // A function's own chip wins over the default, as it does over `-mcpu`.
  if (Task.AllowsDefaultCpu && Architecture == "amdgcn")
    File->Cpu = llvm::Triple(llvm::Triple::normalize(Triple)).getOS() == llvm::Triple::AMDHSA
                    ? "generic-hsa"
                    : "generic";
  if (Arguments->value("mcpu").empty())
    Arguments->set("mcpu", File->Cpu.empty() ? cpuOfTriple(Architecture) : File->Cpu);
  if (Arguments->value("mcpu").empty())
    Arguments->set("mcpu", cpuOfTritonKernel(Input.path()));
  if (Arguments->value("mcpu").empty())
    return llvm::createStringError("the file names no cpu, so --mcpu is needed");
  return Arguments;
}

} // namespace amdgpulint
