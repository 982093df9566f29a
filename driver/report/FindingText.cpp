#include "driver/report/FindingText.h"

#include "driver/report/PlainMir.h"
#include "driver/support/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr unsigned Unlimited = 1 << 30;

/// How much of a finding is shown.
struct Detail {
  /// Lines ahead of a marked one. With none, an excerpt also goes without its frame.
  unsigned Context;
  unsigned Notes, LinesOfRemark;
};
/// The first that fits the screen is taken. The last always does.
constexpr Detail Details[] = {{2, Unlimited, Unlimited},
                              {1, Unlimited, Unlimited},
                              {0, Unlimited, Unlimited},
                              {0, 4, 8},
                              {0, 4, 3},
                              {0, 2, 2},
                              {0, 1, 1},
                              {0, 0, 1}};

/// Whether the fix is to code that was compiled from the input, and `--emit` has not been tried.
bool needsEmit(const ReportedFinding &F) {
  const LocatedFinding &D = F.what();
  return D.Severity == Level::Error && D.Cure->Edits.empty() && !D.Cure->Applied &&
         D.Cure->Refusal.empty() && !D.At.Address &&
         F.From->details().Listings.contains(D.At.Code.File);
}

/// A region to underline.
struct Mark {
  const Region *Where;
  StringRef Text;
  bool IsFault;
  llvm::ArrayRef<Region> Expansion;
};

/// The marks of one finding by file. The user's own file comes first.
std::vector<std::vector<Mark>> marksOf(const LocatedFinding &D, unsigned MostNotes) {
  std::vector<std::vector<Mark>> ByFile;
  auto Add = [&](Mark M) {
    auto Group = llvm::find_if(ByFile, [&](auto &G) { return G[0].Where->File == M.Where->File; });
    (Group == ByFile.end() ? ByFile.emplace_back() : *Group).push_back(M);
  };
  if (D.Primary.File != D.At.Code.File)
    Add({&D.Primary, D.Primary.LineText.empty() ? "" : StringRef(D.At.Text), true});
  // The cause is often on another line of the source, such as an `asm` statement.
  for (const Step &Cause : llvm::ArrayRef(D.Notes).take_front(std::min(MostNotes, 1U)))
    if (Cause.Source && !Cause.Source->LineText.empty() && !D.Primary.LineText.empty() &&
        (Cause.Source->File != D.Primary.File || Cause.Source->Line != D.Primary.Line))
      Add({&*Cause.Source, Cause.Text, false});
  Add({&D.At.Code, D.At.Text, true, D.At.Expansion});
  for (const Step &Note : llvm::ArrayRef(D.Notes).take_front(MostNotes))
    Add({&Note.Code, Note.Text, false, Note.Expansion});
  return ByFile;
}

/// Whether \p Marks only show the user's line again, as it was before the guilty pass.
bool repeatsUsersLine(llvm::ArrayRef<Mark> Marks, const LocatedFinding &D) {
  auto IsAfterPass = [&](const Step &S) {
    return StringRef(S.Code.File).contains(".after-" + D.Guilty->Pass);
  };
  return Marks.size() == 1 && Marks.front().Where == &D.At.Code &&
         D.Primary.File != D.At.Code.File && !D.Primary.LineText.empty() && D.Guilty &&
         !IsAfterPass(D.At) && llvm::any_of(D.Notes, IsAfterPass);
}

/// A printable line of code, in three parts around what is marked.
struct MarkedLine {
  std::string Before, Marked, After;

  MarkedLine(const Region &R, bool Tidies) {
    StringRef Line = R.LineText;
    size_t Begin = R.Column ? R.Column - 1 : Line.size() - Line.ltrim().size();
    size_t End = R.EndColumn ? R.EndColumn - 1 : R.Column ? Begin + 1 : Line.rtrim().size();
    PlainMir Plain(Tidies ? Line : "");
    if (Tidies)
      std::tie(Line, Begin, End) =
          std::tuple(StringRef(Plain.text()), Plain.offsetOf(Begin), Plain.offsetOf(End));
    Before = printable(Line.take_front(Begin));
    Marked = printable(Line.slice(Begin, End));
    After = printable(Line.substr(std::max(Begin, End)));
  }

