/// \file
/// Pairs the instructions of two assembled texts through the lines that they came from.
#include "driver/fix/Harm.h"

#include "driver/compile/TargetChoice.h"
#include "driver/fix/HiddenCounts.h"
#include "driver/input/mc/Assembler.h"
#include "driver/input/mc/AssemblyText.h"
#include "driver/input/mc/JumpTargets.h"
#include "driver/support/LineTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace amdgpulint {
namespace {

/// The most instructions between a constant and the address that it is a part of.
constexpr unsigned LongestAddressSum = 4;

constexpr const char *CountsBytes =
    "line {0} counts the bytes across the edit, and would point elsewhere";

/// One section of one text, without the padding that alignment adds.
struct Code {
  Code(const CodeSection &Section, Assembled &Text, Decoder &Reader) : Section(Section) {
    llvm::ArrayRef<Statement> Left = Text.Sections[Section.Index].Statements;
    std::vector<Slot> All = Reader.decode(Section.Bytes, 0);
    auto Found = findRelativeAddresses(All, Section);
    for (auto [Index, S] : llvm::enumerate(All)) {
      while (Left.size() > 1 && Left[1].Offset <= S.Offset)
        Left = Left.drop_front();
      if (Left.empty() || (S.What->IsPadding && Left.front().Offset != S.Offset))
        continue;
      if (Found.contains(Index))
        Reaches[Slots.size()] = Found.at(Index);
      Slots.push_back(S);
      Written.push_back(Left.front());
    }
  }

  unsigned firstFrom(uint32_t Offset) const {
    return llvm::partition_point(Slots, [&](auto &S) { return S.Offset < Offset; }) - Slots.begin();
  }
  unsigned firstFromLine(unsigned Line) const {
    return llvm::partition_point(Written, [&](auto &S) { return S.Line < Line; }) - Written.begin();
  }
  const Span &spanOf(unsigned Index) const {
    return *llvm::partition_point(Section.Spans,
                                  [&](const Span &S) { return S.End <= Slots[Index].Offset; });
  }
  bool isInsideInstruction(uint32_t Offset) const {
    return firstFrom(Offset) && Offset < Slots[firstFrom(Offset) - 1].end();
  }
  /// Past the last instruction, a line after all others.
  unsigned lineOf(unsigned Index) const {
    return Index < Slots.size() ? Written[Index].Line : Harm().Last;
  }
  llvm::ArrayRef<uint8_t> bytesOf(unsigned Index) const {
    return Section.Bytes.drop_front(Slots[Index].Offset).take_front(Slots[Index].What->Size);
  }

  const CodeSection &Section;
  std::vector<Slot> Slots;
  std::vector<Statement> Written;
  /// By index into `Slots`.
  llvm::DenseMap<unsigned, Destination> Reaches;
};

class SectionComparison {
public:
  SectionComparison(const Code &Old, const Code &New, const LineTable &OldLines,
                    const EditedText &Edited, std::vector<Harm> &Found)
      : Old(Old), New(New), OldLines(OldLines), Edited(Edited), Found(Found),
        Partner(Old.Slots.size()) {}

  void run(const HiddenCounts &Hidden) {
    if (!pairUp())
      return;
    std::optional<unsigned> GetPc;
    for (auto [Index, S] : llvm::enumerate(Old.Slots)) {
      if (S.What->Goes == Flow::Next && S.model().Op->Stem.starts_with("S_GETPC"))
        GetPc = Index;
      if (!Partner[Index] || originOf(*Partner[Index]).IsNew)
        continue;
      compareBytes(Index);
      if (Old.Reaches.contains(Index))
        compareDestinations(Index, S.What->Goes == Flow::Next ? GetPc.value_or(Index) : Index);
      else if (GetPc && !OldLines[Old.lineOf(Index)].contains("@abs") &&
               Old.Section.relocationIn(S.Offset, S.end()))
        compareDistance(*GetPc, Index);
    }
    compareSymbols();
    for (const LabelOffset &Each : Hidden.Offsets)
      if (Each.Label.mayBeIn(Old.Section.Name))
        compareLabelOffset(Each);
    for (const ConditionalCount &Each : Hidden.Conditional)
      if (Each.mayBeIn(Old.Section.Name) && !Old.Slots.empty())
        compareAroundSkippedLine(Each);
  }

private:
  EditedText::Origin originOf(unsigned NewIndex) const {
    return Edited.originOf(New.lineOf(NewIndex));
  }

