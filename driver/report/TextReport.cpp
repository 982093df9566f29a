#include "driver/report/Report.h"
#include "driver/support/LineTable.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The parameters of ANSI's "select graphic rendition".
constexpr StringRef Bold = "1", Red = "1;31", Green = "1;32", Yellow = "1;33", Blue = "1;34";

StringRef colorOf(Level Severity) { return Severity == Level::Error ? Red : Yellow; }

std::string fileName(StringRef Path) { return Path == "-" ? "<stdin>" : printable(Path); }

std::string position(const Region &R) {
  std::string Text = fileName(R.File);
  if (R.Line)
    Text += ":" + llvm::utostr(R.Line);
  if (R.Line && R.Column)
    Text += ":" + llvm::utostr(columnIn(ColumnUnit::Character, R.LineText, R.Column));
  return Text;
}

/// For a line that is only context. MIR's lists of registers can fill a screen.
std::string clipped(StringRef Line) {
  constexpr size_t Longest = 160;
  return Line.size() <= Longest ? Line.str()
                                : Line.take_front(Longest).rsplit(' ').first.str() + " ...";
}

/// Whether the fix is to code that was compiled from the input, and `--emit` has not been tried.
bool needsEmit(const ReportedFinding &F) {
  const LocatedFinding &D = *F.What;
  return D.Severity == Level::Error && D.Cure->Edits.empty() && !D.Cure->Applied &&
         D.Cure->Refusal.empty() && !D.At.Address &&
         F.From->Result.Listings.contains(D.At.Code.File);
}

/// A region to underline.
struct Mark {
  const Region *Where;
  StringRef Text;
  bool IsFault;
  llvm::ArrayRef<Region> Expansion;
};

/// The marks of one finding by file. The user's own file comes first.
std::vector<std::vector<Mark>> marksOf(const LocatedFinding &D) {
  std::vector<std::vector<Mark>> ByFile;
  auto Add = [&](Mark M) {
    auto Group = llvm::find_if(ByFile, [&](auto &G) { return G[0].Where->File == M.Where->File; });
    (Group == ByFile.end() ? ByFile.emplace_back() : *Group).push_back(M);
  };
  if (D.Primary.File != D.At.Code.File)
    Add({&D.Primary, "", true});
  Add({&D.At.Code, D.At.Text, true, D.At.Expansion});
  for (const Step &Note : D.Notes)
    Add({&Note.Code, Note.Text, false, Note.Expansion});
  return ByFile;
}

class TextWriter {
public:
  explicit TextWriter(bool Color) : Color(Color) {}

  std::string write(const Report &Verdict) {
    for (const ReportedFinding &F : Verdict.activeFindings())
      finding(F);
    for (const Notice &N : Verdict.Notices)
      Out << paint(Yellow, "notice[" + N.Kind + "]") << ": " << position({N.File, N.Line}) << ": "
          << printable(N.Message) << '\n';
    for (const auto &[In, Reason] : Verdict.gaps())
      Out << paint(Red, "not checked") << ": " << fileName(In->Path) << ": "
          << StringRef(printableLines(Reason, "  ")).drop_front(2);
    for (auto [Index, Line] : llvm::enumerate(Verdict.coverageLines()))
      Out << (Index ? "  " : "") << printable(Line) << '\n';
    Totals Sum = Verdict.totals();
    if (Sum.Functions && !Sum.RulesNotApplied.empty())
      Out << "Rules that did not apply to this input: " << llvm::join(Sum.RulesNotApplied, ", ")
          << '\n';
    Out << paint(Verdict.exitStatus() ? Red : Green, textSummary(Verdict)) << '\n';
    return std::move(Text);
  }

private:
  std::string paint(StringRef Style, const llvm::Twine &What) const {
    return (Color ? "\033[" + Style + "m" + What + "\033[0m" : What).str();
  }
  /// The margin left of a line, with \p Number in it if that is not 0.
  std::string gutter(StringRef Sign, unsigned Number = 0) const {
    std::string Digits = Number ? llvm::utostr(Number) : "";
    return paint(Blue, std::string(Width - Digits.size(), ' ') + Digits + Sign);
  }

