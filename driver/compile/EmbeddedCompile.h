/// \file
/// One run of the embedded LLVM's code generator over one input, as llc would set it up.
#pragma once

#include "driver/compile/EmbeddedOptions.h"
#include "driver/compile/PassList.h"
#include "driver/input/Source.h"

#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace amdgpulint {

class EmbeddedCompile {
public:
  /// Called for each function at each of the positions asked for. `Code` is null while it is IR.
  using Observer =
      llvm::function_ref<void(Position, const llvm::Function &, const llvm::MachineFunction *Code)>;

  /// \p Arguments are those that `setLlvmOptions` was given.
  EmbeddedCompile(const LlcArguments &Arguments, ToolOptions Tool)
      : Arguments(Arguments), Tool(Tool) {}

  /// Appends the passes that a run would have.
  llvm::Error listPasses(PassList &Into);

  llvm::Error load(const Source &Input);
  llvm::Module &module() { return *Module; }
  const llvm::MachineModuleInfo &machineInfo() const { return *MachineInfo; }

  /// Runs as many passes as \p Stops need, which are sorted. With \p Descriptors, the last stop
  /// must be the end, and the assembly printer then writes there all but the code.
  llvm::Error run(const PassList &Passes, llvm::ArrayRef<Position> Stops, Observer Watch,
                  llvm::raw_pwrite_stream *Descriptors = nullptr);
  /// Runs them all, and the assembly printer.
  llvm::Error runToAssembly(llvm::raw_pwrite_stream &Out);

private:
  class Pipeline;
  llvm::Error runNewPassManager(llvm::StringRef Pipeline, Position At, Observer Watch);
  llvm::Error parse(const Source &Input);
  llvm::Error build(Pipeline &Into);
  llvm::Error addPrinter(llvm::legacy::PassManager &Manager, llvm::raw_pwrite_stream &Out);
  llvm::Error execute(llvm::legacy::PassManager &Manager);
  llvm::Error firstError() const;

  const LlcArguments &Arguments;
  ToolOptions Tool;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::TargetMachine> Machine;
  std::unique_ptr<llvm::MIRParser> MirParser;
  std::unique_ptr<llvm::Module> Module;
  /// Owned by the run, and gone with it.
  llvm::MachineModuleInfo *MachineInfo = nullptr;
  std::string FirstError;
};

} // namespace amdgpulint