  /// Returns false if a line that the edits left alone gives more instructions, or fewer.
  bool pairUp() {
    std::map<unsigned, std::array<llvm::SmallVector<unsigned, 1>, 2>> OnLine;
    for (unsigned Index = 0; Index < Old.Slots.size(); ++Index)
      OnLine[Old.lineOf(Index)][0].push_back(Index);
    for (unsigned Index = 0; Index < New.Slots.size(); ++Index)
      OnLine[originOf(Index).Line][1].push_back(Index);
    std::vector<bool> IsKept(OldLines.size() + 1);
    for (unsigned Line = 1; Line <= Edited.size(); ++Line)
      IsKept[Edited.originOf(Line).Line] = !Edited.originOf(Line).IsNew;
    for (const auto &[Line, Both] : OnLine) {
      if (IsKept[Line] && Both[0].size() != Both[1].size()) {
        Found.push_back({formatv("line {0} would assemble to something else", Line)});
        return false;
      }
      for (auto [From, To] : llvm::zip(Both[0], Both[1]))
        Partner[From] = To;
    }
    return true;
  }

  bool staysInPlace(unsigned Index) const {
    return Partner[Index] && !originOf(*Partner[Index]).IsInMove;
  }

  void compareBytes(unsigned Index) {
    unsigned Other = *Partner[Index], Line = Old.lineOf(Index);
    if (Old.bytesOf(Index) == New.bytesOf(Other))
      return;
    if (!staysInPlace(Index))
      return Found.push_back(
          {formatv("line {0} would assemble to something else in its new place", Line), Line,
           Line});
    // A distance to a label may change, and is judged by where it leads.
    const Slot &Before = Old.Slots[Index], &After = New.Slots[Other];
    bool IsDistance = llvm::any_of(llvm::seq(Index, Index + LongestAddressSum), [&](unsigned At) {
      return Old.Reaches.contains(At) && (At == Index || !Old.Slots[At].What->Displacement);
    });
    if (!IsDistance || Before.What->Goes == Flow::Undecodable ||
        Before.model().Op != After.model().Op ||
        !llvm::equal(Before.model().Operands, After.model().Operands,
                     [](auto &A, auto &B) { return A.Reg == B.Reg; }))
      Found.push_back({formatv("line {0} would assemble to something else", Line)});
  }

  /// Whether offset \p To of the new code is the place that \p From was in the old.
  bool isSamePlace(uint32_t From, uint32_t To) const {
    if (From > Old.Section.Bytes.size())
      return From - Old.Section.Bytes.size() == To - New.Section.Bytes.size();
    unsigned First = Old.firstFrom(From);
    if (Old.isInsideInstruction(From))
      return Partner[First - 1] &&
             From - Old.Slots[First - 1].Offset == To - New.Slots[*Partner[First - 1]].Offset;
    unsigned Anchor = First;
    while (Anchor < Old.Slots.size() && !staysInPlace(Anchor))
      ++Anchor;
    unsigned Landing = New.firstFrom(To);
    unsigned End = Anchor < Old.Slots.size() ? *Partner[Anchor] : New.Slots.size();
    if (Landing > End || To > New.Section.Bytes.size() || New.isInsideInstruction(To))
      return false;
    // On the way to the first instruction that stays, there may be added waits and the like, but
    // nothing that has moved here from elsewhere.
    return llvm::all_of(llvm::seq(Landing, End), [&](unsigned Index) {
      EditedText::Origin Was = originOf(Index);
      return (!Was.Line && !Was.IsInMove) ||
             llvm::is_contained(llvm::ArrayRef(Partner).slice(First, Anchor - First), Index);
    });
  }

  /// \p Start is the instruction that the distance counts from.
  void compareDestinations(unsigned Index, unsigned Start) {
    const Slot &S = Old.Slots[Index];
    Destination Before = Old.Reaches.at(Index), After = New.Reaches.lookup(*Partner[Index]);
    unsigned Line = Old.lineOf(Index);
    // A direct branch that is lost goes to another section, through the linker.
    if (Before.IsLost && !Old.Section.relocationIn(S.Offset, S.end()) && !hasSameLayout())
      return Found.push_back({formatv("line {0} uses an address that is computed from the program "
                                      "counter, and that the edit might shift",
                                      Line),
                              Old.lineOf(0), Old.Written.back().Line + 1});
    // The address in a register has been judged where it was worked out.
    if (S.What->Goes == Flow::Jump && !S.What->Displacement)
      return;
    for (auto [Number, From] : llvm::enumerate(Before.Offsets)) {
      if (Number < After.Offsets.size() && isSamePlace(From, After.Offsets[Number]))
        continue;
      unsigned Target = Old.lineOf(Old.firstFrom(From));
      return Found.push_back({formatv(CountsBytes, Line), std::min(Old.lineOf(Start), Target),
                              std::max(Line, Target)});
    }
  }

