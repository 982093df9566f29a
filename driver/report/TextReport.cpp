#include "driver/report/Causes.h"
#include "driver/report/FindingText.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Without `--all`, a kind with more notices is shown by a few examples.
constexpr size_t MostNotices = 20, ExampleNotices = 3;

/// With more causes, a report is for skimming: examples go without context, and one serves the
/// causes that differ only in the chips' family.
constexpr size_t MostCausesInFull = 20;

class TextWriter {
public:
  TextWriter(const Report &Verdict, TextStyle Style, llvm::raw_ostream &Out)
      : Verdict(Verdict), Style(Style), Out(Out), Causes(groupByCause(Verdict.Findings)) {}

  void write() {
    findings();
    cured();
    notices();
    for (const auto &[In, Reason] : describeGaps(Verdict, Style.ListsAll))
      Out << Style.paint(TextStyle::Red, "not checked") << ": " << position({In->Path}) << ": "
          << StringRef(printableLines(Reason, "  ")).drop_front(2);
    for (auto [Index, Line] : llvm::enumerate(Verdict.coverageLines()))
      Out << (Index ? "  " : "") << printable(Line) << '\n';
    Totals Sum = Verdict.totals();
    if (Sum.Functions && !Sum.RulesNotApplied.empty())
      paragraph("Rules that did not apply to this input: " + llvm::join(Sum.RulesNotApplied, ", "));
    if (Sum.Errors + Sum.Warnings + Sum.Fixed > 1)
      table();
    Out << Style.paint(Verdict.exitStatus() ? TextStyle::Red : TextStyle::Green,
                       textSummary(Verdict))
        << '\n';
  }

private:
  void paragraph(StringRef Text) {
    unsigned Columns = Style.IsVerbose ? -1U : TextStyle::Columns - 2;
    Out << llvm::join(wrapped(printable(Text), Columns), "\n  ") << '\n';
  }

  static std::string countOf(const FindingGroup &Same) {
    return counted(Same.Members.size(), "finding") + " in " + namedFiles(Same.files(), 70);
  }

  /// In the order of the inputs.
  void findings() {
    bool IsTerse = Causes.size() > MostCausesInFull && !Style.ListsAll && !Style.IsVerbose;
    std::map<Cause, FindingGroup> Shown;
    for (const FindingGroup &Same : Causes) {
      Cause Shared = *Same.first().Behind;
      if (IsTerse)
        Shared.Family.clear();
      llvm::append_range(Shown[Shared].Members, Same.Members);
    }
    std::map<const ReportedFinding *, std::string> Examples;
    for (const FindingGroup &Same : llvm::make_second_range(Shown))
      Examples[&Same.example()] = Same.Members.size() > 1 ? "this cause has " + countOf(Same) : "";
    QuotedFiles Files;
    for (const ReportedFinding &F : Verdict.activeFindings())
      if (Style.ListsAll || Examples.contains(&F))
        Out << findingText(F, Style.ListsAll ? "" : Examples[&F], Style, IsTerse, Files) << '\n';
  }

  void cured() {
    for (const FindingGroup &Same : groupByCause(Verdict.Cured)) {
      const Cause &Gone = *Same.first().Behind;
      paragraph("cured: " + Gone.name() + (Gone.Pass.empty() ? "" : " of " + Gone.Pass) +
                (Gone.Family.empty() ? "" : " on " + Gone.Family) + ": " + countOf(Same));
      if (Style.ListsAll)
        for (const ReportedFinding *F : Same.Members)
          Out << "  " << position({F->In->Path, F->what().InInput.Line}) << " ("
              << printable(F->whereabouts()) << ")\n";
    }
  }

  void notices() {
    std::map<StringRef, size_t> Counts, Shown;
    for (const Notice &N : Verdict.Notices)
      ++Counts[N.Kind];
    auto IsCut = [&](StringRef Kind) { return Counts[Kind] > MostNotices && !Style.ListsAll; };
    for (const Notice &N : Verdict.Notices)
      if (!IsCut(N.Kind) || ++Shown[N.Kind] <= ExampleNotices)
        notice(N.Kind, position({N.File, N.Line}) + ": " + printable(N.Message));
    for (auto [Kind, Count] : Counts)
      if (IsCut(Kind))
        notice(Kind, "--all lists " + llvm::utostr(Count - ExampleNotices) + " more");
  }
  void notice(StringRef Kind, StringRef Text) {
    Out << Style.paint(TextStyle::Yellow, "notice[" + Kind + "]") << ": " << Text << '\n';
  }

