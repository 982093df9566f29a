/// \file
/// Leads from a dump of a compile back to a line of the input, if that is MIR.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/Source.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

class InputPlaces : public std::enable_shared_from_this<InputPlaces> {
public:
  explicit InputPlaces(const Source &Input) : Input(Input) {}

  /// Gives \p Code a `Listing::locateInInput`. It also keeps \p Text alive, which it was read from.
  Snapshot tie(Snapshot Code, std::shared_ptr<const void> Text);

  std::optional<Region> find(const Function &F, Place At);

private:
  const Source &Input;
  std::optional<llvm::StringMap<Snapshot>> MirFunctions;
};

} // namespace amdgpulint
