#include "driver/input/TargetId.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using llvm::StringRef;

namespace amdgpulint {

std::string cpuOfTriple(StringRef Triple) {
  auto [Major, Rest] = Triple.split('-').first.split('.');
  if (!Major.consume_front("amdgpu") || Major.empty())
    return "";
  if (Rest.size() >= 2)
    return ("gfx" + Major + Rest).str();
  return ("gfx" + Major + (Rest.empty() ? "" : "-") + Rest + "-generic").str();
}

StringRef numberedCpu(StringRef Cpu) {
  StringRef Known = llvm::AMDGPU::getArchNameAMDGCN(llvm::AMDGPU::parseArchAMDGCN(Cpu));
  return Known.empty() ? Cpu : Known;
}

bool isForeignEntry(StringRef Id) {
  return Id.starts_with("host-") || Id.contains("nvptx") || Id.contains("x86_64-") ||
         Id.contains("aarch64-");
}

std::string targetIdOfEntry(StringRef Id) {
  if (Id.contains("gfx"))
    return Id.substr(Id.find("gfx")).str();
  std::string Cpu = cpuOfTriple(Id.substr(Id.find("amdgpu")));
  return Cpu.empty() ? Id.str() : Cpu + Id.substr(Id.find(':')).str();
}

} // namespace amdgpulint
