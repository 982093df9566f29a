/// \file
/// Shows the kernels of a compile to the rules once more, with the descriptors that the assembly
/// printer has made for them. Those are known only when the whole module is done.
#pragma once

#include "driver/check/Inspector.h"
#include "driver/compile/Compiler.h"
#include "driver/compile/ModuleCut.h"
#include "driver/compile/SnapshotSink.h"

namespace amdgpulint {

/// Passes every snapshot on to another sink, and keeps the last of each kernel.
class KernelReview final : public SnapshotSink {
public:
  KernelReview(SnapshotSink &Next, Inspector &Rules, const Compiler &Llc);

  llvm::ArrayRef<Position> stops() const override { return Next.stops(); }
  bool wants(llvm::StringRef FunctionName) const override { return Next.wants(FunctionName); }
  std::optional<Position> screenOf(Position At) const override { return Next.screenOf(At); }
  bool canSpare(Position At, const Snapshot &Later) const override {
    return Next.canSpare(At, Later);
  }
  void take(Position At, const Snapshot &Code) override;
  void miss(Position At, const std::string &Reason) override { Next.miss(At, Reason); }
  void dropSnapshots() override { Next.dropSnapshots(); }

  bool wantsAssembly() const override { return !Readers.empty(); }
  void takeAssembly(llvm::StringRef Text) override;

  /// For an llc that wrote MIR in place of assembly: runs it again, on the kernels.
  void compileAgain(Compiler &Llc, const Source &Module, ModuleCutter &Cutter);

private:
  void leaveOutLargePlainKernels();
  void giveUp(const std::string &Reason);

  SnapshotSink &Next;
  Inspector &Rules;
  /// Empty if the compile makes no descriptors.
  std::vector<const Checker *> Readers;
  std::vector<std::pair<Function, std::shared_ptr<const Listing>>> Kernels;
};

} // namespace amdgpulint