  void table() {
    using Row = std::array<std::string, 6>;
    constexpr size_t Numbers = 2;
    std::vector<Row> Rows = {{"Findings", "Files", "Level", "Cause", "Pass", "Chips"}};
    auto OrNone = [](const std::string &Name) { return Name.empty() ? "none" : printable(Name); };
    for (const FindingGroup &Same : Causes) {
      const Cause &Shared = *Same.first().Behind;
      Rows.push_back({llvm::utostr(Same.Members.size()), llvm::utostr(Same.files().size()),
                      nameOf(Same.severity()).str(), Shared.name(),
                      OrNone(Shared.Pass) +
                          (Shared.Pass.empty() ? " (" + nameOf(Shared.Origin).str() + ")" : ""),
                      OrNone(Shared.Family)});
    }
    std::array<size_t, std::tuple_size_v<Row>> Widths = {};
    for (const Row &Cells : Rows)
      for (auto [Width, Cell] : llvm::zip(Widths, Cells))
        Width = std::max(Width, Cell.size());
    for (const Row &Cells : Rows) {
      std::string Line;
      for (auto [Column, Cell] : llvm::enumerate(Cells)) {
        std::string Padding(Widths[Column] - Cell.size(), ' ');
        Line += (Column < Numbers ? Padding + Cell : Cell + Padding) + "  ";
      }
      StringRef Trimmed = StringRef(Line).rtrim();
      Out << (&Cells == &Rows.front() ? Style.paint(TextStyle::Bold, Trimmed) : Trimmed.str())
          << '\n';
    }
    if (!Style.ListsAll && llvm::any_of(Causes, [](auto &Same) { return Same.Members.size() > 1; }))
      Out << "One finding of each cause is shown; --all shows them all\n";
  }

  const Report &Verdict;
  TextStyle Style;
  llvm::raw_ostream &Out;
  std::vector<FindingGroup> Causes;
};

} // namespace

std::string textSummary(const Report &Verdict) {
  Totals Sum = Verdict.totals();
  std::vector<std::string> Parts;
  auto Add = [&](uint64_t Count, StringRef Noun, StringRef State) {
    if (Count)
      Parts.push_back(counted(Count, Noun) + State.str());
  };
  Add(Sum.Errors, "error", "");
  Add(Sum.Warnings, "warning", "");
  if (Parts.empty())
    Parts.emplace_back(Sum.Fixed                                               ? "no findings left"
                       : Sum.Waived.size() > Sum.Waived.count(Waiver::Comment) ? "no new findings"
                                                                               : "no findings");
  Add(Sum.Fixed, "error", " fixed");
  Add(Sum.Waived[Waiver::Baseline], "finding", " in the baseline");
  Add(Sum.Waived[Waiver::Project], "finding", " of known bugs");
  Add(Sum.Waived[Waiver::Reference], "finding", " that the reference has too");
  Add(Verdict.Cured.size(), "finding", " cured");
  Add(Sum.Waived[Waiver::Comment], "finding", " suppressed");
  Add(Verdict.FailsOnStale ? Sum.Stale : 0, "stale waiver", "");
  Add(Sum.SkippedRunLines, "RUN line", " skipped");
  Add(Sum.SkippedFiles, "file", " skipped");
  Add(Sum.Accepted[Waiver::Baseline], "check", " not made, as the baseline accepts");
  Add(Sum.Accepted[Waiver::Project], "check", " not made, as the project file accepts");
  Add(Sum.Accepted[Waiver::Reference], "check", " not made, nor with the reference");
  Add(Sum.Incomplete, "input", " not wholly checked");
  return llvm::formatv("Checked {0} ({1}{2}, {3}) with {4}: {5}", counted(Sum.Files, "file"),
                       Sum.RunLines ? counted(Sum.RunLines, "RUN line") + ", " : "",
                       counted(Sum.Functions, "function"), counted(Sum.Instructions, "instruction"),
                       counted(Sum.RulesApplied.size(), "rule"), llvm::join(Parts, ", "));
}

void writeTextReport(const Report &Verdict, TextStyle Style, llvm::raw_ostream &Out) {
  TextWriter(Verdict, Style, Out).write();
}

} // namespace amdgpulint
