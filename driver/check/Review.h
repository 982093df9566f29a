/// \file
/// Runs the planned inspections on the snapshots of one compile, as they come.
#pragma once

#include "driver/check/Blame.h"
#include "driver/compile/SnapshotSink.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

class Review final : public SnapshotSink {
public:
  Review(Inspector &Rules, const PassList &Passes);

  llvm::ArrayRef<Inspection> plan() const { return Plan; }
  /// The positions that the plan needs, and the end. Sorted.
  llvm::ArrayRef<Position> stops() const override { return Stops; }
  bool wants(llvm::StringRef FunctionName) const override { return Rules.wants(FunctionName); }

  /// One function's snapshots must come in order. A comparison whose earlier snapshot was left out
  /// is left out too. Each is held only as long as the plan needs it.
  void take(Position At, const Snapshot &Code) override;
  void dropSnapshots() override { Functions.clear(); }

  /// Finds the guilty pass for each finding so far.
  void blame(History &Past);

private:
  struct Seen {
    std::map<Position, Snapshot> Held;
    std::map<const Checker *, std::vector<FindingKey>> Reported;
  };

  void inspect(const Inspection &Step, const Snapshot &Code, Seen &SoFar);

  Inspector &Rules;
  bool IsWholeCompile;
  std::vector<Inspection> Plan;
  std::vector<Position> Stops;
  llvm::StringMap<Seen> Functions;
  std::vector<Case> Cases;
};

class Recompiler;
/// Reviews a compile from its dumps.
llvm::Error reviewDumps(Recompiler &Past, Review &Judge, Inspector &Rules);

} // namespace amdgpulint
