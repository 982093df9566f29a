/// \file
/// Gives llc's arguments to the embedded LLVM, whose options are global.
#pragma once

#include "driver/compile/LlcArguments.h"

#include <memory>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace amdgpulint {

/// The options of the llc program itself that the library does not see.
struct ToolOptions {
  bool SkipsVerifier = false, DisablesLibcalls = false;
};

/// Replaces the options of any earlier call.
llvm::Expected<ToolOptions> setLlvmOptions(const LlcArguments &Arguments);

/// For the options that were set last.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>> createMachine();

/// LLVM would only warn of an unknown cpu, and go on to compile for no chip in particular.
llvm::Error checkCpu(llvm::StringRef Cpu);

} // namespace amdgpulint
