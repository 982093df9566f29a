/// \file
/// The cures that rules propose, as edits to the code.
#pragma once

#include "checkers/analysis/hazard/Hazards.h"
#include "checkers/analysis/lanes/Skips.h"
#include "checkers/analysis/waits/InFlight.h"

namespace amdgpulint {

/// Tightens the wait that leads up to the fault, or adds one. It changes no instruction before
/// \p Floor, so that the repairs of one function stay apart.
Repair waitRepair(const Function &F, const Conflict &Fault, InstrId Floor);

/// As assembly, in quotes: "`s_wait_loadcnt 0x0` and `s_wait_kmcnt 0x0`".
std::string quoted(const Wait &W, const Target &Chip);

/// The `s_clause` that holds instruction \p Id together with others, if one does.
std::optional<InstrId> clauseHolding(const Function &F, InstrId Id);

/// Moves the masked writes of \p S past its restore, with whatever depends on them. Empty if the
/// restore depends on one, or if some way to the restore does not pass them.
std::optional<Repair> moveWritesPastRestore(Context &Ctx, const Skip &S);

namespace hazard {
/// What is missing, for a message: `s_waitcnt_depctr for va_vdst`.
std::string nameOfCure(const Breach &B, const Function &F);

/// Empty where there is no cure, or no room for one.
std::optional<Repair> repairOf(const Breach &B, const Function &F);
} // namespace hazard

} // namespace amdgpulint
