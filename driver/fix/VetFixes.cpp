/// \file
/// Refuses the fixes that would harm assembly, and keeps the others.
#include "driver/fix/Harm.h"

#include "driver/check/Lint.h"
#include "driver/input/mc/AssemblyText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The lines whose code depends on symbols, which another build may set otherwise. Nothing that
/// is assembled here shows what an edit in or across them would do there.
class Conditionals {
public:
  explicit Conditionals(StringRef Text) {
    std::string Code = withoutComments(Text);
    std::vector<unsigned> Open[2];
    llvm::StringSet<> Macros;
    unsigned Number = 0;
    for (StringRef Line : llvm::split(Code, '\n')) {
      ++Number;
      bool IsCpp = (Line = Line.ltrim()).consume_front("#");
      while (llvm::getToken(Line).first.contains(':'))
        Line = Line.split(':').second;
      auto [Name, Rest] = llvm::getToken(Line, " \t(,");
      std::string Word = (IsCpp ? "." : "") + Name.lower();
      if (Word == ".macro") {
        Macros.insert(llvm::getToken(Rest, " \t,").first);
      } else if (Word == ".include" || Macros.contains(Name)) {
        Expansions.insert(Number);
      } else if (Word.starts_with(".if")) {
        Open[IsCpp].push_back(Number);
      } else if (Word == ".endif" && !Open[IsCpp].empty()) {
        // It takes the place of those within it.
        Blocks.erase(Blocks.lower_bound(Open[IsCpp].back()), Blocks.end());
        Blocks[Number] = Open[IsCpp].back();
        Open[IsCpp].pop_back();
      }
    }
  }

  /// Empty if \p Cure keeps clear of them all.
  std::string refusalFor(const Fix &Cure) const {
    unsigned First = Cure.Edits.front().Line;
    unsigned End = Cure.Edits.back().Line + Cure.Edits.back().ReplacedLines;
    if (auto Next = Blocks.lower_bound(First); Next != Blocks.end() && Next->second < End)
      return llvm::formatv("it is {0} the conditional that starts on line {1}",
                           Next->second < First && End <= Next->first ? "inside" : "across",
                           Next->second);
    if (auto Next = Expansions.lower_bound(First); Next != Expansions.end() && *Next < End)
      return llvm::formatv("it is across line {0}, which expands a macro or another file", *Next);
    return "";
  }

private:
  /// From the last line of each to its first.
  std::map<unsigned, unsigned> Blocks;
  /// A macro or an included file may hold a conditional.
  std::set<unsigned> Expansions;
};

void refuse(Fix &Cure, const std::string &Reason) {
  Cure.Edits.clear();
  Cure.Refusal = Reason;
}

/// Refuses the fixes whose edits lie where one of \p Found points. Returns whether there was one.
bool refuseSuspects(llvm::ArrayRef<Fix *> Fixes, llvm::ArrayRef<Harm> Found, bool OnlyIfResizing) {
  std::multimap<unsigned, std::pair<Fix *, bool>> ByLine;
  for (Fix *Cure : Fixes)
    for (const LineEdit &Edit : Cure->Edits)
      if (!OnlyIfResizing || Edit.ReplacedLines != Edit.NewLines.size())
        ByLine.insert({Edit.Line, {Cure, !Edit.ReplacedLines}});
  bool Any = false;
  for (const Harm &Each : Found)
    for (auto Next = ByLine.lower_bound(Each.First);
         Next != ByLine.end() && Next->first <= Each.Last;) {
      auto [Cure, Inserts] = Next->second;
      if (Inserts && Next->first == Each.First) {
        ++Next;
        continue;
      }
      if (Cure->Refusal.empty())
        refuse(*Cure, Each.Reason);
      Any = true;
      Next = ByLine.erase(Next);
    }
  return Any;
}

} // namespace

Outcome lintAndVetFixes(const Job &Task, const Source &Input) {
  Outcome Result = lint(Task, Input);
  std::vector<Fix *> Fixes;
  for (LocatedFinding &Found : Result.Findings)
    if (Found.Cure && !Found.Cure->Edits.empty())
      Fixes.push_back(&*Found.Cure);
  if (Input.kind() != InputKind::Assembly || Fixes.empty())
    return Result;

  Conditionals Regions(Input.text());
  for (Fix *Cure : Fixes)
    if (std::string Reason = Regions.refusalFor(*Cure); !Reason.empty())
      refuse(*Cure, Reason);
  // All are tried at once, so that a few rounds serve any number of them.
  for (;;) {
    llvm::erase_if(Fixes, [](Fix *Cure) { return Cure->Edits.empty(); });
    EditedText Edited(Input.text());
    Edited.apply(Fixes);
    std::vector<Harm> Found = Fixes.empty() ? std::vector<Harm>() : findHarm(Task, Input, Edited);
    if (Found.empty())
      return Result;
    // The narrowest harm first, so that each fix is refused for what it does itself.
    llvm::stable_sort(Found, [](auto &A, auto &B) { return A.Last - A.First < B.Last - B.First; });
    auto Placed = llvm::ArrayRef(Found).take_while([](const Harm &H) { return H.First != 0; });
    if (!refuseSuspects(Fixes, Placed, true) && !refuseSuspects(Fixes, Found, true) &&
        !refuseSuspects(Fixes, Found, false))
      refuseSuspects(Fixes, Harm{Found.front().Reason}, false);
  }
}

} // namespace amdgpulint
