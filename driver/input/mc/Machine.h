/// \file
/// LLVM's MC layer, set up for one chip.
#pragma once

#include "checkers/model/Target.h"

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

namespace amdgpulint {

struct Machine {
  /// \p Chip must be one that `checkDecodable` accepts. \p Features is as `-mattr` takes it.
  Machine(const Target &Chip, llvm::StringRef Features, const llvm::SourceMgr *Sources = nullptr);

  const llvm::Triple Triple;
  const llvm::Target &Backend;
  const llvm::MCTargetOptions Options;
  const std::unique_ptr<llvm::MCRegisterInfo> Registers;
  const std::unique_ptr<llvm::MCAsmInfo> Syntax;
  const std::unique_ptr<llvm::MCInstrInfo> Opcodes;
  const std::unique_ptr<llvm::MCSubtargetInfo> Subtarget;
  llvm::MCContext Context;
};

} // namespace amdgpulint
