/// \file
/// The history of a compile that can be run again, stopped each time where it is asked about.
#pragma once

#include "driver/compile/Compiler.h"
#include "driver/compile/History.h"
#include "driver/compile/InputPlaces.h"
#include "driver/compile/ModuleCut.h"
#include "driver/input/mir/MirReader.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace amdgpulint {

/// The functions of a module at one position, in its order.
using Functions = llvm::MapVector<std::string, Snapshot, llvm::StringMap<unsigned>>;
using NameFilter = std::function<bool(llvm::StringRef)>;

class Recompiler final : public History {
public:
  /// \p Compiled is what llc is to be given for \p Input.
  Recompiler(Compiler &Llc, const Source &Input, Source Compiled, NameFilter Wants);

  const PassList &passes() const override { return Llc.passes(); }
  void startBatch(llvm::ArrayRef<llvm::StringRef> FunctionNames) override;
  std::optional<Snapshot> at(llvm::StringRef FunctionName, Position At,
                             CompileScope Scope) override;
  std::vector<std::string> commandFor(llvm::StringRef FunctionName, Position At) const override;

  /// The wanted functions at \p At.
  llvm::Expected<Functions> readAll(Position At) { return readFrom(Compiled, At, Wants); }

  /// \name For `replay`. A module is the compiled one, or a cut of it.
  /// @{
  using Text = std::shared_ptr<const std::string>;
  const Source &compiled() const { return Compiled; }
  ModuleCutter &cutter() { return Cutter; }
  /// Runs llc up to \p At.
  llvm::Expected<Text> dump(const Source &Module, Position At);
  /// Reads a dump's machine code, or its IR if \p At is a position of IR.
  llvm::Expected<Functions> read(const Text &Dump, Position At, const NameFilter &Wanted,
                                 bool OnlyCrossLane = false) const;
  llvm::Expected<Functions> readFrom(const Source &Module, Position At, const NameFilter &Wanted,
                                     bool OnlyCrossLane = false);
  /// The functions of the input that have a cross-lane operation.
  llvm::Expected<Functions> crossLaneInput() { return readFrom(Compiled, 0, Wants, true); }
  /// As `Compiler::log`, but null if that fails.
  std::shared_ptr<const LoggedRun> log(const Source &Module, const LogRequest &Wanted);
  /// Reads what \p Run shows at \p At of the function that a MIR file has as \p Dumped.
  llvm::Expected<Snapshot> readLogged(std::shared_ptr<const LoggedRun> Run, const Function &Dumped,
                                      Position At) const;
  /// @}

  /// \name For snapshots that are read live.
  /// @{
  /// What findings call the text at that position.
  std::string nameAt(Position At) const;
  /// Reads one function's MIR document.
  std::optional<Snapshot> readPrinted(std::string Text, Position At) const;
  /// The text form of \p F, which is what the function was at \p At.
  std::optional<Snapshot> twinOf(const Function &F, Position At);
  /// @}

private:
  MirText mirTextAt(llvm::StringRef Dump, Position At) const;
  /// A callee that is stopped early never tells its callers which registers it leaves alone, so
  /// they come out differently. This replaces them with their code in a whole compile.
  llvm::Error correctCallers(const Source &Module, Position At, Functions &Read,
                             llvm::StringRef Dump);

  Compiler &Llc;
  const Source &Input;
  Source Compiled;
  ModuleCutter Cutter{Compiled};
  NameFilter Wants;
  std::shared_ptr<InputPlaces> Places;

  /// The latest dump of `Compiled` that holds MIR. Its IR is as instruction selection saw it.
  Text LastMirDump;
  std::map<Position, Functions> OfWholeModule;
  struct {
    llvm::StringSet<> Names;
    /// Empty if the batch needs the whole module.
    std::optional<Source> Module;
    std::map<Position, Functions> Seen;
    size_t Twins = 0;
  } Batch;
};

} // namespace amdgpulint
