/// \file
/// What an operation computes, as a list of micro-operations.
///
/// The text is statements such as `d=add(shl(a,b),c)`, with `;` between them. `a`, `b` and `c` are
/// the sources, and `A`, `B` and `C` their upper halves. `l` and `L` are the mask of the lanes
/// below this one, and `w` is 2.0 in the type of the result. `d` and `D` are the result. `s` is 0
/// or 1, comes last, and is SCC or the carry. Any other letter is a temporary.
#pragma once

#include "checkers/model/semantics/Micro.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace amdgpulint {

struct Formula {
  /// Values are numbered: the inputs, and then each term.
  enum Input : uint8_t { Zero, A, HighA, B, HighB, C, HighC, Lanes, HighLanes, Two, InputCount };

  struct Term {
    /// Nothing for a constant.
    std::optional<Micro> Op;
    uint8_t Operands[3] = {Zero, Zero, Zero};
    uint32_t Constant = 0;
  };

  llvm::SmallVector<Term, 0> Terms;
  std::optional<uint8_t> Low, High, Flag;
  /// The terms from here on serve only `Flag`.
  size_t FlagStart = 0;
  /// Whether it names the upper half of any source.
  bool ReadsHigh = false;

  /// The text is our own, so it cannot fail.
  static Formula parse(llvm::StringRef Text);
};

} // namespace amdgpulint
