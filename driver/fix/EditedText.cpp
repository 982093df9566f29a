#include "driver/fix/EditedText.h"

#include "driver/input/Source.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

using EditOfFix = std::pair<const LineEdit *, const Fix *>;

/// Sorted by line.
std::vector<EditOfFix> compatibleEdits(llvm::ArrayRef<const Fix *> Fixes) {
  std::vector<EditOfFix> Edits;
  llvm::DenseSet<unsigned> Taken;
  for (const Fix *Cure : Fixes) {
    std::vector<unsigned> Touched;
    for (const LineEdit &Edit : Cure->Edits)
      llvm::append_range(Touched,
                         llvm::seq(Edit.Line, Edit.Line + std::max(Edit.ReplacedLines, 1U)));
    if (llvm::any_of(Touched, [&](unsigned Line) { return Taken.contains(Line); }))
      continue;
    Taken.insert_range(Touched);
    for (const LineEdit &Edit : Cure->Edits)
      Edits.emplace_back(&Edit, Cure);
  }
  llvm::stable_sort(Edits, [](auto &A, auto &B) { return A.first->Line < B.first->Line; });
  return Edits;
}

struct DiffLine {
  char Mark;
  StringRef Text, End;
};

std::string hunksOf(llvm::ArrayRef<DiffLine> All) {
  constexpr size_t Context = 3;
  auto IsChange = [](const DiffLine &L) { return L.Mark != ' '; };
  std::string Out;
  unsigned OldLine = 1, NewLine = 1;
  while (llvm::any_of(All, IsChange)) {
    size_t Skipped = std::max(All.take_until(IsChange).size(), Context) - Context, Length = 0;
    All = All.drop_front(Skipped);
    for (size_t At = 0; At < All.size() && At <= Length + 2 * Context; ++At)
      Length = IsChange(All[At]) ? At + 1 : Length;
    llvm::ArrayRef<DiffLine> Hunk = All.take_front(Length + Context);
    All = All.drop_front(Hunk.size());
    auto Without = [&](char Mark) {
      return llvm::count_if(Hunk, [&](auto &L) { return L.Mark != Mark; });
    };
    Out += llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", OldLine + Skipped, Without('+'),
                         NewLine + Skipped, Without('-'));
    OldLine += Skipped + Without('+');
    NewLine += Skipped + Without('-');
    for (const DiffLine &L : Hunk)
      Out += (llvm::Twine(L.Mark) + L.Text +
              (L.End.empty() ? "\n\\ No newline at end of file\n" : L.End))
                 .str();
  }
  return Out;
}

} // namespace

std::vector<EditedText::Line> EditedText::linesOf(StringRef Bytes) {
  std::vector<Line> Lines;
  while (!Bytes.empty()) {
    StringRef Text = Bytes.take_front(Bytes.find_first_of("\r\n"));
    StringRef Rest = Bytes.drop_front(Text.size());
    StringRef End = Rest.take_front(Rest.starts_with("\r\n") ? 2 : 1);
    Lines.push_back({Text.str(), End, {static_cast<unsigned>(Lines.size() + 1)}});
    Bytes = Rest.drop_front(End.size());
  }
  return Lines;
}

EditedText::EditedText(StringRef Bytes) : Original(Bytes), Lines(linesOf(Bytes)) {}

void EditedText::apply(llvm::ArrayRef<const Fix *> Fixes) {
  if (Lines.empty())
    return;
  StringRef LastEnd = Lines.back().End, UsualEnd = Lines[0].End.empty() ? "\n" : Lines[0].End;
  std::vector<Line> Next;
  size_t Done = 0;
  auto KeepUpTo = [&](size_t Count) {
    for (; Done < std::min(Count, Lines.size()); ++Done)
      Next.push_back(std::move(Lines[Done]));
  };
  for (auto [Edit, Cure] : compatibleEdits(Fixes)) {
    KeepUpTo(Edit->Line - 1);
    bool Moves = llvm::any_of(Cure->Edits, std::mem_fn(&LineEdit::MovedFrom));
    for (const std::string &Text : Edit->NewLines) {
      Origin From = originOf(Edit->ReplacedLines ? Edit->Line : Edit->MovedFrom);
      From.IsNew |= !Edit->MovedFrom;
      From.IsInMove |= Moves && !Edit->ReplacedLines;
      Next.push_back({Text, UsualEnd, From});
    }
    Done += Edit->ReplacedLines;
  }
  KeepUpTo(Lines.size());
  Lines = std::move(Next);
  // The byte-order mark stays on the first line, and a missing line end on the last.
  for (Line &L : Lines) {
    bool IsMarked = L.Text.starts_with(Utf8ByteOrderMark);
    bool WantsMark = &L == &Lines.front() && Original.starts_with(Utf8ByteOrderMark);
    L.End = &L == &Lines.back() && LastEnd.empty() ? "" : L.End.empty() ? UsualEnd : L.End;
    if (IsMarked != WantsMark && (WantsMark || L.From.Line == 1))
      L.Text = (WantsMark ? Utf8ByteOrderMark.str() : "") +
               L.Text.substr(IsMarked ? Utf8ByteOrderMark.size() : 0);
  }
}

std::string EditedText::bytes() const {
  std::string Bytes;
  for (const Line &L : Lines)
    (Bytes += L.Text) += L.End;
  return Bytes;
}

std::string EditedText::diff(StringRef Path) const {
  std::vector<Line> Old = linesOf(Original);
  std::vector<DiffLine> All;
  size_t Shown = 0;
  auto RemoveUpTo = [&](size_t Count) {
    for (; Shown < Count; ++Shown)
      All.push_back({'-', Old[Shown].Text, Old[Shown].End});
  };
  for (auto At = Lines.begin(); At != Lines.end();) {
    auto Kept = std::find_if(At, Lines.end(), [&](const Line &L) {
      return L.From.Line && !L.From.IsInMove && L.Text == Old[L.From.Line - 1].Text &&
             L.End == Old[L.From.Line - 1].End;
    });
    RemoveUpTo(Kept == Lines.end() ? Old.size() : Kept->From.Line - 1);
    for (; At != Kept; ++At)
      All.push_back({'+', At->Text, At->End});
    if (At != Lines.end()) {
      All.push_back({' ', At->Text, At->End});
      Shown = At++->From.Line;
    }
  }
  RemoveUpTo(Old.size());
  std::string Hunks = hunksOf(All);
  // The tab ends a name that has spaces in it.
  return Hunks.empty() ? "" : ("--- " + Path + "\t\n+++ " + Path + "\t\n" + Hunks).str();
}

} // namespace amdgpulint
