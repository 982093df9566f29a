/// \file
/// Prints a live function as MIR, for a finding to point into.
#pragma once

#include <string>

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
} // namespace llvm

namespace amdgpulint {

/// As llc would, but a call's mask lists only single registers. With every tuple of them, it takes
/// over a megabyte for each call.
std::string printLive(const llvm::MachineModuleInfo &Module, const llvm::MachineFunction &Code);

/// The same in a time that does not grow with the module. The numbers of metadata are then the
/// function's own, and match no IR.
std::string printAlone(const llvm::MachineModuleInfo &Module, const llvm::MachineFunction &Code);

} // namespace amdgpulint