  /// `symbol@rel32@hi+12` holds its own distance from the `s_getpc`.
  void compareDistance(unsigned GetPc, unsigned Index) {
    if (!Partner[GetPc] ||
        Old.Slots[Index].Offset - Old.Slots[GetPc].Offset !=
            New.Slots[*Partner[Index]].Offset - New.Slots[*Partner[GetPc]].Offset)
      Found.push_back({formatv("line {0} counts the bytes from the s_getpc on line {1}",
                               Old.lineOf(Index), Old.lineOf(GetPc)),
                       Old.lineOf(GetPc), Old.lineOf(Index)});
  }

  void compareSymbols() {
    llvm::StringMap<uint32_t> Now;
    for (auto [Offset, Name] : New.Section.Labels)
      Now[Name] = Offset;
    for (auto [Offset, Name] : Old.Section.Labels)
      if (unsigned Line = Old.lineOf(Old.firstFrom(Offset));
          Now.contains(Name) && !isSamePlace(Offset, Now[Name]))
        Found.push_back(
            {formatv("the symbol {0} would no longer stand for line {1}", Name, Line), 0, Line});
  }

  void compareLabelOffset(const LabelOffset &Sum) {
    unsigned Base = Old.firstFromLine(Sum.Label.Line);
    if (!Sum.Bytes || Sum.Label.Section.empty() || Base == Old.Slots.size()) {
      if (!hasSameLayout() && !std::exchange(HasUnknownOffset, true))
        Found.push_back({formatv("line {0} computes an address from a label, and the edit might "
                                 "shift what it points at",
                                 Sum.Line),
                         Old.lineOf(0) - 1, Old.lineOf(Old.Slots.size() - 1) + 1});
      return;
    }
    uint32_t From = Old.Slots[Base].Offset;
    // The label stands ahead of whatever was added for the instruction after it.
    unsigned NewBase = Partner[Base].value_or(0);
    while (NewBase && !originOf(NewBase - 1).Line && !originOf(NewBase - 1).IsInMove)
      --NewBase;
    if (staysInPlace(Base) &&
        isSamePlace(From + *Sum.Bytes, New.Slots[NewBase].Offset + *Sum.Bytes))
      return;
    unsigned Target = Old.lineOf(Old.firstFrom(From + *Sum.Bytes));
    Found.push_back({formatv(CountsBytes, Sum.Line), std::min(Sum.Label.Line, Target),
                     std::max(Sum.Label.Line, Target)});
  }

  /// Where a skipped line would lead is not known, so all of its function must stay as it is.
  void compareAroundSkippedLine(const ConditionalCount &Count) {
    unsigned Next = Old.firstFromLine(Count.Line);
    if (Old.lineOf(Next) == Count.Line && !Count.IsInMacro)
      return;
    // Between two functions, it may belong to either.
    unsigned First = Old.firstFrom(Old.spanOf(Next ? Next - 1 : 0).Begin);
    unsigned End = Old.firstFrom(Old.spanOf(std::min<size_t>(Next, Old.Slots.size() - 1)).End);
    if (!ComparedStretches.insert({First, End}).second)
      return;
    auto KeepsItsPlace = [&](unsigned Index) {
      if (!staysInPlace(Index) ||
          Old.Slots[Index].What->Size != New.bytesOf(*Partner[Index]).size())
        return false;
      return Index ? Partner[Index - 1] == *Partner[Index] - 1 : Partner[Index] == 0U;
    };
    if (!llvm::all_of(llvm::seq(First, End), KeepsItsPlace))
      Found.push_back({formatv("line {0} depends on a conditional, and may count the bytes across "
                               "the edit in another build",
                               Count.Line),
                       Old.lineOf(First) - 1, std::max(Count.Line, Old.lineOf(End - 1))});
  }

