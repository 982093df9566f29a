/// \file
/// What a function looked like after any pass of its compile.
#pragma once

#include "driver/compile/PassList.h"
#include "driver/input/Snapshot.h"

namespace amdgpulint {

/// A function compiles much sooner without the rest of its module, and nearly always the same.
enum class CompileScope : uint8_t { Alone, WholeModule };

class History {
public:
  virtual ~History() = default;

  virtual const PassList &passes() const = 0;

  /// Nothing if that position cannot be seen.
  virtual std::optional<Snapshot> at(llvm::StringRef FunctionName, Position At,
                                     CompileScope Scope) = 0;

  /// Whether passes that the list lacks may have run between \p At and the position before it.
  virtual bool mayHavePassesMissing(Position /*At*/) const { return false; }

  /// An llc command that shows the code at that position; empty if none is known.
  virtual std::vector<std::string> commandFor(llvm::StringRef /*FunctionName*/,
                                              Position /*At*/) const {
    return {};
  }
};

} // namespace amdgpulint
