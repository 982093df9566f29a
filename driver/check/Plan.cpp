#include "driver/check/Plan.h"

namespace amdgpulint {
namespace {

/// Whether the passes show that they begin after \p S.
bool startsPast(const PassList &Passes, Stage S) {
  return Passes.isMir(0) &&
         llvm::any_of(
             llvm::seq(static_cast<int>(S) + 1, static_cast<int>(Stage::Final)),
             [&](int Later) { return Passes.positionOf(static_cast<Stage>(Later)).has_value(); });
}

void planPart(const Checker *Rule, Look Wanted, const PassList &Passes,
              std::vector<Inspection> &Plan) {
  if (isOnIr(Wanted.At) && Passes.isMir(0))
    return;
  Position At =
      Passes.positionOf(Wanted.At).value_or(startsPast(Passes, Wanted.At) ? 0 : Passes.end());
  if (!Wanted.Since) {
    Plan.push_back({Rule, Wanted, At});
    Plan.push_back({Rule, Wanted, Passes.end()});
    return;
  }
  Position Since = Passes.positionOf(*Wanted.Since).value_or(0);
  if (Since < At && Passes.isMir(Since) != isOnIr(*Wanted.Since))
    Plan.push_back({Rule, Wanted, At, Since});
  else if (Rule->judgesAlone())
    Plan.push_back({Rule, Wanted, Passes.end()});
}

bool planWhole(const Checker *Rule, Look Wanted, const PassList &Passes,
               std::vector<Inspection> &Plan) {
  std::optional<Position> At = Passes.positionOf(Wanted.At);
  std::optional<Position> Since = Wanted.Since ? Passes.positionOf(*Wanted.Since) : std::nullopt;
  if (!At || (Wanted.Since && !Since))
    return false;
  Plan.push_back(
      {Rule, Wanted, *At, Since, Wanted.Screen ? Passes.positionOf(*Wanted.Screen) : std::nullopt});
  return true;
}

/// It can compare any machine code with what passes have made of it.
void planSampling(const Checker *Rule, Look Wanted, const PassList &Passes,
                  std::vector<Inspection> &Plan) {
  if (std::optional<Position> Since = Passes.firstSelected(); Since && *Since < Passes.end())
    Plan.push_back({Rule, Wanted, Passes.end(), Since});
}

} // namespace

std::vector<Inspection> planInspections(const PassList &Passes, Inspector &Rules) {
  std::vector<Inspection> Plan;
  for (const Checker *Rule : Rules.job().Rules)
    for (Look Wanted : Rule->looks()) {
      if (Rule->samples())
        planSampling(Rule, Wanted, Passes, Plan);
      else if (!Passes.isWhole())
        planPart(Rule, Wanted, Passes, Plan);
      else if (!planWhole(Rule, Wanted, Passes, Plan))
        Rules.notChecked({.Reason = "llc runs no pass that we know as this rule's stop point",
                          .Rule = Rule->name().str()});
    }
  auto Key = [](const Inspection &I) { return std::tuple(I.At, I.Rule->name(), I.Since); };
  llvm::stable_sort(Plan, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  Plan.erase(llvm::unique(Plan, [&](auto &A, auto &B) { return Key(A) == Key(B); }), Plan.end());
  return Plan;
}

} // namespace amdgpulint
