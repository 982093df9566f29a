/// \file
/// Finds the first pass after which a fault is there, by bisection over the passes.
#pragma once

#include "driver/check/FindingKey.h"
#include "driver/check/Plan.h"
#include "driver/compile/History.h"

namespace amdgpulint {

/// What one inspection found in one function.
struct Case {
  Inspection Step;
  std::string FunctionName;
  size_t Instructions;
  std::vector<FindingKey> Keys;

  /// One of `Keys` that was reported, and its place among the outcome's findings.
  struct NewFinding {
    size_t KeyIndex, FindingIndex;
  };
  std::vector<NewFinding> New;
};

/// The positions at which the faults of one function were seen to begin.
using Onsets = std::set<Position>;

/// Sets `LocatedFinding::Guilty` for each new finding. Where the history does not show the fault,
/// the rule's own guess stays.
void assignBlame(const Case &Open, History &Past, Inspector &Rules, Onsets &Known);

} // namespace amdgpulint
