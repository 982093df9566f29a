#include "driver/gate/KnownCauses.h"

#include "checkers/model/Target.h"
#include "driver/input/TargetId.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool isFamily(StringRef Name) {
  unsigned Major = 0;
  return Name.consume_front("gfx") && Name.size() <= 2 && llvm::to_integer(Name, Major, 10);
}

bool coversChip(const KnownCause &Known, StringRef Cpu) {
  return Known.Chips.empty() || llvm::any_of(Known.Chips, [&](StringRef Chip) {
           return numberedCpu(Chip) == numberedCpu(Cpu) || Chip == familyOf(Cpu);
         });
}

bool covers(const KnownCause &Known, const ReportedFinding &F) {
  const Cause &Behind = *F.Behind;
  return (Known.Rule == Behind.Rule || Known.Rule == Behind.name()) &&
         (Known.Pass.empty() ||
          (Known.Pass == "none" ? "" : passInCause(Known.Pass)) == Behind.Pass) &&
         coversChip(Known, F.what().Cpu);
}

bool covers(const KnownCause &Known, const ReportedUnchecked &U) {
  return (Known.Rule.empty() || Known.Rule == U.What.Rule) &&
         StringRef(U.What.Reason).contains(Known.Reason) && coversChip(Known, U.cpu());
}

/// Whether every check of the project would have shown what \p Entry is about.
bool wasLookedFor(const KnownCause &Entry, const KnownCauses &Project, const Report &Verdict) {
  bool IsRun = false;
  for (const Input &In : Verdict.Inputs) {
    if (In.Known.get() != &Project)
      continue;
    if (!In.Problem.empty())
      return false;
    IsRun |= llvm::any_of(
        In.Checks, [&](const Check &C) { return C.looksFor(Entry.Rule) && C.Result.Functions; });
  }
  return IsRun;
}

Notice staleNotice(const KnownCause &Entry, const KnownCauses &Project) {
  std::vector<std::string> Parts = {Entry.Rule, Entry.Pass, llvm::join(Entry.Chips, " "),
                                    Entry.Reason, Entry.Bug};
  llvm::erase(Parts, "");
  return {"stale-known-cause", relativePath(Project.File, "."), 0,
          "nothing matches the entry for " + llvm::join(Parts, ", ")};
}

} // namespace

llvm::Error checkKnownCauses(const KnownCauses &Known) {
  for (const KnownCause &Bug : Known.Bugs)
    if (Bug.Rule.empty() || !StringRef(Bug.Bug).contains("://") || !Bug.Reason.empty())
      return llvm::createStringError(
          "an entry of known-bugs needs a rule and a link to its bug, and has no reason");
  for (const KnownCause &Gap : Known.Gaps)
    if ((Gap.Rule.empty() && Gap.Chips.empty() && Gap.Reason.empty()) || !Gap.Pass.empty() ||
        StringRef(Gap.Rule).contains('/'))
      return llvm::createStringError(
          "an entry of accept-unchecked needs a rule, chips or a reason, and has no pass or kind");
  for (const KnownCause &Entry : llvm::concat<const KnownCause>(Known.Bugs, Known.Gaps))
    for (StringRef Chip : Entry.Chips)
      if (!isFamily(Chip) && !Target::named(Chip).Major)
        return llvm::createStringError("'" + Chip + "' is no chip, and no family such as gfx9");
  return llvm::Error::success();
}

void applyKnownCauses(Report &Verdict, llvm::ArrayRef<std::string> WholeDirectories) {
  std::set<const KnownCause *> Used;
  auto Match = [&](const auto &Item, std::vector<KnownCause> KnownCauses::*List) {
    const KnownCause *First = nullptr;
    if (Item.In->Known)
      for (const KnownCause &Entry : llvm::reverse(*Item.In->Known.*List))
        if (covers(Entry, Item))
          Used.insert(First = &Entry);
    return First;
  };
  for (ReportedFinding &F : Verdict.Findings)
    if (const KnownCause *Entry = Match(F, &KnownCauses::Bugs); Entry && !F.isWaived()) {
      F.WaivedBy = Waiver::Project;
      F.Bug = Entry->Bug;
    }
  for (ReportedUnchecked &U : Verdict.NotChecked)
    if (Match(U, &KnownCauses::Gaps) && !U.isAccepted())
      U.AcceptedBy = Waiver::Project;

  std::set<const KnownCauses *> Judged = {nullptr};
  for (const Input &In : Verdict.Inputs) {
    auto Holds = [&](const std::string &Directory) { return isBelow(In.Known->File, Directory); };
    if (!Judged.insert(In.Known.get()).second)
      continue;
    std::vector<Notice> Stale;
    for (const KnownCause &Entry : llvm::concat<const KnownCause>(In.Known->Bugs, In.Known->Gaps))
      if (!Used.contains(&Entry) && wasLookedFor(Entry, *In.Known, Verdict))
        Stale.push_back(staleNotice(Entry, *In.Known));
    if (llvm::any_of(WholeDirectories, Holds))
      llvm::append_range(Verdict.Notices, Stale);
    else if (Verdict.FailsOnStale)
      for (const Notice &Each : Stale)
        Verdict.Notices.push_back(
            {"unchecked-known-cause", Each.File, 0,
             Each.Message +
                 "; only a run on the whole directory of this file can tell that it is stale"});
  }
}

} // namespace amdgpulint
