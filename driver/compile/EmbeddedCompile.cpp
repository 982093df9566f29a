#include "driver/compile/EmbeddedCompile.h"

#include "driver/input/ir/IrModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/PassInfo.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

class IrProbe final : public llvm::FunctionPass {
public:
  IrProbe(Position At, EmbeddedCompile::Observer Watch) : FunctionPass(Id), At(At), Watch(Watch) {}
  StringRef getPassName() const override { return "amdgpu-lint"; }
  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }
  bool runOnFunction(llvm::Function &F) override {
    Watch(At, F, nullptr);
    return false;
  }

private:
  static inline char Id = 0;
  Position At;
  EmbeddedCompile::Observer Watch;
};

class MirProbe final : public llvm::MachineFunctionPass {
public:
  MirProbe(Position At, EmbeddedCompile::Observer Watch)
      : MachineFunctionPass(Id), At(At), Watch(Watch) {}
  StringRef getPassName() const override { return "amdgpu-lint"; }
  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(llvm::MachineFunction &Code) override {
    Watch(At, Code.getFunction(), &Code);
    return false;
  }

private:
  static inline char Id = 0;
  Position At;
  EmbeddedCompile::Observer Watch;
};

/// Removes the instructions once their resources are counted, since printing them is most of what
/// the assembly printer costs.
class CodeDropper final : public llvm::MachineFunctionPass {
public:
  CodeDropper() : MachineFunctionPass(Id) {}
  StringRef getPassName() const override { return "amdgpu-lint"; }
  void getAnalysisUsage(llvm::AnalysisUsage &Usage) const override {
    StringRef Counter = "amdgpu-resource-usage";
    Usage.addRequiredID(llvm::Pass::lookupPassInfo(Counter)->getTypeInfo());
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(llvm::MachineFunction &Code) override {
    for (llvm::MachineBasicBlock &Block : Code)
      Block.clear();
    // The writer of debug information expects some code.
    Code.getFunction().setSubprogram(nullptr);
    return true;
  }

private:
  static inline char Id = 0;
};

/// Empty for a pass that has no place in a `PassList`.
StringRef listedName(llvm::Pass &P) {
  const llvm::PassInfo *Info = llvm::Pass::lookupPassInfo(P.getPassID());
  if (!Info || P.getAsImmutablePass() || PassList::isBystander(Info->getPassArgument()))
    return "";
  return Info->getPassArgument();
}

/// Keeps the first error, and lets warnings and remarks go.
void recordError(const llvm::DiagnosticInfo *Info, void *First) {
  auto &Text = *static_cast<std::string *>(First);
  if (Info->getSeverity() != llvm::DS_Error || !Text.empty())
    return;
  if (const auto *Mir = llvm::dyn_cast<llvm::DiagnosticInfoMIRParser>(Info)) {
    Text = "invalid MIR at " + describe(Mir->getDiagnostic());
    return;
  }
  llvm::raw_string_ostream Out(Text);
  llvm::DiagnosticPrinterRawOStream Printer(Out);
  Info->print(Printer << "llc: ");
}

} // namespace

/// Collects the passes that LLVM asks for, so that we can put probes among them.
class EmbeddedCompile::Pipeline final : public llvm::legacy::PassManagerBase {
public:
  void add(llvm::Pass *P) override { Passes.emplace_back(P); }

  std::vector<std::unique_ptr<llvm::Pass>> Passes;
};

llvm::Error EmbeddedCompile::build(Pipeline &Into) {
  llvm::TargetLibraryInfoImpl Library(Machine->getTargetTriple(), Machine->Options.VecLib);
  if (Tool.DisablesLibcalls)
    Library.disableAllFunctions();
  Into.add(new llvm::TargetLibraryInfoWrapperPass(Library));
  const llvm::TargetOptions &Options = Machine->Options;
  Into.add(new llvm::RuntimeLibraryInfoWrapper(Machine->getTargetTriple(), Options.ExceptionModel,
                                               Options.FloatABIType, Options.EABIVersion,
                                               Options.MCOptions.ABIName, Options.VecLib));

  llvm::TargetPassConfig *Config = Machine->createPassConfig(Into);
  Config->setDisableVerify(Tool.SkipsVerifier);
  Into.add(Config);
  auto *Info = new llvm::MachineModuleInfoWrapperPass(Machine.get());
  Into.add(Info);
  MachineInfo = &Info->getMMI();

  if (Arguments.passListOption().empty()) {
    if (Config->addISelPasses())
      return llvm::createStringError("llc: cannot set up instruction selection");
    Config->addMachinePasses();
  } else if (llvm::TargetPassConfig::hasLimitedCodeGenPipeline()) {
    return llvm::createStringError("llc: -run-pass cannot be used with -start-* or -stop-*");
  }
  for (const std::string &Name : Arguments.list("run-pass")) {
    if (Name == "none")
      continue;
    const llvm::PassInfo *Known = llvm::Pass::lookupPassInfo(Name);
    if (!Known || !Known->getNormalCtor())
      return llvm::createStringError("llc: run-pass " + Name + " is not registered");
    Config->addMachinePrePasses();
    Into.add(Known->createPass());
    Config->addMachinePostPasses("After " + Known->getPassName().str());
  }
  Config->setInitialized();
  return llvm::Error::success();
}

llvm::Error EmbeddedCompile::listPasses(PassList &Into) {
  for (const std::string &Name : Arguments.list("passes"))
    Into.append(Name, true);
  Pipeline All;
  if (llvm::Error Failure = createMachine().moveInto(Machine))
    return Failure;
  if (llvm::Error Failure = build(All))
    return Failure;
  for (const std::unique_ptr<llvm::Pass> &P : All.Passes)
    if (StringRef Name = listedName(*P); !Name.empty())
      Into.append(Name, dynamic_cast<llvm::MachineFunctionPass *>(P.get()));
  return llvm::Error::success();
}

