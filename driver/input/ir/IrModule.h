/// \file
/// Parses IR with the embedded LLVM.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/Source.h"

namespace llvm {
class LLVMContext;
class Module;
class SMDiagnostic;
} // namespace llvm

namespace amdgpulint {

/// `file:line:column: message`.
std::string describe(const llvm::SMDiagnostic &Problem);

/// \p Layout replaces the file's data layout. By default it is amdgcn's, whatever the system.
llvm::Expected<std::unique_ptr<llvm::Module>>
parseModule(const Source &Input, llvm::LLVMContext &Context, llvm::StringRef Layout = "");

/// Bitcode as text.
llvm::Expected<std::string> printedIr(const Source &Input);

/// Fails for invalid IR. Debug information that is broken or outdated is dropped, as llc drops it.
llvm::Error verify(llvm::Module &M);

struct IrFile {
  Source Code;
  /// False for a dump that the user does not have; `Code.path()` then names its listings.
  bool IsInput = true;
  /// Functions that it refuses are not translated.
  std::function<bool(llvm::StringRef)> Wants;
  /// It is cut from a log, and may lack declarations.
  bool IsFragment = false;
  /// No llc will see it, and so we have to verify it.
  bool Verify = false;
  /// Name its values as they are named before a compile.
  bool NameValues = false;
  /// Only the functions that `isReadAsIr` picks are translated.
  bool OnlyCrossLane = false;
  std::string Cpu, Features;
};

/// Calls \p Each with a snapshot of each function. The snapshots keep the module alive. Unless it
/// is to be verified, the text may be of another release: attributes and flags that ours refuses
/// are passed over.
llvm::Error readIrFile(IrFile File, llvm::function_ref<void(Snapshot)> Each);

} // namespace amdgpulint
