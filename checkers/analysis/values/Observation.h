/// \file
/// What the world sees of a run.
#pragma once

#include "checkers/analysis/values/Program.h"

namespace amdgpulint::values {

/// Where in a run something happened.
struct Moment {
  uint32_t StepIndex = 0;
  /// How many steps have been traced, if the run is traced.
  uint32_t Clock = 0;
};

struct Observation {
  /// With `Seed` and `Lane`, the stream that it belongs to: an address, or a part of an event.
  uint64_t Key = 0;
  uint32_t Seed = 0;
  uint32_t Value = 0, Undefined = 0;
  Moment At;
  /// How many barriers and calls have come before it.
  uint16_t Epoch = 0;
  uint8_t Lane = 0;
  Showing What = Showing::Store;

  bool isOfStream(const Observation &Other) const {
    return Key == Other.Key && Seed == Other.Seed && Lane == Other.Lane;
  }
};

enum class Ending : uint8_t {
  Returned,
  Trapped,
  /// What it has done so far stands: it ran too long, or came to an undefined branch.
  Cut,
  /// It did something undefined that may have harmed anything.
  Void,
};

/// A volatile or atomic access, a call or a barrier.
struct OrderedEvent {
  uint32_t Tag = 0;
  Moment At;
};

struct Record {
  std::vector<Observation> Observations;
  /// By lane. The earlier code lists them, and the later code counts how many it has met.
  std::array<std::vector<OrderedEvent>, LaneCount> Ordered;
  std::array<size_t, LaneCount> OrderedMet{};
  Ending Ended = Ending::Returned;
  Moment End;
  uint64_t StepsRun = 0;
  /// A quad has had both active and inactive lanes.
  bool SplitQuad = false;

  bool isWhole() const { return Ended == Ending::Returned || Ended == Ending::Trapped; }
};

} // namespace amdgpulint::values
