/// \file
/// The way back from a function that was read from MIR to its lines.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/mir/EmbeddedIr.h"

namespace amdgpulint {

class MirListing final : public Listing {
public:
  struct Text {
    std::string File;
    /// What `Instruction::Origin` counts from, and the line of `File` that it starts on.
    llvm::StringRef Body;
    unsigned FirstLine = 1;
    /// If not, `File` is made up, and `Body` goes into the report under that name.
    bool IsInput = true;
  };

  MirListing(Text Code, std::shared_ptr<const EmbeddedIr> Ir)
      : Code(std::move(Code)), Ir(std::move(Ir)) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override;

private:
  Text Code;
  std::shared_ptr<const EmbeddedIr> Ir;
  mutable std::vector<uint32_t> LineStarts;
};

} // namespace amdgpulint
