/// \file
/// Sets what two runs showed side by side.
#pragma once

#include "checkers/analysis/values/Observation.h"

namespace amdgpulint::values {

struct Difference {
  enum class Kind : uint8_t {
    /// Both runs show it, with other bits.
    Value,
    /// Both make the store, on different sides of a barrier or a call.
    Moved,
    /// Only the later run shows it.
    Extra,
    /// Only the earlier run does.
    Missing,
    /// The later run lacks a volatile or atomic access at its turn.
    Order,
    /// The later run does not return, or trap, as the earlier did.
    Endless,
  };

  Kind Is;
  /// Where one run lacks it, that one has only `At` and `Lane`.
  Observation Earlier, Later;
};

/// The first one in the later run. It looks only at what both show if the earlier was cut short.
std::optional<Difference> firstDifference(const Record &Earlier, const Record &Later);

/// Marks as undefined whatever \p Other, a run of the same code, shows differently. False if the
/// two differ in more than values.
bool keepCommon(Record &Kept, const Record &Other);

} // namespace amdgpulint::values
