/// \file
/// The way back from a function that was read from MIR to its lines.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/ir/IrText.h"
#include "driver/support/LineTable.h"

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

  MirListing(Text Code, std::shared_ptr<const IrText> Ir)
      : Code(std::move(Code)), Ir(std::move(Ir)) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override;
  llvm::StringRef whyNotEditable(const Function &F, InstrId I) const override;
  std::vector<unsigned> bundleLines(const Function &F, InstrId I) const override;

private:
  /// Lines are counted from 0 within the body.
  size_t lineOf(const Instruction &I) const;
  llvm::StringRef line(size_t Index) const { return Lines[Index + 1]; }
  /// Without its comment and the space around it.
  llvm::StringRef codeOn(size_t Index) const;
  std::optional<size_t> bundleStart(size_t Index) const;

  Text Code;
  std::shared_ptr<const IrText> Ir;
  LineTable Lines{Code.Body};
  /// By line, filled on first use.
  mutable std::vector<std::optional<size_t>> BundleStarts;
};

} // namespace amdgpulint