  /// Leaves out the middle of what comes first, if the mark would be out of sight.
  void bringWithin(unsigned Columns) {
    if (displayWidth(Before) + std::min(displayWidth(Marked), Columns / 3) + 3 > Columns)
      Before = clippedWithin(Before, Columns / 2);
  }
  std::string whole() const { return Before + Marked + After; }
};

class FindingWriter {
public:
  FindingWriter(const ReportedFinding &F, TextStyle Style, Detail Shown, QuotedFiles &Files)
      : F(F), D(F.what()), Style(Style), Shown(Shown), Files(Files),
        Columns(Style.IsVerbose ? Unlimited : TextStyle::Columns) {}

  std::string write(StringRef Count) {
    title();
    excerpts();
    if (D.Primary.File != F.In->Path)
      remark("input", position(D.InInput));
    if (F.From->RunLine)
      remark("under", F.runLine());
    if (!D.Why.empty())
      remark("why", D.Why);
    if (!D.Kind.empty())
      remark("kind", F.Behind->name());
    if (D.Ground)
      remark("evidence", describe(*D.Ground));
    if (Style.IsVerbose)
      witness(D.Path);
    remark("origin", describe(D.Origin));
    if (D.Guilty)
      blame(*D.Guilty);
    if (D.Cure)
      remark("fix", describe(*D.Cure) + (needsEmit(F) ? " (try --emit)" : ""));
    if (!Count.empty())
      remark("count", Count);
    return std::move(Text);
  }

private:
  StringRef faultColor() const {
    return F.Severity == Level::Error ? TextStyle::Red : TextStyle::Yellow;
  }
  /// The margin left of a line, with \p Number in it if that is not 0.
  std::string gutter(StringRef Sign, unsigned Number = 0) const {
    std::string Digits = Number ? llvm::utostr(Number) : "";
    return Style.paint(TextStyle::Blue, std::string(Width - Digits.size(), ' ') + Digits + Sign);
  }
  /// The columns that are right of the gutter.
  unsigned room() const { return Columns - Width - 3; }

  /// \p Body in lines that each have \p Indent columns ahead of them.
  std::vector<std::string> linesOf(StringRef Body, unsigned Indent) const {
    return wrapped(printable(Body), Columns - Indent, Shown.LinesOfRemark);
  }

  void title() {
    std::string Head = (nameOf(F.Severity) + "[" + D.Rule + "]").str();
    Out << Style.paint(faultColor(), Head);
    for (auto [Index, Line] : llvm::enumerate(linesOf(D.Message, Head.size() + 2)))
      Out << Style.paint(TextStyle::Bold, (Index ? std::string(Head.size() + 2, ' ') : ": ") + Line)
          << '\n';
  }

  void excerpts() {
    std::vector<std::vector<Mark>> ByFile = marksOf(D, Shown.Notes);
    if (!Style.IsVerbose)
      llvm::erase_if(ByFile, [&](auto &Marks) { return repeatsUsersLine(Marks, D); });
    for (const std::vector<Mark> &Marks : ByFile)
      for (const Mark &M : Marks)
        Width = std::max<unsigned>(Width, llvm::utostr(M.Where->Line).size());
    for (std::vector<Mark> &Marks : ByFile) {
      bool First = &Marks == &ByFile.front();
      std::string Place = clippedWithin(position(*Marks.front().Where), room() - 1);
      Out << gutter(First ? "--> " : "::: ") << Place;
      if (std::string Around = "(" + printable(F.whereabouts()) + ")"; First)
        Out << (displayWidth(Place + Around) + 2 <= room() ? " "
                                                           : "\n" + std::string(Width + 4, ' '))
            << clippedWithin(Around, room() - 1);
      Out << '\n';
      excerpt(Marks, Files.find(F, Marks.front().Where->File));
    }
    if (D.Notes.size() > Shown.Notes)
      remark("note", "--verbose shows " + counted(D.Notes.size() - Shown.Notes, "more mark"));
  }