  void finding(const ReportedFinding &F) {
    const LocatedFinding &D = *F.What;
    Out << paint(colorOf(F.Severity), nameOf(F.Severity) + "[" + D.Rule + "]")
        << paint(Bold, ": " + printable(D.Message)) << '\n';
    std::vector<std::vector<Mark>> ByFile = marksOf(D);
    Width = 2;
    for (const std::vector<Mark> &Marks : ByFile)
      for (const Mark &M : Marks)
        Width = std::max(Width, llvm::utostr(M.Where->Line + ContextLines).size());
    for (std::vector<Mark> &Marks : ByFile) {
      bool First = &Marks == &ByFile.front();
      Out << gutter(First ? "--> " : "::: ") << position(*Marks.front().Where)
          << (First ? " (" + printable(F.whereabouts()) + ")" : "") << '\n';
      excerpt(Marks, linesOf(F, Marks.front().Where->File), F.Severity);
    }
    if (D.Primary.File != F.In->Path)
      remark("input", position(D.InInput));
    if (F.From->RunLine)
      remark("under", F.runLine());
    if (!D.Why.empty())
      remark("why", D.Why);
    if (!D.Kind.empty())
      remark("kind", fullName(D.Rule, D.Kind));
    if (D.Ground)
      remark("evidence", describe(*D.Ground));
    witness(D.Path);
    remark("origin", describe(D.Origin));
    if (D.Guilty)
      blame(*D.Guilty);
    if (D.Cure)
      remark("fix", describe(*D.Cure) + (needsEmit(F) ? " (try --emit)" : ""));
    Out << '\n';
  }

  /// The lines of a listing or of the input; none for any other file.
  const LineTable &linesOf(const ReportedFinding &F, const std::string &File) {
    if (std::exchange(CachedFor, F.From) != F.From)
      Lines.clear();
    auto [Entry, IsNew] = Lines.try_emplace(File);
    if (IsNew && F.From->Result.Listings.contains(File))
      Entry->second = LineTable(F.From->Result.Listings.at(File));
    else if (IsNew && File == F.In->Path)
      Entry->second = LineTable(textOf(*F.In));
    return Entry->second;
  }

  StringRef textOf(const Input &In) {
    Opened = llvm::expectedToOptional(In.open());
    return Opened && Opened->isText() ? Opened->text() : "";
  }

  void excerpt(std::vector<Mark> &Marks, const LineTable &Around, Level Severity) {
    llvm::stable_sort(Marks, [](Mark A, Mark B) { return A.Where->Line < B.Where->Line; });
    unsigned Shown = 0;
    for (const Mark &M : Marks) {
      const Region &R = *M.Where;
      if (R.LineText.empty()) {
        if (!M.Text.empty())
          remark("note", position(R) + ": " + M.Text);
        continue;
      }
      if (R.Line != Shown)
        linesUpTo(R, Shown, Around);
      Shown = R.Line;
      underline(M, M.IsFault ? colorOf(Severity) : Blue);
      for (const Region &Line : M.Expansion)
        Out << gutter(" |") << "     from " << position(Line) << ": "
            << printable(clipped(Line.LineText)) << '\n';
    }
    if (Shown)
      Out << gutter(" |") << '\n';
  }

  /// Prints the line of \p R, after a few lines of context that come later than line \p Shown.
  void linesUpTo(const Region &R, unsigned Shown, const LineTable &Around) {
    // `--fix` may have changed the file since it was checked.
    bool AtHand = Around[R.Line] == R.LineText;
    unsigned From = R.Line - (AtHand ? std::min(ContextLines, R.Line - Shown - 1) : 0);
    if (!Shown)
      Out << gutter(" |") << '\n';
    else if (From > Shown + 1)
      Out << paint(Blue, "...") << '\n';
    for (unsigned Line = From; Line <= R.Line; ++Line) {
      std::string Code = Line == R.Line ? R.LineText : clipped(Around[Line]);
      Out << gutter(" |", Line) << (Code.empty() ? "" : " ") << printable(Code) << '\n';
    }
  }

