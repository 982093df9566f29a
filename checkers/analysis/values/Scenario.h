/// \file
/// What one run is given. Both snapshots get the same.
#pragma once

#include "checkers/analysis/values/Wave.h"
#include "checkers/model/semantics/Micro.h"

#include <vector>

namespace amdgpulint::values {

struct Scenario {
  /// What registers and memory hold.
  enum class Inputs : uint8_t {
    Wide,
    /// Half are 0, and half of the rest are small.
    Mixed,
    /// All arguments are 0, so that all pointers alias.
    Alike,
  };

  uint32_t Seed = 0;
  Inputs Are = Inputs::Wide;
  /// Lanes that have the same number here get the same inputs, and so do the same.
  Lanes Identities = {0, 1, 2, 3, 4, 5, 6, 7};
  LaneSet Active = AllLanes;
  /// Other waves change memory at each barrier and call.
  bool OthersWrite = false;
  /// By site: the lanes in which it says yes, the first time that it runs.
  std::vector<LaneSet> Answers;
  /// Comparisons tell the truth instead, until they have run a few times.
  bool IsHonest = false;

  /// The input that a hash stands for.
  [[gnu::always_inline]] uint32_t shape(uint32_t Hash) const {
    uint32_t Small = (Hash >> 8 & 7) << (Hash >> 10 & 2);
    uint32_t OfMixed = Hash >> 31 ? 0 : Hash >> 30 ? Small : Hash << 2 | Hash >> 28;
    return Are == Inputs::Mixed ? OfMixed : Hash;
  }
};

} // namespace amdgpulint::values
