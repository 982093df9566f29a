/// \file
/// A block that is only `unreachable` has no code, so a branch to it seems to lead into the block
/// that follows. Only LLVM's comment on its label tells that nothing does.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <set>

namespace amdgpulint {

/// The lines of \p Text, from 1, that branch to such a block.
std::set<unsigned> linesOfDeadEnds(llvm::StringRef Text);

} // namespace amdgpulint
