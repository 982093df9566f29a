/// \file
/// Finds and quotes the same few instructions in two snapshots of a function.
#pragma once

#include "driver/input/Snapshot.h"

namespace amdgpulint {

/// The instruction of \p To that, with its neighbours, is most like instruction \p Id of \p From.
/// It is a guess for people to read, never evidence. Nothing if \p To is empty.
std::optional<InstrId> counterpart(const Function &From, InstrId Id, const Function &To);

/// The lines around each of \p Centres, under the names of their blocks. Listings go
/// into \p Unreported; one that is there already is not copied again.
std::string excerpt(const Snapshot &Code, llvm::ArrayRef<InstrId> Centres, Outcome &Unreported);

} // namespace amdgpulint
