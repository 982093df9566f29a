/// \file
/// Words a path through the code as the witness of a finding.
#pragma once

#include "checkers/analysis/ShortestPath.h"
#include "checkers/core/Finding.h"

namespace amdgpulint {

/// Appends the two ends of \p Path with these texts, and the way of each branch between them.
void addWitness(Finding &Found, const Function &F, const CodePath &Path, std::string AtStart,
                std::string AtEnd);

} // namespace amdgpulint
