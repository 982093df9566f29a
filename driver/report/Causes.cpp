#include "driver/report/Causes.h"

#include "driver/report/Fingerprint.h"
#include "driver/support/Printable.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// A summary takes two lines itself.
constexpr size_t MostPlacesListed = 2;

/// In the order of their first members.
template <typename Result> std::vector<Result> groupBy(const auto &Items, const auto &KeyOf) {
  std::vector<Result> Groups;
  std::map<decltype(KeyOf(*Items.begin())), size_t> IndexOf;
  for (const auto &Item : Items) {
    auto [Entry, IsNew] = IndexOf.try_emplace(KeyOf(Item), Groups.size());
    (IsNew ? Groups.emplace_back() : Groups[Entry->second]).Members.push_back(&Item);
  }
  return Groups;
}

auto openGaps(llvm::ArrayRef<ReportedUnchecked> Gaps) {
  return llvm::make_filter_range(Gaps, std::not_fn(&ReportedUnchecked::isAccepted));
}

bool isError(const ReportedFinding *F) { return F->Severity == Level::Error; }

} // namespace

const ReportedFinding &FindingGroup::example() const {
  auto Open = llvm::find_if(Members, [](auto *F) { return isError(F) && !F->isFixed(); });
  return Open == Members.end() ? first() : **Open;
}

Level FindingGroup::severity() const {
  return llvm::any_of(Members, isError) ? Level::Error : Level::Warning;
}

std::vector<FindingGroup> groupByCause(llvm::ArrayRef<ReportedFinding> Findings) {
  auto Groups = groupBy<FindingGroup>(
      llvm::make_filter_range(Findings, std::not_fn(&ReportedFinding::isWaived)),
      [](const ReportedFinding &F) { return F.Behind.get(); });
  llvm::stable_sort(Groups, [](auto &A, auto &B) { return A.Members.size() > B.Members.size(); });
  std::ranges::stable_partition(Groups, [](auto &G) { return G.severity() == Level::Error; });
  return Groups;
}

std::vector<Group<ReportedUnchecked>> groupByCause(llvm::ArrayRef<ReportedUnchecked> Gaps) {
  auto Groups = groupBy<Group<ReportedUnchecked>>(openGaps(Gaps), [](const ReportedUnchecked &U) {
    // What a reason quotes is particular to one input.
    return std::tuple(U.What.Rule, lastingWords(StringRef(U.What.Reason).split('`').first),
                      U.What.Rule.empty() ? "" : familyOf(U.cpu()));
  });
  llvm::stable_sort(Groups, [](auto &A, auto &B) { return A.Members.size() > B.Members.size(); });
  return Groups;
}

std::string namedFiles(llvm::ArrayRef<StringRef> Files, size_t Columns) {
  std::string Names = Files.front().str();
  size_t Named = 1;
  for (; Named < Files.size() && Names.size() + Files[Named].size() < Columns; ++Named)
    Names += ", " + Files[Named].str();
  return counted(Files.size(), "file") + ": " + Names +
         (Named < Files.size() ? " and " + counted(Files.size() - Named, "other") : "");
}

std::vector<std::pair<const Input *, std::string>> describeGaps(const Report &Verdict,
                                                                bool ListsAll) {
  auto PlaceOf = [](const ReportedUnchecked &U) {
    return std::tuple(U.In, U.From, U.What.Function.empty(), U.What.Rule, U.What.Reason);
  };
  // By their first members, which puts them in the order of the report.
  std::map<const ReportedUnchecked *, std::string> Entries;
  for (const Group<ReportedUnchecked> &Same : groupByCause(Verdict.NotChecked)) {
    auto Places =
        groupBy<Group<ReportedUnchecked>>(llvm::make_pointee_range(Same.Members), PlaceOf);
    bool Sums = !ListsAll && Places.size() > MostPlacesListed;
    for (const auto &Place : llvm::ArrayRef(Places).take_front(Sums ? 1 : Places.size()))
      Entries[&Place.first()] = Place.first().describe(Place.Members.size() - 1);
    if (Sums)
      Entries[&Same.first()] += "\nthis cause comes " + counted(Same.Members.size(), "time") +
                                " in " + namedFiles(Same.files(), 60);
  }
  std::vector<std::pair<const Input *, std::string>> Gaps;
  Gaps.reserve(Entries.size());
  for (auto &[First, Text] : Entries)
    Gaps.emplace_back(First->In, std::move(Text));
  return Gaps;
}

} // namespace amdgpulint
