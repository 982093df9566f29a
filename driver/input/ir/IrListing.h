/// \file
/// The way back from a function that was read from IR to its lines.
#pragma once

#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/IrText.h"

namespace llvm {
class DILocation;
} // namespace llvm

namespace amdgpulint {

/// The line of the original source, if debug information gives one.
std::optional<Region> sourceOf(const llvm::DILocation *Location);

class IrListing final : public Listing {
public:
  IrListing(const llvm::Function &Live, IrOrigin From) : Live(Live), From(std::move(From)) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override;

  /// By instruction.
  std::vector<const llvm::DILocation *> Locations;

private:
  std::string print(const Function &F) const;

  const llvm::Function &Live;
  IrOrigin From;
  mutable std::string Printed;
  mutable std::optional<IrText> Text;
};

} // namespace amdgpulint