  void frame() {
    if (Shown.Context)
      Out << gutter(" |") << '\n';
  }
  void code(unsigned Number, StringRef Printable, unsigned Most) {
    Out << gutter(" |", Number) << (Printable.trim().empty() ? "" : " " + clipped(Printable, Most))
        << '\n';
  }

  void excerpt(std::vector<Mark> &Marks, const QuotedFiles::File &Around) {
    llvm::stable_sort(Marks, [](Mark A, Mark B) { return A.Where->Line < B.Where->Line; });
    bool Tidies = Around.IsMir && !Style.IsVerbose;
    unsigned Last = 0;
    std::string LastText;
    for (const Mark &M : Marks) {
      const Region &R = *M.Where;
      if (R.LineText.empty()) {
        if (!M.Text.empty())
          remark("note", position(R) + ": " + M.Text);
        continue;
      }
      MarkedLine Line(R, Tidies);
      Line.bringWithin(room());
      if (R.Line != Last)
        contextOf(R, Last, Around.Lines, Tidies);
      if (R.Line != Last || Line.whole() != LastText)
        code(R.Line, LastText = Line.whole(), room());
      Last = R.Line;
      underline(Line, M);
      // The last step is the instruction itself.
      bool IsCut = M.Expansion.size() > Shown.LinesOfRemark;
      for (const Region &From : M.Expansion.take_back(Shown.LinesOfRemark))
        code(0,
             (std::exchange(IsCut, false) ? "... from " : "    from ") +
                 clippedWithin(position(From), room() / 2) + ": " + printable(From.LineText),
             room());
    }
    if (Last)
      frame();
  }

  /// Prints the few lines ahead of \p R that come later than line \p Last.
  void contextOf(const Region &R, unsigned Last, const LineTable &Around, bool Tidies) {
    // MIR's lists of registers can fill a screen.
    constexpr unsigned Longest = 160;
    // `--fix` may have changed the file since it was checked.
    bool AtHand = Around[R.Line] == R.LineText;
    unsigned From = R.Line - (AtHand ? std::min(Shown.Context, R.Line - Last - 1) : 0);
    if (!Last)
      frame();
    else if (From > Last + 1)
      Out << Style.paint(TextStyle::Blue, "...") << '\n';
    for (unsigned Line = From; Line < R.Line; ++Line)
      code(Line, printable(Tidies ? PlainMir(Around[Line]).text() : Around[Line]),
           std::min(room(), Longest));
  }

  /// The line gives way to its label, which failing that goes below it.
  void underline(const MarkedLine &Line, const Mark &M) {
    constexpr unsigned Shortest = 3;
    StringRef Color = M.IsFault ? faultColor() : TextStyle::Blue;
    std::string Label = M.Text.empty() ? "" : " " + printable(M.Text);
    unsigned Indent = displayWidth(Line.Before), Left = room() - Indent;
    unsigned Length = std::clamp(displayWidth(Line.Marked), 1U, Left);
    bool IsBeside = std::min(Length, Shortest) + displayWidth(Label) <= Left;
    if (IsBeside)
      Length = std::min(Length, Left - displayWidth(Label));
    Out << gutter(" |") << std::string(1 + Indent, ' ')
        << Style.paint(Color, std::string(Length, M.IsFault ? '^' : '-') + (IsBeside ? Label : ""))
        << '\n';
    if (IsBeside)
      return;
    Indent = std::min(Indent, room() - std::min(room(), displayWidth(Label)));
    for (const std::string &Part : linesOf(M.Text, Width + 3 + Indent))
      Out << gutter(" |") << std::string(1 + Indent, ' ') << Style.paint(Color, Part) << '\n';
  }

