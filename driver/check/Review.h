/// \file
/// Runs the planned inspections on the snapshots of one compile, as they come.
#pragma once

#include "driver/check/Blame.h"
#include "driver/compile/SnapshotSink.h"

#include "llvm/ADT/StringSet.h"

namespace amdgpulint {

class Review final : public SnapshotSink {
public:
  Review(Inspector &Rules, const PassList &Passes);

  llvm::ArrayRef<Inspection> plan() const { return Plan; }
  /// The positions that the plan needs, and the end. Sorted.
  llvm::ArrayRef<Position> stops() const override { return Stops; }
  bool wants(llvm::StringRef FunctionName) const override { return Rules.wants(FunctionName); }
  std::optional<Position> screenOf(Position At) const override;
  bool canSpare(Position At, const Snapshot &Later) const override;

  /// One function's snapshots must come in order. A comparison whose earlier snapshot was left out
  /// is left out too. Each is held only as long as the plan needs it.
  void take(Position At, const Snapshot &Code) override;
  void miss(Position At, const std::string &Reason) override;
  void dropSnapshots() override { Functions.clear(); }

  /// Whether only rules that sample need the snapshot at \p At, so that its lack fails no gate.
  bool isOptional(Position At) const;
  /// For a compile that failed: runs \p Step, unless the function got to the end all the same.
  void compareUnfinished(const Inspection &Step, const Snapshot &Earlier, const Snapshot &Later);

  /// Finds the guilty pass for each finding, if the job wants that, and then leaves each fault to
  /// one rule.
  void conclude(History &Past);

private:
  struct Seen {
    std::map<Position, Snapshot> Held;
    std::map<const Checker *, std::vector<FindingKey>> Reported;
    std::set<const Checker *> Ran;
  };

  void inspect(const Inspection &Step, const Snapshot &Code, Seen &SoFar);
  void finish(const Function &F, const Seen &SoFar);
  void blame(History &Past);

  Inspector &Rules;
  bool IsWholeCompile;
  std::vector<Inspection> Plan;
  std::vector<Position> Stops;
  llvm::StringMap<Seen> Functions;
  std::vector<Case> Cases;
  /// Where its findings start in the outcome.
  size_t FirstFinding;
  llvm::StringSet<> Finished;
  /// Why a function may lack the snapshot that a rule which samples starts from.
  std::string WhyUncompared = "there is no earlier snapshot of its selected code";
};

} // namespace amdgpulint
