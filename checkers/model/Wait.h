/// \file
/// The counters of outstanding memory operations, and the instructions that wait on them.
#pragma once

#include "checkers/model/Instruction.h"
#include "checkers/model/Spelling.h"
#include "checkers/model/Target.h"

#include "llvm/ADT/SmallVector.h"

#include <array>

namespace amdgpulint {

/// Named as on gfx12.
enum class Counter : uint8_t {
  Load,
  Store,
  Sample,
  Bvh,
  Export,
  Ds,
  Scalar,
  Async,
  Tensor,
  /// xcnt. From here on, counters that fall before an operation is complete.
  Replay,
  /// `va_vdst` and `vm_vsrc`, which are fields of `s_wait_alu`.
  Valu,
  Sources,
};
constexpr std::array AllCounters = {Counter::Load,   Counter::Store,  Counter::Sample,
                                    Counter::Bvh,    Counter::Export, Counter::Ds,
                                    Counter::Scalar, Counter::Async,  Counter::Tensor,
                                    Counter::Replay, Counter::Valu,   Counter::Sources};

/// The counter that does the job of gfx12's \p C on \p Chip: `Ds` for `Scalar` on gfx9.
Counter counterOn(const Target &Chip, Counter C);

/// The most that the counter holds, which in a wait means "do not wait". 0 if the chip lacks it.
unsigned capacityOf(const Target &Chip, Counter C);

/// As assembly spells it: `vmcnt`, `loadcnt`.
llvm::StringRef nameOf(const Target &Chip, Counter C);

/// How many operations a wait lets stay outstanding on each of a chip's counters.
class Wait {
public:
  /// For a counter that is not waited on.
  static constexpr unsigned NoLimit = 255;

  Wait() { Limits.fill(NoLimit); }

  /// What \p I waits for; nothing unless its role is `Wait`. A soft wait counts as it is written.
  static Wait of(const Instruction &I, const Target &Chip);
  /// The same for `s_wait_alu`, whose role is not `Wait`.
  static Wait ofAlu(const Instruction &I, const Target &Chip);
  /// For 0 on every counter of the chip that a fence may wait on.
  static Wait forAll(const Target &Chip);

  unsigned operator[](Counter C) const { return Limits[static_cast<size_t>(C)]; }
  bool waitsOn(Counter C) const { return (*this)[C] != NoLimit; }
  bool drains(Counter C) const { return (*this)[C] == 0; }
  bool empty() const { return *this == Wait(); }
  bool operator==(const Wait &) const = default;

  /// Keeps the stricter limit.
  Wait &tighten(Counter C, unsigned Limit);
  Wait &tighten(const Wait &Other);

  /// The fewest instructions that make this wait.
  llvm::SmallVector<Spelling, 2> spell(const Target &Chip) const;

private:
  std::array<uint8_t, AllCounters.size()> Limits;
};

} // namespace amdgpulint
