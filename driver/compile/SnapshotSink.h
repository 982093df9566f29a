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
  /// One function's snapshots come in order.
  virtual void take(Position At, const Snapshot &Code) = 0;
  /// Some functions cannot be shown at \p At, though their later snapshots will come.
  virtual void miss(Position At, const std::string &Reason) = 0;
  /// The compile is over, and what its snapshots point into is about to go.
  virtual void dropSnapshots() = 0;
};

} // namespace amdgpulint
