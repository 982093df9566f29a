#include "driver/gate/Reference.h"

#include "driver/compile/LlcArguments.h"

#include <deque>

namespace amdgpulint {
namespace {

/// Otherwise the reference would see the very same code, and waive every fault in it.
bool goesThroughLlc(const Input &In) {
  if (In.Checks.empty() || !In.Checks.front().Task.ComparedWith.empty())
    return false;
  const Check &First = In.Checks.front();
  std::optional<Source> Code = llvm::expectedToOptional(In.open());
  if (First.RunLine || !Code || Code->kind() != InputKind::Mir)
    return Code && Code->isCompilable();
  auto Arguments = llvm::expectedToOptional(LlcArguments::parse(First.Task.LlcArguments));
  return Arguments && Arguments->startsLate();
}

class Comparison {
public:
  Comparison(llvm::ArrayRef<Input> Reference, Report &New) : Old(Reference), New(New) {}

  void run() {
    // Two compilers may pick other opcodes for one fault, or name its pass differently.
    pairFindings(
        [](const LocatedFinding &D, const Cause &Behind) { return D.Signature + Behind.Pass; });
    pairFindings([](const LocatedFinding &D, const Cause &) { return D.Signature; });
    pairFindings([](const LocatedFinding &, const Cause &Behind) { return Behind.Pass; });
    for (const ReportedFinding &F : Old.Findings)
      if (!Paired.contains(&F) && twinOf(F, Old, New).judges(F.Behind->name(), F.what().Function))
        New.Cured.push_back(F);
    acceptSharedGaps();
    noteUncheckedByReference();
  }

private:
  /// The check of \p To that stands where that of \p Item does in \p From.
  static const Check &twinOf(const auto &Item, const Report &From, const Report &To) {
    return To.Inputs[Item.In - From.Inputs.begin()].Checks[Item.From - Item.In->Checks.data()];
  }

  void pairFindings(llvm::function_ref<std::string(const LocatedFinding &, const Cause &)> Trait) {
    auto KeyOf = [&](const ReportedFinding &F, const Check &InNew) {
      const LocatedFinding &D = F.what();
      return std::tuple(&InNew, F.Behind->name(), D.Function, D.Severity, Trait(D, *F.Behind));
    };
    std::map<std::tuple<const Check *, std::string, std::string, Level, std::string>,
             std::deque<const ReportedFinding *>>
        Free;
    for (const ReportedFinding &F : Old.Findings)
      if (!Paired.contains(&F))
        Free[KeyOf(F, twinOf(F, Old, New))].push_back(&F);
    // What is waived already is known, so it has the first claim.
    for (bool IsWaived : {true, false})
      for (ReportedFinding &F : New.Findings) {
        if (F.isWaived() != IsWaived || Paired.contains(&F))
          continue;
        auto Alike = Free.find(KeyOf(F, *F.From));
        if (Alike == Free.end() || Alike->second.empty())
          continue;
        Paired.insert({&F, Alike->second.front()});
        Alike->second.pop_front();
        F.WaivedBy = IsWaived ? F.WaivedBy : Waiver::Reference;
      }
  }

  /// A wrong command or an unreadable file fails with both compilers, and must fail the gate. So
  /// only a `RUN:` line may fail whole, and only in a run that checked something.
  void acceptSharedGaps() {
    std::multiset<std::pair<const Check *, std::string>> Shared;
    for (const ReportedUnchecked &U : Old.NotChecked)
      Shared.emplace(&twinOf(U, Old, New), U.shape());
    bool CheckedAny = New.totals().Functions;
    for (ReportedUnchecked &U : New.NotChecked)
      if (CheckedAny && U.From && (U.From->RunLine || U.From->Result.Functions) &&
          Shared.extract({U.From, U.shape()}) && !U.isAccepted())
        U.AcceptedBy = Waiver::Reference;
  }

  void noteUncheckedByReference() {
    std::set<const Check *> Noted;
    for (const ReportedFinding &F : New.activeFindings()) {
      if (Old.Inputs[F.In - New.Inputs.begin()].Checks.empty())
        continue;
      const Unchecked *Gap = twinOf(F, New, Old).gapOver(F.Behind->Rule, F.what().Function);
      if (Gap && Noted.insert(F.From).second)
        New.Notices.push_back(
            {"unchecked-reference", F.In->Path, F.From->RunLine,
             "findings count as new, since the reference was not checked: " + Gap->Reason});
    }
  }

  Report Old;
  Report &New;
  /// Of both reports.
  std::set<const ReportedFinding *> Paired;
};

} // namespace

std::vector<Input> planReference(const Report &Verdict, const std::string &Llc) {
  std::set<const Input *> Open;
  for (const ReportedFinding &F : Verdict.activeFindings())
    Open.insert(F.In);
  for (const ReportedUnchecked &U : Verdict.NotChecked)
    if (U.From && !U.isAccepted())
      Open.insert(U.In);
  std::vector<Input> Reference;
  Reference.reserve(Verdict.Inputs.size());
  for (const Input &In : Verdict.Inputs) {
    Input &Twin = Reference.emplace_back(
        Input{.Path = In.Path, .HeldBytes = In.HeldBytes, .Levels = In.Levels});
    if (!Open.contains(&In) || !goesThroughLlc(In))
      continue;
    for (const Check &Each : In.Checks)
      Twin.Checks.emplace_back(Each.Task, Each.RunLine, Each.Identity).Task.Llc = Llc;
  }
  return Reference;
}

void applyReference(llvm::ArrayRef<Input> Reference, Report &Verdict) {
  Comparison(Reference, Verdict).run();
}

} // namespace amdgpulint
