#include "driver/check/Review.h"

#include "driver/compile/Recompiler.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

class StopChooser {
public:
  StopChooser(Recompiler &Past, Review &Judge, Inspector &Rules)
      : Past(Past), Passes(Past.passes()), Judge(Judge), Rules(Rules) {}

  llvm::Error run() {
    // The end is needed in any case, and tells what the functions are. After it, the cheapest
    // first.
    if (llvm::Error Failure = Past.snapshots(Passes.end()).moveInto(Taken[Passes.end()]))
      return Failure;
    for (Position At : Judge.stops().drop_back())
      visit(At);
    // Ruling a finding out is a verdict too.
    if (Passes.isWhole() && !Taken[Passes.end()].empty())
      for (const Inspection &Step : Judge.plan())
        if (Step.At != Passes.end() || Step.Since)
          Rules.outcome().RulesApplied.insert(Step.Rule->name().str());
    for (const std::string &Name : llvm::make_first_range(Taken[Passes.end()]))
      for (auto &[At, Snapshots] : Taken)
        if (auto *Found = Snapshots.find(Name); Found != Snapshots.end())
          Judge.take(At, Found->second);
    return llvm::Error::success();
  }

private:
  void visit(Position At) {
    // The last IR comes with any dump, and what it shows may save a run for a later stop.
    bool IsFree = At == Passes.positionOf(Stage::LoweredIr);
    std::vector<StringRef> Needed;
    std::set<StringRef> Askers;
    for (const std::string &Name : llvm::make_first_range(Taken[Passes.end()]))
      for (const Inspection &Step : Judge.plan()) {
        bool IsHere = Step.At == At || Step.Since == At;
        if (!(IsHere || (IsFree && Step.Wanted.At == Stage::Selected)) || !mayFind(Step, Name))
          continue;
        Needed.emplace_back(Name);
        if (IsHere)
          Askers.insert(Step.Rule->name());
      }
    if (Needed.empty())
      return;
    if (llvm::Error Failure = Past.snapshots(At, Needed).moveInto(Taken[At])) {
      std::string Reason = llvm::toString(std::move(Failure));
      for (StringRef Rule : Askers)
        Rules.notChecked({.Reason = Reason, .Rule = Rule.str()});
    }
  }

  bool mayFind(const Inspection &Step, const std::string &Name) {
    if (Step.Since && Taken.contains(*Step.Since) && !Taken[*Step.Since].contains(Name))
      return false;
    // What a rule promises is about the stages of a whole compile.
    if (!Passes.isWhole())
      return true;
    for (int Index : llvm::seq_inclusive(0, static_cast<int>(Stage::Final))) {
      auto Known = static_cast<Stage>(Index);
      auto Snapshots = Taken.find(Passes.positionOf(Known).value_or(Passes.end() + 1));
      if (Snapshots == Taken.end())
        continue;
      auto *Found = Snapshots->second.find(Name);
      if (Found != Snapshots->second.end() && !Found->second.function().FirstUnknown &&
          !Step.Rule->mayFind(Step.Wanted, Known, *Found->second.Analyses))
        return false;
    }
    return true;
  }

  Recompiler &Past;
  const PassList &Passes;
  Review &Judge;
  Inspector &Rules;
  std::map<Position, Functions> Taken;
};

} // namespace

llvm::Error reviewDumps(Recompiler &Past, Review &Judge, Inspector &Rules) {
  return StopChooser(Past, Judge, Rules).run();
}

} // namespace amdgpulint
