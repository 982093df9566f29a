/// \file
/// Reads the MIR of any LLVM release into the model. LLVM's own parser reads only its own release,
/// so this one takes what the model needs and passes over keys, flags and operands that it does
/// not know.
#pragma once

#include "driver/input/Snapshot.h"

#include "llvm/Support/Error.h"

namespace amdgpulint {

class IrText;

struct MirText {
  /// What findings call it: the input's path, or the name of a listing.
  std::string Name;
  /// Must outlive the snapshots.
  llvm::StringRef Text;
  /// False for a dump that the user does not have: a function with a finding then goes into the
  /// report as a listing.
  bool IsInput = true;
  /// From the command line. For an input, a cpu here wins over the attributes of the embedded IR.
  /// In a dump it is for the functions that have none, which llc has added.
  std::string Cpu, Features;
  /// Which passes have run, if the caller knows. Else it is judged from the code.
  std::optional<Progress> Done;
  /// With `Done`, the passes that a compile left out by starting after them.
  Progress Skipped;
  /// For a function in a pass log: what stands above its first block.
  llvm::StringRef Heading;
  /// Functions that it refuses are passed over unread.
  std::function<bool(llvm::StringRef)> Wants;
};

/// Calls \p Each for every function, in order. An error names the line and column, and does not
/// stop the functions after it.
llvm::Error readMir(const MirText &Mir, llvm::function_ref<void(Snapshot)> Each);

/// Reads one function as a pass log shows it. `Mir.Text` is its blocks, which start on line
/// \p FirstLine of the input; \p Ir is what the log shows of the module.
llvm::Error readLoggedMir(const MirText &Mir, llvm::StringRef FunctionName, unsigned FirstLine,
                          std::shared_ptr<const IrText> Ir,
                          llvm::function_ref<void(Snapshot)> Take);

} // namespace amdgpulint
