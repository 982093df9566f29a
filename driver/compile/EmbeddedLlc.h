/// \file
/// llc, in this process.
#pragma once

#include "driver/compile/Compiler.h"
#include "driver/compile/EmbeddedOptions.h"
#include "driver/compile/SnapshotSink.h"
#include "driver/input/Snapshot.h"

namespace amdgpulint {

class Recompiler;

class EmbeddedLlc final : public Compiler {
public:
  using Compiler::Compiler;

  std::string program() const override;
  llvm::Error start() override;
  llvm::Expected<std::optional<std::string>> dump(const Source &Input, Position At) override;
  llvm::Expected<std::string> assembly(const Source &Input) override;

  /// Compiles IR once, and shows \p Judge each function at each of its stops. Nothing is printed
  /// unless a finding needs it: code that passes have changed by then comes from \p Past.
  llvm::Error watch(const Source &Input, SnapshotSink &Judge, Recompiler &Past);

private:
  ToolOptions Tool;
};

} // namespace amdgpulint
