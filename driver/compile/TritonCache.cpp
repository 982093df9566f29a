#include "driver/compile/TritonCache.h"

#include "driver/input/Source.h"
#include "driver/input/mc/AssemblyText.h"

#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// `{"target": {"backend": "hip", "arch": "gfx942"}, "arch": "gfx942"}`, either of them.
std::string cpuInMetadata(StringRef Text) {
  std::optional<llvm::json::Value> Whole = llvm::expectedToOptional(llvm::json::parse(Text));
  const llvm::json::Object *Top = Whole ? Whole->getAsObject() : nullptr;
  for (const llvm::json::Object *Holder : {Top ? Top->getObject("target") : nullptr, Top})
    if (StringRef Id = Holder ? Holder->getString("arch").value_or("") : ""; Id.starts_with("gfx"))
      return Id.split(':').first.str();
  return "";
}

} // namespace

std::string cpuOfTritonKernel(StringRef Path) {
  if (!Path.consume_back(".llir"))
    return "";
  std::string Cpu = cpuInMetadata(textOrNothing(Path.str() + ".json"));
  return Cpu.empty() ? cpuOfAssembly(textOrNothing(Path.str() + ".amdgcn")) : Cpu;
}

} // namespace amdgpulint