  unsigned indentOf(StringRef Heading) const { return Width + Heading.size() + 5; }
  void remarkInLines(StringRef Heading, llvm::ArrayRef<std::string> Lines) {
    Out << gutter(" = ") << Style.paint(TextStyle::Bold, Heading + ":")
        << (Lines.empty() ? "" : " ")
        << llvm::join(Lines, "\n" + std::string(indentOf(Heading), ' ')) << '\n';
  }
  void remark(StringRef Heading, const llvm::Twine &What) {
    remarkInLines(Heading, linesOf(What.str(), indentOf(Heading)));
  }
  void block(StringRef Lines, size_t Indent) {
    Out << printableLines(Lines, std::string(Width + Indent, ' '));
  }

  void witness(llvm::ArrayRef<Step> Path) {
    if (!Path.empty())
      remarkInLines("path", {});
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
      if (Style.IsVerbose && !Code->empty()) {
        block(Heading, 5);
        block(*Code, 7);
      }
    if (!B.Reproduce.empty())
      command("reproduce", B.Reproduce);
  }

  /// It is whole, so that it can be pasted, or it is not there.
  void command(StringRef Heading, llvm::ArrayRef<std::string> Words) {
    unsigned Most = Columns - indentOf(Heading) - 2;
    std::vector<std::string> Lines;
    for (const std::string &Word : Words) {
      std::string Quoted = shellCommand(Word);
      if (!Lines.empty())
        Lines.back() += ' ';
      if (Lines.empty() || displayWidth(Lines.back() + Quoted) > Most) {
        if (!Lines.empty())
          Lines.back() += '\\';
        Lines.emplace_back();
      }
      Lines.back() += Quoted;
      if (displayWidth(Quoted) > Most || Lines.size() > Shown.LinesOfRemark)
        return remark(Heading, "--verbose shows the command");
    }
    remarkInLines(Heading, Lines);
  }

  const ReportedFinding &F;
  const LocatedFinding &D;
  TextStyle Style;
  Detail Shown;
  QuotedFiles &Files;
  unsigned Columns;
  /// Of the line numbers.
  unsigned Width = 2;
  std::string Text;
  llvm::raw_string_ostream Out{Text};
};

} // namespace

std::string position(const Region &R) {
  std::string Text = R.File == "-" ? "<stdin>" : printable(R.File);
  if (R.Line)
    Text += ":" + llvm::utostr(R.Line);
  if (R.Line && R.Column)
    Text += ":" + llvm::utostr(columnIn(ColumnUnit::Character, R.LineText, R.Column));
  return Text;
}

const QuotedFiles::File &QuotedFiles::find(const ReportedFinding &F, const std::string &Name) {
  if (std::exchange(CachedFor, F.From) != F.From)
    Files.clear();
  auto [Entry, IsNew] = Files.try_emplace(Name);
  auto &[Copy, Found] = Entry->second;
  const auto &Listings = F.From->details().Listings;
  if (IsNew && Listings.contains(Name)) {
    Found = {LineTable(Copy = Listings.at(Name)), Name.ends_with(".mir")};
  } else if (IsNew && Name == F.In->Path) {
    Opened = llvm::expectedToOptional(F.In->open());
    if (Opened && Opened->isText())
      Found = {LineTable(Opened->text()),
               Opened->kind() == InputKind::Mir || Opened->kind() == InputKind::PassLog};
  }
  return Found;
}

std::string findingText(const ReportedFinding &F, StringRef Count, TextStyle Style, bool IsTerse,
                        QuotedFiles &Files) {
  std::string Text;
  for (Detail Shown : Details) {
    if (IsTerse && Shown.Context)
      continue;
    Text = FindingWriter(F, Style, Shown, Files).write(Count);
    if (Style.IsVerbose || StringRef(Text).count('\n') <= TextStyle::Lines)
      break;
  }
  return Text;
}

} // namespace amdgpulint
