/// \file
/// Readers of SCC that passes have cut off from their definition, where each snapshot alone looks
/// correct. Instructions have no identity between snapshots, so two coarser things are compared:
///
/// - which of the operations that lowering inserts have their by-product read at all;
/// - once registers are allocated, the definitions of each reader that can be paired by its opcode
/// and result.
///
/// Precision: the first misses a clobber by an operation whose by-product is rightly read elsewhere
/// in the function.
#pragma once

#include "checkers/analysis/scalar/SpecialValues.h"

#include <map>

namespace amdgpulint {

class SccRewiring {
public:
  SccRewiring(Context &Before, Context &After);

  /// In the later snapshot: each such reader, and what it now gets its value from.
  const std::map<InstrId, InstrId> &writerByReader() const { return Found; }
  bool isComplete() const { return Complete; }

private:
  llvm::SmallVector<InstrId> writersOf(Context &Code, const Instruction &Reader);
  void addNewByProducts(Context &Before, Context &After);
  void addChangedWriters(Context &Before, Context &After);

  std::map<InstrId, InstrId> Found;
  bool Complete = true;
};

} // namespace amdgpulint
