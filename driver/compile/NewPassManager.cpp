/// \file
/// `-passes`, which llc runs on MIR with the new pass manager.
#include "driver/compile/EmbeddedCompile.h"

#include "llvm/CodeGen/MachineFunctionAnalysis.h"
#include "llvm/Passes/PassBuilder.h"

namespace amdgpulint {

llvm::Error EmbeddedCompile::runNewPassManager(llvm::StringRef Pipeline, Position At,
                                               Observer Watch) {
  llvm::MachineModuleInfo Info(Machine.get());
  MachineInfo = &Info;
  llvm::PassInstrumentationCallbacks Callbacks;
  llvm::MachineFunctionAnalysisManager OfMachineFunctions;
  llvm::LoopAnalysisManager OfLoops;
  llvm::FunctionAnalysisManager OfFunctions;
  llvm::CGSCCAnalysisManager OfCallGraph;
  llvm::ModuleAnalysisManager OfModule;
  OfModule.registerPass([&] { return llvm::MachineModuleAnalysis(Info); });

  llvm::PassBuilder Builder(Machine.get(), {}, std::nullopt, &Callbacks);
  Builder.registerModuleAnalyses(OfModule);
  Builder.registerCGSCCAnalyses(OfCallGraph);
  Builder.registerFunctionAnalyses(OfFunctions);
  Builder.registerLoopAnalyses(OfLoops);
  Builder.registerMachineFunctionAnalyses(OfMachineFunctions);
  Builder.crossRegisterProxies(OfLoops, OfFunctions, OfCallGraph, OfModule, &OfMachineFunctions);

  llvm::ModulePassManager Manager;
  if (!Pipeline.empty())
    if (llvm::Error Failure = Builder.parsePassPipeline(Manager, Pipeline))
      return llvm::createStringError("llc: " + llvm::toString(std::move(Failure)));
  if (MirParser->parseMachineFunctions(*Module, OfModule))
    return firstError();
  Manager.run(*Module, OfModule);
  for (llvm::Function &F : Module->getFunctionDefs())
    Watch(At, F, &OfFunctions.getResult<llvm::MachineFunctionAnalysis>(F).getMF());
  return firstError();
}

} // namespace amdgpulint
