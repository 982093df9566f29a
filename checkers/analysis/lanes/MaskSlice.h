/// \file
/// The part of a function that decides one lane's bit of `exec`, as operations on single bits.
///
/// It is a backward liveness problem. The lattice is sets of homes (scalar cells, and the vector
/// lanes and stack cells that masks are spilled to), the meet is union, and an instruction that
/// writes `exec` or a live home makes its sources live. One exception keeps the analysis small: a
/// condition that only narrows `exec` is not made live unless the caller asks to remember it.
/// Only the low dword of a mask is followed, since the lanes of the high one behave alike.
#pragma once

#include "checkers/analysis/Moves.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {

struct MaskInput {
  enum class Kind : uint8_t { Zero, One, Unknown, Stored };
  Kind Is = Kind::Unknown;
  Home At;
  /// A condition that can only take lanes out of `exec` or of a copy of it.
  bool Narrows = false;
  /// Whether a later operation needs the stored bit.
  bool LivesOn = false;
};

/// `To = Truth(A, B)`, with the table of `Opcode::Truth`.
struct MaskOp {
  InstrId Instr = 0;
  Home To;
  uint8_t Truth = 0;
  MaskInput A, B;
};

constexpr Home ExecHome{cell::Exec};

/// Appends the operations by which \p I sets \p Written, a home that it overwrites. Those for
/// `exec` come after those for any other home, which therefore see the old mask.
void addMaskOps(const Function &F, const Instruction &I, llvm::ArrayRef<Move> Moves, Home Written,
                llvm::SmallVectorImpl<MaskOp> &Ops);

/// The narrowing instructions whose conditions are followed back to where they are computed.
struct RememberedConditions {
  bool All = false;
  llvm::DenseSet<InstrId> At;
};

class MaskSlice {
public:
  MaskSlice(Context &Ctx, const RememberedConditions &Remembered);

  /// In the order that they run, for the instructions from \p Begin up to \p End.
  llvm::ArrayRef<MaskOp> ops(InstrId Begin, InstrId End) const;
  /// Sorted, without `exec`.
  llvm::ArrayRef<Home> liveInto(BlockId B) const { return LiveIn[B]; }

private:
  std::vector<MaskOp> Ops;
  std::vector<llvm::SmallVector<Home, 4>> LiveIn;
};

} // namespace amdgpulint
