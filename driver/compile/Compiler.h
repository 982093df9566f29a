/// \file
/// An llc with its arguments: the embedded one, or a program.
#pragma once

#include "driver/compile/PassPrinting.h"
#include "driver/input/Source.h"

namespace amdgpulint {

class IrText;

inline llvm::StringRef irDocumentOf(llvm::StringRef MirFile) {
  return MirFile.split("\n...\n").first;
}

/// What one run of llc is to print on its way to the end.
struct LogRequest {
  llvm::ArrayRef<Position> Stops;
  PassPrinting::Way How;
  /// Empty for all functions.
  llvm::ArrayRef<llvm::StringRef> Names = {};
  /// A log lists each register that a call keeps. That takes as long as compiling the call.
  bool WholeMasks = false;
  /// A MIR file of the same module, if there is one. llc then need not write another, which with
  /// the masks of its calls may take longer than the compile.
  llvm::StringRef Dumped = {};
};

/// What one run of llc has written. It points into itself.
struct LoggedRun {
  /// A MIR file, and what it printed on the way.
  std::string Mir;
  std::shared_ptr<const llvm::MemoryBuffer> Log;
  /// The end, unless llc could not write that, in which case the log shows the end. 0 if the file
  /// has only the IR.
  Position MirAt = 0;
  bool HasWholeMasks = false;
  llvm::StringMap<PlacedDumps> Dumps;
  /// The IR at the top of `Mir`.
  std::shared_ptr<const IrText> Ir;
  /// Some instruction of that IR has `!mmra` tags.
  bool HasTags = false;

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

  /// Runs it once, to its end. The result is null if it has no need of logs, as `dump` gives the
  /// true code for any position.
  virtual llvm::Expected<std::shared_ptr<LoggedRun>> log(const Source & /*Input*/,
                                                         const LogRequest & /*Wanted*/) {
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

  /// Whether one more run is a small part of what the user's build takes.
  virtual bool hasTimeToSpare() const { return false; }
  virtual llvm::Expected<std::string> assembly(const Source &Input) = 0;

protected:
  LlcArguments Arguments;
  PassList Passes;
};

} // namespace amdgpulint
