/// \file
/// Compares two snapshots of a function by running both on the same inputs.
///
/// Each is lowered to a `Program`, and nothing in them is paired. The `Explorer` makes up scenarios
/// that steer the earlier one through its blocks. The later one then has to show, in each lane, the
/// same stores, calls and results, wherever the earlier one defines them. Agreement is evidence,
/// and no proof.
#pragma once

#include "checkers/analysis/values/Cause.h"
#include "checkers/analysis/values/Lowering.h"

namespace amdgpulint::values {

struct Verdict {
  struct Witness {
    Difference Shown;
    Cause Began;
    /// The instructions that show it, in the earlier and in the later code.
    InstrId EarlierShower = 0, LaterShower = 0;
    /// As the hardware numbers it.
    unsigned LaneNumber = 0;
    /// Some comparison was given an answer that its operands do not bear out.
    bool IsSteered = false;
  };

  std::optional<Witness> Fault;
  /// Why the two could not be compared; empty if they were.
  std::string WhyNot;
  /// Of the earlier code.
  unsigned InstructionsRun = 0;
  /// As far as the later code's runs showed.
  ChangedHalves Changed;
};

/// \p Effort multiplies the steps that it may take.
Verdict validate(const Function &Earlier, const Function &Later, const CalleeWrites &Callees,
                 unsigned Effort);

} // namespace amdgpulint::values
