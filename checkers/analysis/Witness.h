/// \file
/// Breadth-first search over instructions, and the witness of a finding that is made from the
/// path. A search costs only what it visits.
#pragma once

#include "checkers/core/Finding.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace amdgpulint {

enum class Search : uint8_t { Continue, Found, DeadEnd };
using SearchGuide = llvm::function_ref<Search(const Instruction &)>;

/// Instructions in the order that they run, both ends included. Empty if there is no such path.
using CodePath = std::vector<InstrId>;

/// Whether \p Guide finds an instruction on some way from \p First.
bool leadsTo(const Function &F, InstrId First, SearchGuide Guide);

/// From the nearest instruction before \p Last that \p Guide finds, to \p Last.
CodePath shortestPathTo(const Function &F, InstrId Last, SearchGuide Guide);

CodePath shortestPathBetween(const Function &F, InstrId First, InstrId Last);

/// From the function's first instruction to \p Last, past nothing that \p Guide calls a dead end.
CodePath shortestPathFromEntry(const Function &F, InstrId Last, SearchGuide Guide);

/// Underlines \p O, an operand of \p At, or all of \p At if it is null.
inline Place placeOf(const Function &F, InstrId At, const Operand *O) {
  return O ? Place(At, O - F[At].Operands.data()) : Place(At);
}

/// Appends the two ends of \p Path with these texts, and the way of each branch between them.
void addWitness(Finding &Found, const Function &F, const CodePath &Path, std::string AtStart,
                std::string AtEnd);

} // namespace amdgpulint
