/// \file
/// What a function looked like after any pass of its compile.
#pragma once

#include "driver/compile/PassList.h"
#include "driver/input/Snapshot.h"

namespace amdgpulint {

/// What is compiled along with a function. A batch takes far less time than the whole module, and
/// nearly always gives the same code.
enum class CompileScope : uint8_t { Batch, WholeModule };

class History {
public:
  virtual ~History() = default;

  virtual const PassList &passes() const = 0;

  /// Names the functions that `at` is about to be asked for, so that they can share compiles.
  virtual void startBatch(llvm::ArrayRef<llvm::StringRef> /*FunctionNames*/) {}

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
