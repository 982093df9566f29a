#include "driver/compile/EmbeddedOptions.h"

#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/InitializePasses.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/TargetParser.h"

namespace cl = llvm::cl;
namespace codegen = llvm::codegen;

namespace amdgpulint {
namespace {

/// What llc declares for itself. It is built on first use, so other inputs do not pay for it.
struct Options {
  codegen::RegisterCodeGenFlags CodeGen;
  cl::opt<char> Level{"O", cl::Prefix, cl::init('2')};
  cl::opt<std::string> Triple{"mtriple"}, BinutilsVersion{"binutils-version"},
      SplitDwarfFile{"split-dwarf-file"}, Passes{"passes"};
  cl::list<std::string> RunPass{"run-pass"}, IncludeDirectories{"I", cl::Prefix};
  cl::opt<bool> DisableVerify{"disable-verify"}, DisableLibcalls{"disable-simplify-libcalls"},
      ShowEncoding{"show-mc-encoding"}, Verbose{"asm-verbose", cl::init(true)},
      Comments{"preserve-as-comments", cl::init(true)};
  /// These do not change the code.
  cl::opt<bool> VerifyEach{"verify-each"}, CompileTwice{"compile-twice"},
      DiscardNames{"discard-value-names"}, DwarfDirectory{"dwarf-directory"},
      Hotness{"pass-remarks-with-hotness"}, NewPassManager{"enable-new-pm"};

  Options() {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    llvm::PassRegistry &Registry = *llvm::PassRegistry::getPassRegistry();
    for (auto *Initialize :
         {llvm::initializeCore, llvm::initializeCodeGen, llvm::initializeScalarOpts,
          llvm::initializeVectorization, llvm::initializeTransformUtils})
      Initialize(Registry);
  }
};

Options &options() {
  static Options All;
  return All;
}

} // namespace

llvm::Expected<ToolOptions> setLlvmOptions(const LlcArguments &Arguments) {
  const Options &Parsed = options();
  static bool WereSet = false;
  if (std::exchange(WereSet, true))
    cl::ResetAllOptionOccurrences();
  std::vector<const char *> Words{"llc"};
  for (const std::string &Word : Arguments.words()) {
    Words.push_back(Word.c_str());
  }
  std::string Complaint;
  llvm::raw_string_ostream Out(Complaint);
  if (!cl::ParseCommandLineOptions(Words.size(), Words.data(), "", &Out)) {
    // LLVM prints a bad value's complaint to standard error itself.
    llvm::StringRef First = llvm::StringRef(Complaint).split('\n').first.split("  Try: ").first;
    return llvm::createStringError(First.empty() ? "llc: bad value among the arguments " +
                                                       llvm::join(Arguments.words(), " ")
                                                 : First.str());
  }
  return ToolOptions{Parsed.DisableVerify, Parsed.DisableLibcalls};
}

llvm::Error checkCpu(llvm::StringRef Cpu) {
  if (llvm::AMDGPU::parseArchAMDGCN(Cpu) == llvm::AMDGPU::GK_NONE && Cpu != "generic" &&
      Cpu != "generic-hsa")
    return llvm::createStringError("unknown cpu '" + Cpu + "' for LLVM " LLVM_VERSION_STRING);
  return llvm::Error::success();
}

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine() {
  const Options &Parsed = options();
  std::optional<llvm::CodeGenOptLevel> Level = llvm::CodeGenOpt::parseLevel(Parsed.Level);
  if (!Level)
    return llvm::createStringError("llc: invalid optimization level -O%c", Parsed.Level.getValue());
  if (llvm::Error Unknown = checkCpu(codegen::getCPUStr()))
    return Unknown;
  auto Machine =
      codegen::createTargetMachineForTriple(llvm::Triple::normalize(Parsed.Triple), *Level);
  if (!Machine)
    return Machine;
  llvm::TargetOptions &Target = (*Machine)->Options;
  Target.VerifyArgABICompliance = false;
  Target.BinutilsVersion = llvm::TargetMachine::parseBinutilsVersion(Parsed.BinutilsVersion);
  Target.MCOptions.ShowMCEncoding = Parsed.ShowEncoding;
  Target.MCOptions.AsmVerbose = Parsed.Verbose;
  Target.MCOptions.PreserveAsmComments = Parsed.Comments;
  Target.MCOptions.IASSearchPaths = llvm::ArrayRef<std::string>(Parsed.IncludeDirectories);
  Target.MCOptions.SplitDwarfFile = Parsed.SplitDwarfFile;
  Target.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DefaultDwarfDirectory;
  return Machine;
}

} // namespace amdgpulint
