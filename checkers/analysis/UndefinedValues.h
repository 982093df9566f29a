/// \file
/// The values that come from a register which nothing has written, and where they do harm.
///
/// Lattice: the set of cells whose value is undefined. Meet: intersection, so a value counts only
/// if it is undefined on every path. Transfer: a result is undefined if a source that it needs is.
/// A use is judged by the paths on which it runs for the first time, so a write later in its loop
/// does not excuse it.
///
/// Precision: a write of any lane or half defines the whole cell, and memory is always defined.
#pragma once

#include "checkers/core/Context.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

struct UndefinedUse {
  enum class Kind : uint8_t { Address, Data, Branch, Mask, StackPointer };
  Kind As;
  InstrId At;
  Cell Holder;
  /// Other registers of the operand are defined.
  bool IsPartial = false;
};

/// The register in which a load with `tfe` or `lwe` reports a failure. It writes nothing there
/// otherwise, so the code has to clear it first.
Register statusOf(const Instruction &I);

class UndefinedValues {
public:
  /// \p AtEntry are the cells that are undefined as the function starts. With \p PartsCount, one
  /// undefined register makes an operand of several undefined.
  UndefinedValues(const Function &F, const CellSet &AtEntry, bool PartsCount);

  /// In reverse post-order.
  std::vector<UndefinedUse> Uses;
  /// For an instruction whose result is undefined, a cell that makes it so.
  llvm::DenseMap<InstrId, Cell> Causes;
  /// False if some loops were too many to be judged by their first pass.
  bool IsComplete = true;
};

} // namespace amdgpulint
