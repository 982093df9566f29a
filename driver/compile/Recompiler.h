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

class Recompiler final : public History {
public:
  /// \p Compiled is what llc is to be given for \p Input.
  Recompiler(Compiler &Llc, const Source &Input, Source Compiled,
             std::function<bool(llvm::StringRef)> Wants);

  const PassList &passes() const override { return Llc.passes(); }
  void startBatch(llvm::ArrayRef<llvm::StringRef> FunctionNames) override;
  std::optional<Snapshot> at(llvm::StringRef FunctionName, Position At,
                             CompileScope Scope) override;
  std::vector<std::string> commandFor(llvm::StringRef FunctionName, Position At) const override;

  /// The wanted functions at \p At. Unless \p Needed is empty, just those.
  llvm::Expected<Functions> snapshots(Position At, llvm::ArrayRef<llvm::StringRef> Needed = {});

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
  using Text = std::shared_ptr<const std::string>;

  llvm::Expected<Text> dump(const Source &Module, Position At);
  llvm::Expected<Functions> readFrom(const Source &Module, Position At,
                                     const std::function<bool(llvm::StringRef)> &Wanted);
  /// Nothing if the module cannot be cut down to each batch of \p Names.
  std::optional<Functions> readInBatches(Position At, llvm::ArrayRef<llvm::StringRef> Names,
                                         const std::function<bool(llvm::StringRef)> &Wanted);
  MirText mirTextAt(llvm::StringRef Dump, Position At) const;
  llvm::Error correctCallers(const Source &Module, Position At, const Text &Dump, Functions &Read);
  llvm::Error readMirDump(Text Dump, Position At, std::function<bool(llvm::StringRef)> Wanted,
                          llvm::function_ref<void(Snapshot)> Each) const;

  Compiler &Llc;
  const Source &Input;
  Source Compiled;
  ModuleCutter Cutter{Compiled};
  std::function<bool(llvm::StringRef)> Wants;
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
