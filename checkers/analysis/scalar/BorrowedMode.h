/// \file
/// The bits of the floating-point mode that the compiler has set for a few instructions of its own
/// and not put back.
///
/// Lattice: a set of MODE bits. Meet: union. Transfer: a write takes its bits out of the set, and a
/// write that borrows puts in those that it sets. Both modes that are borrowed are 0 otherwise. A
/// call empties the set, so that a leak is found once.
///
/// Precision: a borrowing write is told from the user's by its form and by what follows it. A user
/// who writes the same field ahead of the same instruction is told apart only in MIR.
#pragma once

#include "checkers/analysis/ShortestPath.h"
#include "checkers/core/Context.h"

namespace amdgpulint {

class BorrowedMode {
public:
  explicit BorrowedMode(Context &Code);

  struct Leak {
    /// From the write that borrows to a call or return.
    CodePath Path;
    uint8_t Bits;
    /// Whether the write is known to be the compiler's.
    bool IsCertain;
  };
  llvm::ArrayRef<Leak> leaks() const { return Leaks; }

private:
  std::vector<Leak> Leaks;
};

} // namespace amdgpulint
