/// \file
/// What an instruction does for the wave as a whole, whichever lanes are active.
#pragma once

#include "checkers/model/Instruction.h"
#include "checkers/model/Target.h"

namespace amdgpulint {

/// What it does even with no lane active, as a phrase: "halts the wave". Empty if that is harmless.
llvm::StringRef effectWithoutLanes(const Instruction &I, const Target &Chip);

/// `s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)`.
bool releasesVgprs(const Instruction &I, const Target &Chip);

/// The numbers of hardware registers, as `hwreg()` takes them.
namespace hwreg {
constexpr unsigned Mode = 1, SchedulingMode = 26;
constexpr unsigned Status = 2, TrapStatus = 3, Apertures = 15;
/// These are gfx1250's. The base of scratch takes two.
constexpr unsigned PrivilegedState = 4, PrivilegedFlags = 17, UserFlags = 18, ScratchBase = 20;
} // namespace hwreg

/// The number of the hardware register that `s_setreg` or `s_getreg` names.
unsigned hardwareRegisterOf(const Instruction &I);

struct HardwareWrite {
  uint32_t Bits = 0;
  /// What it writes to them, in place; nothing if that comes from a register.
  std::optional<uint32_t> Value;
};

/// Nothing unless \p I is an `s_setreg` of the hardware register \p Number.
std::optional<HardwareWrite> hardwareWriteOf(const Instruction &I, unsigned Number);

/// The floating-point fields of the MODE register. "Wide" is for 16 and 64 bits.
namespace mode {
constexpr uint8_t Round32 = 0x03, RoundWide = 0x0c, Denorm32 = 0x30, DenormWide = 0xc0;
} // namespace mode

struct ModeWrite {
  /// The floating-point bits that it writes.
  uint8_t Bits = 0;
  /// What it writes to them, in place; nothing if that comes from a register.
  std::optional<uint8_t> Value;
};

/// Nothing unless \p I writes a floating-point bit of MODE.
std::optional<ModeWrite> modeWriteOf(const Instruction &I);

} // namespace amdgpulint
