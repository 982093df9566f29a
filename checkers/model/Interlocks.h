/// \file
/// Two protections that most chips give by themselves, and that code for gfx12 may have to give:
/// against replay after a page fault, and those that expert scheduling mode switches off.
#pragma once

#include "checkers/model/MemoryEvent.h"

namespace amdgpulint {

/// Whether instructions go on while earlier accesses may still be replayed. A wave of gfx1250
/// starts in a mode in which they do not, and compiled kernels leave it at once.
enum class RunsAhead : uint8_t {
  Never,
  /// It is a kernel that stays in that first mode.
  NotInItsMode,
  /// It does not show its mode.
  Perhaps,
  Yes,
};

struct Interlocks {
  explicit Interlocks(const Function &F);

  RunsAhead OfReplay = RunsAhead::Never;
  bool UsesExpertMode = false;
};

/// Whether \p I switches expert scheduling mode on or off, if it is known to do either.
std::optional<bool> expertModeSetBy(const Instruction &I);
/// Whether it may do either, from a register.
bool setsUnknownSchedulingMode(const Instruction &I);
bool usesExpertMode(const Function &F);

/// What \p I raises xcnt for.
std::optional<Event> replayEventOf(const Instruction &I);
/// What \p I raises `va_vdst` or `vm_vsrc` for.
std::optional<Event> schedulingEventOf(const Instruction &I, const Function &F);

/// Whether a load is known to be able to overtake \p I, an ALU instruction, as it reads its
/// sources.
bool readsSourcesSlowly(const Instruction &I, const Target &Chip);

/// Whether \p I must not run twice, as it would if an access before it were replayed.
bool isUnrepeatable(const Instruction &I);

} // namespace amdgpulint
