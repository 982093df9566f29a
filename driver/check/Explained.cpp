#include "driver/check/Explained.h"

#include "checkers/core/Checker.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The pass that was seen to make the fault, or nothing. The rewriter only writes down what the
/// allocator decided, so they count as one. Code that was wrong when it was selected may go
/// differently after any pass, so that is as good as no pass.
std::optional<std::string> observedPass(const LocatedFinding &Found) {
  if (!Found.Guilty || !Found.Guilty->Observed || Found.Guilty->Pass.ends_with("-isel"))
    return std::nullopt;
  StringRef Pass = Found.Guilty->Pass;
  return Pass == "greedy" || Pass.starts_with("regalloc") ? "virtregrewriter" : Pass.str();
}

} // namespace

const Checker &ruleOf(const Job &Task, const LocatedFinding &Found) {
  return **llvm::find_if(Task.Rules, [&](auto *Rule) { return Rule->name() == Found.Rule; });
}

void dropExplained(const Job &Task, std::vector<LocatedFinding> &Findings, size_t First) {
  std::map<std::string, std::set<std::optional<std::string>>> PassesByFunction;
  for (const LocatedFinding &Found : llvm::drop_begin(Findings, First))
    if (Found.Severity == Level::Error && ruleOf(Task, Found).isAboutValues() &&
        !ruleOf(Task, Found).samples())
      PassesByFunction[Found.Function].insert(observedPass(Found));
  auto IsExplained = [&](const LocatedFinding &Found) {
    auto Others = PassesByFunction.find(Found.Function);
    if (Others == PassesByFunction.end() || !ruleOf(Task, Found).samples())
      return false;
    std::optional<std::string> Pass = observedPass(Found);
    return !Pass || Others->second.contains(Pass) || Others->second.contains(std::nullopt);
  };
  Findings.erase(std::remove_if(Findings.begin() + First, Findings.end(), IsExplained),
                 Findings.end());
}

} // namespace amdgpulint
