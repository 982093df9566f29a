/// \file
/// An llc with its arguments: the embedded one, or a program.
#pragma once

#include "driver/compile/PassPrinting.h"
#include "driver/input/Source.h"

namespace amdgpulint {

class IrText;

/// What one run of llc has written. It points into itself.
struct LoggedRun {
  /// A MIR file, and what it printed on the way.
  std::string Mir, Log;
  /// The end, unless llc could not write that. The log then shows the end.
  Position MirAt = 0;
  llvm::StringMap<PlacedDumps> Dumps;
  /// The IR at the top of `Mir`.
  std::shared_ptr<const IrText> Ir;

  /// Null if the log does not show that function there.
  const LoggedDump *find(llvm::StringRef FunctionName, Position At) const {
    auto Found = Dumps.find(FunctionName);
    return Found != Dumps.end() && Found->second.contains(At) ? &Found->second.at(At) : nullptr;
  }
};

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

  /// Runs it once, to its end, and has it print \p Names, or all functions, at \p Stops. The result
  /// is null if it has no need of logs, as `dump` gives the true code for any position.
  virtual llvm::Expected<std::shared_ptr<LoggedRun>>
  log(const Source & /*Input*/, llvm::ArrayRef<Position> /*Stops*/, PassPrinting::Way /*How*/,
      llvm::ArrayRef<llvm::StringRef> /*Names*/) {
    return nullptr;
  }

  /// Later runs leave out the machine verifier. Returns whether that changes anything.
  bool stopVerifying() {
    if (!Arguments.erase("verify-machineinstrs"))
      return false;
    Arguments.set("verify-machineinstrs", "0");
    return true;
  }
  void markAsFailing() { Passes.markAsFailing(); }

  virtual llvm::Expected<std::string> assembly(const Source &Input) = 0;

protected:
  LlcArguments Arguments;
  PassList Passes;
};

} // namespace amdgpulint
