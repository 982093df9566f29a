/// \file
/// Builds a function for a test from the text of its body.
#pragma once

#include "driver/input/mir/MirReader.h"

namespace amdgpulint {

class ParsedMir {
public:
  explicit ParsedMir(const std::string &Body, const std::string &Cpu = "gfx900")
      : Text("name: f\nbody: |\n" + Body + "\n...\n") {
    llvm::ExitOnError()(readMir({.Name = "t.mir", .Text = Text, .Cpu = Cpu},
                                [this](Snapshot Read) { Code = std::move(Read); }));
  }

  const Function &function() const { return Code->function(); }
  Context &context() const { return *Code->Analyses; }

private:
  std::string Text;
  std::optional<Snapshot> Code;
};

} // namespace amdgpulint
