/// \file
/// The registers of one wave in a rehearsal, and what instructions do to them. Moves and integer
/// arithmetic are followed, by the tables of `model/semantics`. Any other result is unknown.
#pragma once

#include "checkers/analysis/Moves.h"
#include "checkers/analysis/lds/Quantity.h"
#include "checkers/model/semantics/Arithmetic.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::lds {

class WaveRegisters {
public:
  /// As the launch of a one-dimensional work-group leaves them in its wave of that number.
  WaveRegisters(Context &Ctx, unsigned Number);

  void run(const Instruction &I);
  /// Whether `run` takes the results of \p I to follow from its sources alone.
  static bool follows(const Instruction &I);

  const Quantity &operator[](Cell C) const { return Cells[C]; }
  Quantity read(const Operand &O, unsigned Index = 0) const;
  /// Not 0 if the mask that starts at \p First has a lane.
  Quantity anyIn(Cell First) const;
  /// The lanes that may be on. One that an unknown condition decides counts as on.
  uint64_t activeLanes() const;
  bool knowsActiveLanes() const;

private:
  using Writes = llvm::SmallVector<std::pair<Home, Quantity>, 4>;
  struct Pair {
    Quantity Low, High;
  };

  Quantity at(Home Where) const;
  Quantity laneBits(const Operand &Mask) const;
  void addMask(Register To, const Quantity &Bits, Writes &Into) const;
  Pair readAs(const Operand &O, ValueType Type) const;
  bool takeSources(const Instruction &I, const Arithmetic &Means, bool MayHaveModifiers,
                   llvm::ArrayRef<Operand> &Given, llvm::SmallVectorImpl<Pair> &Into) const;
  void compare(const Instruction &I, const Arithmetic &Means, llvm::ArrayRef<Pair> In,
               Writes &Into) const;
  void compute(const Instruction &I, const Arithmetic &Means, Register To, llvm::ArrayRef<Pair> In,
               Writes &Into) const;
  void addArithmetic(const Instruction &I, Writes &Into) const;
  Quantity unknownResultOf(const Instruction &I);
  void forgetResults(const Instruction &I, const Writes &Except, uint64_t Active);

  Context &Ctx;
  const Function &F;
  unsigned Number, Lanes;
  /// Counts the instructions that it has run, to tell their unknown results apart.
  uint32_t Steps = 0;
  /// Memory may have changed since a load last ran.
  llvm::DenseMap<InstrId, uint32_t> TimesLoaded;
  std::vector<Quantity> Cells;
  /// What is spilled to single lanes, and to the stack.
  std::map<Home, Quantity> Spilled;
  /// For `v_mbcnt`: the mask of the lanes below each.
  Pair Below;
};

} // namespace amdgpulint::lds
