/// \file
/// An llc with its arguments: the embedded one, or a program.
#pragma once

#include "driver/compile/LlcArguments.h"
#include "driver/compile/PassList.h"
#include "driver/input/Source.h"

namespace amdgpulint {

class Compiler {
public:
  Compiler(LlcArguments Arguments, bool ReadsMir)
      : Arguments(std::move(Arguments)),
        Passes(ReadsMir, !this->Arguments.startsLate() && !this->Arguments.stopsEarly()) {}
  virtual ~Compiler() = default;

  const LlcArguments &arguments() const { return Arguments; }
  const PassList &passes() const { return Passes; }

  /// What a user would type to run it.
  virtual std::string program() const = 0;

  /// Finds out which passes it runs. It comes before anything below.
  virtual llvm::Error start() = 0;

  /// The MIR file that llc writes when it is stopped at \p At, or nothing if it cannot stop there.
  virtual llvm::Expected<std::optional<std::string>> dump(const Source &Input, Position At) = 0;

  /// A callee that is stopped early never tells its callers which registers it leaves alone, so
  /// they come out differently. This gives the true code of \p Callers at \p At, as a pass log of
  /// the pass that ends there. It is empty if `dump` has the true code already.
  virtual llvm::Expected<std::string> logOfCallers(const Source & /*Input*/, Position /*At*/,
                                                   llvm::ArrayRef<llvm::StringRef> /*Callers*/) {
    return "";
  }

  virtual llvm::Expected<std::string> assembly(const Source &Input) = 0;

protected:
  LlcArguments Arguments;
  PassList Passes;
};

} // namespace amdgpulint