  void underline(const Mark &M, StringRef Style) {
    StringRef Line = M.Where->LineText;
    size_t Begin = M.Where->Column ? M.Where->Column - 1 : Line.size() - Line.ltrim().size();
    size_t End = M.Where->EndColumn ? M.Where->EndColumn - 1
                 : M.Where->Column  ? Begin + 1
                                    : Line.rtrim().size();
    std::string Dashes(std::max(1U, displayWidth(Line.slice(Begin, End))), M.IsFault ? '^' : '-');
    Out << gutter(" |") << std::string(1 + displayWidth(Line.take_front(Begin)), ' ')
        << paint(Style, Dashes + (M.Text.empty() ? "" : " ") + printable(M.Text)) << '\n';
  }

  void remark(StringRef Heading, const llvm::Twine &What) {
    std::string Body = printable(What.str());
    Out << gutter(" = ") << paint(Bold, Heading + ":") << (Body.empty() ? "" : " ") << Body << '\n';
  }
  void block(StringRef Lines, size_t Indent) {
    Out << printableLines(Lines, std::string(Width + Indent, ' '));
  }

  void witness(llvm::ArrayRef<Step> Path) {
    if (!Path.empty())
      remark("path", "");
    bool IsInOneFile =
        llvm::all_of(Path, [&](auto &S) { return S.Code.File == Path[0].Code.File; });
    for (auto [Index, S] : llvm::enumerate(Path))
      block(llvm::formatv("{0}. {1}: {2}", Index + 1,
                          S.Address ? hexAddress(*S.Address)
                                    : (IsInOneFile ? "line " : S.Code.File + ":") +
                                          llvm::utostr(S.Code.Line),
                          S.Text + " (" + StringRef(S.instructionText()).trim().str() + ")")
                .str(),
            5);
  }

  void blame(const Blame &B) {
    remark("blame", describe(B));
    for (auto [Heading, Code] : {std::pair("before:", &B.Before), std::pair("after:", &B.After)})
      if (!Code->empty()) {
        block(Heading, 5);
        block(*Code, 7);
      }
    if (!B.Reproduce.empty())
      remark("reproduce", shellCommand(B.Reproduce));
  }

  static constexpr unsigned ContextLines = 2;

  bool Color;
  std::string Text;
  llvm::raw_string_ostream Out{Text};
  /// Of the current finding's line numbers.
  size_t Width = 2;
  const Check *CachedFor = nullptr;
  std::optional<Source> Opened;
  std::map<std::string, LineTable> Lines;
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
    Parts.emplace_back(Sum.Fixed       ? "no findings left"
                       : Sum.Baselined ? "no new findings"
                                       : "no findings");
  Add(Sum.Fixed, "error", " fixed");
  Add(Sum.Baselined, "finding", " in the baseline");
  Add(Sum.Suppressed, "finding", " suppressed");
  Add(Sum.SkippedRunLines, "RUN line", " skipped");
  Add(Sum.SkippedFiles, "file", " skipped");
  Add(Sum.Accepted, "check", " not made, as the baseline accepts");
  Add(Sum.Incomplete, "input", " not wholly checked");
  return llvm::formatv("Checked {0} ({1}{2}, {3}) with {4}: {5}", counted(Sum.Files, "file"),
                       Sum.RunLines ? counted(Sum.RunLines, "RUN line") + ", " : "",
                       counted(Sum.Functions, "function"), counted(Sum.Instructions, "instruction"),
                       counted(Sum.RulesApplied.size(), "rule"), llvm::join(Parts, ", "));
}

std::string textReport(const Report &Verdict, bool Color) {
  return TextWriter(Color).write(Verdict);
}

} // namespace amdgpulint
