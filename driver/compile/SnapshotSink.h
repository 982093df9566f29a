/// \file
/// Whoever watches a compile.
#pragma once

#include "driver/compile/PassList.h"
#include "driver/input/Snapshot.h"

namespace amdgpulint {

class SnapshotSink {
public:
  virtual ~SnapshotSink() = default;
  /// The positions that it wants to see. Sorted.
  virtual llvm::ArrayRef<Position> stops() const = 0;
  virtual bool wants(llvm::StringRef FunctionName) const = 0;
  /// The later stop whose snapshot may show that a function's snapshot at \p At is not needed.
  virtual std::optional<Position> screenOf(Position At) const = 0;
  /// Whether \p Later, which is from that stop, does show it.
  virtual bool canSpare(Position At, const Snapshot &Later) const = 0;
  /// One function's snapshots come in order.
  virtual void take(Position At, const Snapshot &Code) = 0;
  /// Some functions cannot be shown at \p At, though their later snapshots will come.
  virtual void miss(Position At, const std::string &Reason) = 0;
  /// Whether it has a use for the kernel descriptors. If so, a compile that runs in this process
  /// ends by showing it assembly that has those, and no code.
  virtual bool wantsAssembly() const { return false; }
  virtual void takeAssembly(llvm::StringRef /*Text*/) {}
  /// The compile is over, and what its snapshots point into is about to go.
  virtual void dropSnapshots() = 0;
};

} // namespace amdgpulint
