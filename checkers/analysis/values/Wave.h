/// \file
/// The small wave that code is run in. Masks have all their bits, but only eight lanes have values.
/// Lane 4 stands for all the others too, which do whatever it does.
#pragma once

#include "llvm/ADT/Sequence.h"

#include <array>
#include <cstdint>

namespace amdgpulint::values {

constexpr unsigned LaneCount = 8, StandIn = 4;
/// A bit for each of the eight.
using LaneSet = uint8_t;
constexpr LaneSet AllLanes = 0xff;

struct alignas(32) Lanes : std::array<uint32_t, LaneCount> {
  static Lanes all(uint32_t Value) {
    Lanes Made;
    Made.fill(Value);
    return Made;
  }
};

/// Runs \p Work, with all that is inlined into it, on vectors of eight if the processor has them.
template <typename Function> void vectorized(Function Work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return [&]() __attribute__((target("avx2"), flatten)) { Work(); }();
#endif
  Work();
}

class Wave {
public:
  explicit Wave(unsigned Size)
      : Size(Size),
        Numbers(Size == 64 ? Lanes{0, 1, 2, 3, 4, 21, 32, 63} : Lanes{0, 1, 2, 3, 4, 15, 16, 31}) {
    for (unsigned Number : llvm::seq(Size))
      Masks[laneOf(Number)] |= uint64_t{1} << Number;
  }

  /// Which of the eight is, or stands for, the lane of that number.
  unsigned laneOf(unsigned Number) const {
    for (unsigned Lane : llvm::seq(LaneCount))
      if (Numbers[Lane] == Number)
        return Lane;
    return StandIn;
  }
  LaneSet lanesIn(uint64_t Mask) const {
    return (Mask & 0x1f) | (Mask >> Numbers[5] & 1) << 5 | (Mask >> Numbers[6] & 1) << 6 |
           (Mask >> Numbers[7] & 1) << 7;
  }
  uint64_t maskOf(LaneSet Set) const {
    uint64_t Mask = Set & 0xf;
    for (unsigned Lane = StandIn; Lane < LaneCount; ++Lane)
      Mask |= Set >> Lane & 1 ? Masks[Lane] : 0;
    return Mask;
  }
  /// Whether the lanes without values agree with the one that stands for them.
  bool isEven(uint64_t Mask) const { return maskOf(lanesIn(Mask)) == Mask; }

  unsigned Size;
  Lanes Numbers;

private:
  std::array<uint64_t, LaneCount> Masks{};
};

} // namespace amdgpulint::values
