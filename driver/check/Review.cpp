#include "driver/check/Review.h"

#include "driver/check/Explained.h"

namespace amdgpulint {
namespace {

/// Small functions are blamed together, as a compile has a cost that grows with the whole module.
/// Large ones are not, as each would be compiled for every position that another needs.
constexpr size_t MostCasesInBatch = 64, MostInstructionsInBatch = 4000;

/// Tests show values to `S_NOP`s, which runs tell apart only by their order. Older schedulers need
/// not keep that.
bool restsOnOrderOfNops(const Job &Task, const LocatedFinding &Found) {
  return ruleOf(Task, Found).samples() && llvm::StringRef(Found.Signature).contains("S_NOP") &&
         Found.Guilty && llvm::StringRef(Found.Guilty->Pass).contains("sched");
}

} // namespace

Review::Review(Inspector &Rules, const PassList &Passes)
    : Rules(Rules), IsWholeCompile(Passes.isWhole()), Plan(planInspections(Passes, Rules)),
      FirstFinding(Rules.outcome().Findings.size()) {
  std::set<Position> Needed{Passes.end()};
  for (const Inspection &Step : Plan)
    Needed.insert({Step.At, Step.Since.value_or(Step.At)});
  Stops.assign(Needed.begin(), Needed.end());
}

std::optional<Position> Review::screenOf(Position At) const {
  auto Steps = llvm::make_filter_range(
      Plan, [&](const Inspection &Step) { return Step.At == At || Step.Since == At; });
  if (!llvm::hasSingleElement(Steps) || Rules.job().Strict || Rules.job().Effort > 1)
    return std::nullopt;
  return Steps.begin()->Screen;
}

bool Review::canSpare(Position At, const Snapshot &Later) const {
  return !Later.function().FirstUnknown && llvm::all_of(Plan, [&](const Inspection &Step) {
    return Step.At != At || Step.Rule->clears(*Later.Analyses);
  });
}

void Review::take(Position At, const Snapshot &Code) {
  const std::string &Name = Code.function().Name;
  Seen &SoFar = Functions[Name];
  SoFar.Held.emplace(At, Code);
  for (const Inspection &Step : Plan)
    if (Step.At == At && (!Step.Since || SoFar.Held.contains(*Step.Since)))
      inspect(Step, Code, SoFar);
  std::erase_if(SoFar.Held, [&](const auto &Entry) {
    return llvm::none_of(Plan,
                         [&](auto &Step) { return Step.At > At && Step.Since == Entry.first; });
  });
  if (At == Stops.back()) {
    finish(Code.function(), SoFar);
    Functions.erase(Name);
  }
}

void Review::finish(const Function &F, const Seen &SoFar) {
  Rules.count(F);
  Finished.insert(F.Name);
  // In a whole compile, a rule that met no code of its kind has still judged the function.
  for (const Inspection &Step : Plan)
    if (IsWholeCompile && (Step.At != Stops.back() || Step.Since))
      Rules.outcome().RulesApplied.insert(Step.Rule->name().str());
  for (const Checker *Rule : Rules.job().Rules)
    if (Rule->samples() && !SoFar.Ran.contains(Rule) && Rule->appliesTo(F))
      Rules.notCompared(*Rule, F.Name, WhyUncompared);
}

void Review::miss(Position At, const std::string &Reason) {
  for (const Inspection &Step : Plan)
    if (Step.Rule->samples() && Step.Since == At)
      WhyUncompared = Reason;
    else if (Step.At == At || Step.Since == At)
      Rules.notChecked({.Reason = Reason, .Rule = Step.Rule->name().str()});
}

bool Review::isOptional(Position At) const {
  return At != Stops.back() && llvm::all_of(Plan, [&](const Inspection &Step) {
           return Step.Rule->samples() || (Step.At != At && Step.Since != At);
         });
}

void Review::compareUnfinished(const Inspection &Step, const Snapshot &Earlier,
                               const Snapshot &Later) {
  Seen SoFar{.Held = {{*Step.Since, Earlier}}};
  if (!Finished.contains(Later.function().Name))
    inspect(Step, Later, SoFar);
}

void Review::inspect(const Inspection &Step, const Snapshot &Code, Seen &SoFar) {
  SoFar.Ran.insert(Step.Rule);
  std::vector<LocatedFinding> Found =
      Rules.run(*Step.Rule, Code, Step.Since ? &SoFar.Held.at(*Step.Since) : nullptr,
                Step.At != Stops.back());
  if (Found.empty())
    return;
  Case Opened{Step, Code.function().Name, Code.function().Instructions.size(), keysOf(Found)};

  // A fault that an earlier snapshot had is not reported again. Comparisons cannot repeat one.
  std::vector<FindingKey> None;
  std::vector<FindingKey> &Reported = Step.Since ? None : SoFar.Reported[Step.Rule];
  std::vector<LocatedFinding> &Findings = Rules.outcome().Findings;
  for (auto [Index, Repeats] : llvm::enumerate(pairFindings(Opened.Keys, Reported))) {
    if (Repeats)
      continue;
    Reported.push_back(Opened.Keys[Index]);
    if (Found[Index].Origin == FaultOrigin::Compiler)
      Opened.New.push_back({Index, Findings.size()});
    Findings.push_back(std::move(Found[Index]));
  }
  if (!Opened.New.empty())
    Cases.push_back(std::move(Opened));
}

void Review::conclude(History &Past) {
  if (Rules.job().WantsBlame)
    blame(Past);
  std::vector<LocatedFinding> &Findings = Rules.outcome().Findings;
  auto Doubtful = std::stable_partition(
      Findings.begin() + FirstFinding, Findings.end(),
      [&](const LocatedFinding &Found) { return !restsOnOrderOfNops(Rules.job(), Found); });
  for (const LocatedFinding &Found : llvm::make_range(Doubtful, Findings.end())) {
    Rules.notCompared(ruleOf(Rules.job(), Found), Found.Function,
                      "a scheduler may have reordered the S_NOPs that keep its values alive");
    --Rules.outcome().Compared.Functions;
  }
  Findings.erase(Doubtful, Findings.end());
  dropExplained(Rules.job(), Findings, FirstFinding);
}

void Review::blame(History &Past) {
  auto Order = [](const Case &C) {
    return std::pair(llvm::StringRef(C.FunctionName), C.Step.Rule->samples());
  };
  llvm::stable_sort(Cases, [&](auto &A, auto &B) { return Order(A) < Order(B); });
  llvm::StringMap<Onsets> Known;
  for (llvm::ArrayRef<Case> Left = Cases; !Left.empty();) {
    std::vector<llvm::StringRef> Names{Left.front().FunctionName};
    size_t Instructions = Left.front().Instructions;
    for (const Case &Next : Left.take_front(MostCasesInBatch).drop_front()) {
      bool IsAnother = Next.FunctionName != Names.back();
      Instructions += IsAnother ? Next.Instructions : 0;
      if (IsAnother && Instructions > MostInstructionsInBatch)
        break;
      Names.emplace_back(Next.FunctionName);
    }
    Past.startBatch(Names);
    for (const Case &Each : Left.take_front(Names.size()))
      assignBlame(Each, Past, Rules, Known[Each.FunctionName]);
    Left = Left.drop_front(Names.size());
  }
}

} // namespace amdgpulint
