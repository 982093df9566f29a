/// \file
/// The repair for an instruction that lacks a wait.
#pragma once

#include "checkers/analysis/waits/InFlight.h"
#include "checkers/core/Finding.h"

namespace amdgpulint {

/// Tightens the wait that leads up to the fault, or adds one. It changes no instruction before
/// \p Floor, so that the repairs of one function stay apart.
Repair waitRepair(const Function &F, const InFlight::Fault &Fault, InstrId Floor);

/// As assembly, in quotes: "`s_wait_loadcnt 0x0` and `s_wait_kmcnt 0x0`".
std::string quoted(const Wait &W, const Target &Chip);

/// The `s_clause` that holds instruction \p Id together with others, if one does.
std::optional<InstrId> clauseHolding(const Function &F, InstrId Id);

} // namespace amdgpulint
