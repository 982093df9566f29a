/// \file
/// Which rule looks at which positions of a compile.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/compile/PassList.h"

namespace amdgpulint {

/// A rule's `Look`, placed among the passes.
struct Inspection {
  const Checker *Rule;
  Look Wanted;
  Position At;
  std::optional<Position> Since, Screen;
};

/// Sorted by `At`. A part of a compile is also judged at its end, and compared with its start. In a
/// whole one, a stop point that cannot be placed is recorded as not checked, unless its rule
/// samples.
std::vector<Inspection> planInspections(const PassList &Passes, Inspector &Rules);

} // namespace amdgpulint
