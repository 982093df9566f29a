/// \file
/// Reads assembly and disassembly listings into the model.
#pragma once

#include "driver/input/Source.h"
#include "driver/input/mc/CodeReader.h"

namespace amdgpulint {

/// \p Asked is the chip for text that names none. It fails if the text holds no code. What
/// cannot be checked goes to \p Sink.
llvm::Error readAssembly(const Source &Input, const Target &Asked, const CodeSink &Sink);

} // namespace amdgpulint