  bool hasSameLayout() {
    if (!SameLayout)
      SameLayout =
          Old.Slots.size() == New.Slots.size() &&
          llvm::all_of(llvm::seq(Old.Slots.size()), [&](size_t Index) {
            return Partner[Index] == Index && Old.Slots[Index].Offset == New.Slots[Index].Offset;
          });
    return *SameLayout;
  }

  const Code &Old, &New;
  const LineTable &OldLines;
  const EditedText &Edited;
  std::vector<Harm> &Found;
  /// For each instruction of `Old`, its index in `New`.
  std::vector<std::optional<unsigned>> Partner;
  std::optional<bool> SameLayout;
  bool HasUnknownOffset = false;
  std::set<std::pair<unsigned, unsigned>> ComparedStretches;
};

class Comparison {
public:
  Comparison(const Source &Original, const EditedText &Edited)
      : Original(Original), Edited(Edited), OldLines(Original.text()) {}

  llvm::Error run(const Job &Task) {
    llvm::Expected<Source> Result = Source::fromText(Original.path(), Edited.bytes());
    if (!Result)
      return Result.takeError();
    LlcArguments Arguments = llvm::cantFail(argumentsOf(Task));
    Target Asked = Target::named(Arguments.value("mcpu"), Arguments.features());
    auto PartsOf = [&](const Source &Code) {
      return partsOfAssembly(Code.text(), Original.path(), Asked, Task.Assembler);
    };
    for (auto [Old, New] : llvm::zip(PartsOf(Original), PartsOf(*Result)))
      if (llvm::Error Failure = comparePart(Old, New, Task.Assembler))
        return Failure;
    findMisreadLines(LineTable(Result->text()));
    return llvm::Error::success();
  }

  std::vector<Harm> Found;

private:
  llvm::Error comparePart(const AssemblyPart &OldPart, const AssemblyPart &NewPart,
                          const AssemblerOptions &Options) {
    Assembled OldText, NewText;
    CodeObject Old, New;
    for (auto [Part, Text, Object] :
         {std::tie(OldPart, OldText, Old), std::tie(NewPart, NewText, New)}) {
      if (llvm::Error Failure =
              assemble(Part.Text, Original.path(), Part.Chip, Options).moveInto(Text))
        return Failure;
      if (llvm::Error Failure = readCodeObject({Text.Elf.data(), Text.Elf.size()}).moveInto(Object))
        return Failure;
    }
    if (NewText.Errors.size() > OldText.Errors.size())
      return llvm::createStringError(llvm::Twine(NewText.Errors.back()));
    if (Old.Sections.size() != New.Sections.size())
      return llvm::createStringError("it has other sections");
    Decoder OldReader(OldPart.Chip), NewReader(NewPart.Chip);
    for (auto [OldSection, NewSection] : llvm::zip(Old.Sections, New.Sections)) {
      Code Before(OldSection, OldText, OldReader), After(NewSection, NewText, NewReader);
      SectionComparison(Before, After, OldLines, Edited, Found).run(Hidden);
      for (const Statement &S : After.Written)
        if (!S.IsExpanded && Edited.originOf(S.Line).IsNew)
          PlainNewLines.insert(S.Line);
    }
    return llvm::Error::success();
  }

  /// A new line may call a macro that has an instruction's name, or lie within a comment.
  void findMisreadLines(const LineTable &NewLines) {
    for (unsigned Line = 1, Last = 0; Line <= Edited.size(); ++Line) {
      EditedText::Origin From = Edited.originOf(Line);
      llvm::StringRef Text = NewLines[Line].trim();
      if (From.IsNew && Text.find_first_of(";/") != 0 && !PlainNewLines.contains(Line))
        Found.push_back(
            {formatv("at line {0}, `{1}` would not assemble to that instruction", Last + 1, Text),
             Last, Last + 1});
      if (From.Line && !From.IsInMove)
        Last = From.Line;
    }
  }

  const Source &Original;
  const EditedText &Edited;
  LineTable OldLines;
  HiddenCounts Hidden = findHiddenCounts(Original.text());
  std::set<unsigned> PlainNewLines;
};

} // namespace

std::vector<Harm> findHarm(const Job &Task, const Source &Original, const EditedText &Edited) {
  Comparison Texts(Original, Edited);
  if (llvm::Error Failure = Texts.run(Task))
    return {{"the result would not assemble: " + llvm::toString(std::move(Failure))}};
  return std::move(Texts.Found);
}

} // namespace amdgpulint
