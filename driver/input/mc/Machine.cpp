#include "driver/input/mc/Machine.h"

#include "driver/input/mc/Decoder.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

namespace amdgpulint {
namespace {

const llvm::Target &backendFor(const llvm::Triple &Triple) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUDisassembler();
  std::string Unused;
  return *llvm::TargetRegistry::lookupTarget(Triple, Unused);
}

/// For a chip that LLVM 22 no longer or not yet names, one that has all its encodings.
llvm::StringRef encodingCpu(const Target &Chip) {
  return llvm::StringSwitch<llvm::StringRef>(Chip.Cpu)
      .Cases({"gfx940", "gfx941"}, "gfx942")
      .Cases({"gfx1250-strict", "gfx12-5-generic"}, "gfx1250")
      .Default(Chip.Cpu);
}

/// The hardware has only one meaning for an encoding, whichever way its compiler thought of 16-bit
/// values. With real halves, LLVM's assembler still takes the other spelling.
std::string withHalves(const Target &Chip, llvm::StringRef Features) {
  return (Chip.has(feature::HalfRegisters) ? "+real-true16," : "") + Features.str();
}

} // namespace

llvm::Error checkDecodable(const Target &Chip) {
  if (Chip.Cpu.empty())
    return llvm::createStringError("it does not name its chip; give one with --mcpu");
  if (llvm::AMDGPU::parseArchAMDGCN(encodingCpu(Chip)) == llvm::AMDGPU::GK_NONE)
    return llvm::createStringError(Chip.Major && !Chip.Generic.empty()
                                       ? "LLVM 22 cannot decode code for " + Chip.Cpu
                                       : "unknown cpu '" + Chip.Cpu + "'");
  if (Chip.has(feature::NoDecoder))
    return llvm::createStringError(
        "code for " + Chip.Cpu + " cannot be decoded; gfx8 and later can" +
        (Chip.Cpu == "gfx700" ? " (llc writes gfx700 when it has no -mcpu: give --mcpu)" : ""));
  return llvm::Error::success();
}

Machine::Machine(const Target &Chip, llvm::StringRef Features, const llvm::SourceMgr *Sources)
    : Triple("amdgcn-amd-amdhsa"), Backend(backendFor(Triple)),
      Registers(Backend.createMCRegInfo(Triple)),
      Syntax(Backend.createMCAsmInfo(*Registers, Triple, Options)),
      Opcodes(Backend.createMCInstrInfo()),
      Subtarget(
          Backend.createMCSubtargetInfo(Triple, encodingCpu(Chip), withHalves(Chip, Features))),
      Context(Triple, Syntax.get(), Registers.get(), Subtarget.get(), Sources, &Options) {}

} // namespace amdgpulint