llvm::Error EmbeddedCompile::firstError() const {
  return FirstError.empty() ? llvm::Error::success()
                            : llvm::createStringError(StringRef(FirstError).trim());
}

llvm::Error EmbeddedCompile::parse(const Source &Input) {
  std::string Layout = Machine->createDataLayout().getStringRepresentation();
  if (Input.kind() != InputKind::Mir)
    return parseModule(Input, Context, Layout).moveInto(Module);
  MirParser = llvm::createMIRParser(
      llvm::MemoryBuffer::getMemBuffer(Input.text(), Input.path()), Context, [](llvm::Function &F) {
        llvm::codegen::setFunctionAttributes(llvm::codegen::getCPUStr(),
                                             llvm::codegen::getFeaturesStr(), F);
      });
  Module = MirParser->parseIRModule([&](StringRef, StringRef) { return Layout; });
  return firstError();
}

llvm::Error EmbeddedCompile::load(const Source &Input) {
  Context.setDiagnosticHandlerCallBack(recordError, &FirstError, /*RespectFilters=*/true);
  if (llvm::Error Failure = createMachine().moveInto(Machine))
    return Failure;
  if (llvm::Error Failure = parse(Input))
    return Failure;
  Module->setTargetTriple(Machine->getTargetTriple());
  if (Module->getCodeModel() && !llvm::codegen::getExplicitCodeModel())
    Machine->setCodeModel(*Module->getCodeModel());

  if (llvm::Error Invalid = verify(*Module))
    return Invalid;
  llvm::codegen::setFunctionAttributes(llvm::codegen::getCPUStr(), llvm::codegen::getFeaturesStr(),
                                       *Module);
  for (const llvm::Function &F : Module->getFunctionDefs())
    if (llvm::Error Unknown = checkCpu(F.getFnAttribute("target-cpu").getValueAsString()))
      return Unknown;
  return llvm::Error::success();
}

llvm::Error EmbeddedCompile::execute(llvm::legacy::PassManager &Manager) {
  Manager.add(llvm::createFreeMachineFunctionPass());
  Machine->getObjFileLowering()->Initialize(MachineInfo->getContext(), *Machine);
  if (!MirParser || !MirParser->parseMachineFunctions(*Module, *MachineInfo))
    Manager.run(*Module);
  return firstError();
}

llvm::Error EmbeddedCompile::run(const PassList &Passes, llvm::ArrayRef<Position> Stops,
                                 Observer Watch, llvm::raw_pwrite_stream *Descriptors) {
  if (Arguments.passListOption() == "passes")
    return runNewPassManager(llvm::join(Passes.names().take_front(Stops.back()), ","), Stops.back(),
                             Watch);
  Pipeline All;
  if (llvm::Error Failure = build(All))
    return Failure;
  // After an error LLVM goes on with code that it does not mean.
  auto WatchIfSound = [&](Position At, const llvm::Function &F, const llvm::MachineFunction *Code) {
    if (FirstError.empty())
      Watch(At, F, Code);
  };
  llvm::legacy::PassManager Manager;
  bool HasCallee = llvm::any_of(Module->getFunctionDefs(), [](auto &F) { return !F.use_empty(); });
  Position At = 0, Last = HasCallee && Passes.dependsOnFinishedCallees(Stops.back()) ? Passes.end()
                                                                                     : Stops.back();
  // LLVM's options were set once, and do not know of `Compiler::stopVerifying`.
  bool Verifies = Arguments.value("verify-machineinstrs") != "0";
  // As late as it can be, so that it follows the verifier and shares the next pass's manager.
  auto AddProbe = [&] {
    if (llvm::is_contained(Stops, At))
      Manager.add(Passes.isMir(At) ? static_cast<llvm::Pass *>(new MirProbe(At, WatchIfSound))
                                   : new IrProbe(At, WatchIfSound));
  };
  for (std::unique_ptr<llvm::Pass> &P : All.Passes) {
    if (!listedName(*P).empty()) {
      if (At == Last)
        break;
      AddProbe();
      ++At;
    }
    if (Verifies || P->getPassName() != "Verify generated machine code")
      Manager.add(P.release());
  }
  AddProbe();
  if (Descriptors &&
      llvm::any_of(Module->getFunctionDefs(), std::mem_fn(&llvm::Function::hasKernelCallingConv))) {
    Manager.add(new CodeDropper);
    Machine->Options.MCOptions.AsmVerbose = false;
    if (llvm::Error Failure = addPrinter(Manager, *Descriptors))
      return Failure;
  }
  return execute(Manager);
}

llvm::Error EmbeddedCompile::addPrinter(llvm::legacy::PassManager &Manager,
                                        llvm::raw_pwrite_stream &Out) {
  if (Machine->addAsmPrinter(Manager, Out, nullptr, llvm::CodeGenFileType::AssemblyFile,
                             MachineInfo->getContext()))
    return llvm::createStringError("llc: cannot set up the assembly printer");
  return llvm::Error::success();
}

llvm::Error EmbeddedCompile::runToAssembly(llvm::raw_pwrite_stream &Out) {
  Pipeline All;
  if (llvm::Error Failure = build(All))
    return Failure;
  llvm::legacy::PassManager Manager;
  for (std::unique_ptr<llvm::Pass> &P : All.Passes)
    Manager.add(P.release());
  if (llvm::Error Failure = addPrinter(Manager, Out))
    return Failure;
  return execute(Manager);
}

} // namespace amdgpulint
