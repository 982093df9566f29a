/// \file
/// The immediates that say which part of a source a vector ALU instruction reads.
#pragma once

#include <cstdint>
#include <utility>

namespace amdgpulint {

namespace modifier {
/// The bits of the operand that stands before a source, as in LLVM's `SISrcMods`.
enum Bit : unsigned {
  Negate = 1,
  Absolute = 2,
  NegateHigh = 2,
  /// The low half of the operation reads the high half of the source.
  OpSel = 4,
  /// Its high half does.
  OpSelHi = 8,
  /// In the first source of an operation that is not packed.
  ResultToHigh = 8,
  /// Of an SDWA source. Before release 22 it is `Negate`.
  ExtendSign = 16,
};
} // namespace modifier

namespace sdwa {
/// The selectors of the bytes are 0 to 3.
constexpr int64_t FirstWord = 4, WholeDword = 6;

/// The first bit and the width of a byte or a word.
constexpr std::pair<unsigned, unsigned> extentOf(int64_t Selector) {
  return Selector < FirstWord ? std::pair<unsigned, unsigned>(8 * (Selector & 3), 8)
                              : std::pair<unsigned, unsigned>(16 * (Selector & 1), 16);
}
} // namespace sdwa

} // namespace amdgpulint
