/// \file
/// Faults that are in the compiled code because the input, or an option, told the compiler so.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/ir/IrText.h"
#include "driver/support/Job.h"

namespace amdgpulint {

/// The statement of inline assembly that wrote the stack or frame pointer on the way to a fault in
/// saving registers. Both are reserved, so the compiler goes on as if they were unchanged.
std::optional<InstrId> findFrameClobber(const Finding &Found, const Checker &Rule,
                                        const Snapshot &Now);

/// The statement of inline assembly that switched on the lanes which a whole-wave write harms.
std::optional<InstrId> findWaker(const Finding &Found, const Checker &Rule, const Snapshot &Now);

/// Whether the code \p Before a pass has undefined behaviour that the pass only brings to light as
/// \p Found, which is in the code \p After it.
bool isInvited(const Finding &Found, const Function &After, const Function &Before);

/// If the function's IR or an option asks for what \p Found reports, says so in its reason. What
/// the IR asks for is no fault of the compiler's. \p Ir may be null.
void noteRequest(LocatedFinding &Found, const Job &Task, const IrText *Ir);

} // namespace amdgpulint
