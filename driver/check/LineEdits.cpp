#include "driver/check/Edits.h"

#include "checkers/repair/Repairs.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The comment at the end of \p Line, with the space ahead of it.
StringRef commentOn(StringRef Line) {
  size_t Start = std::min({Line.find(';'), Line.find("//"), Line.size()});
  return Start == Line.size() ? "" : Line.substr(Line.take_front(Start).rtrim().size());
}

/// The `s_clause` whose members \p Cure would change, if there is one.
std::optional<InstrId> clauseBrokenBy(const Repair &Cure, const Function &F) {
  using Kind = CodeEdit::Kind;
  std::set<InstrId> Leaving;
  for (const CodeEdit &Edit : Cure.Code)
    if (Edit.Does == Kind::MoveAfter || Edit.Does == Kind::Remove)
      Leaving.insert(Edit.At);
  for (const CodeEdit &Edit : Cure.Code) {
    InstrId Ahead = Edit.Does == Kind::InsertBefore ? Edit.At
                    : Edit.Does == Kind::MoveAfter  ? Edit.Destination + 1
                                                    : Edit.At + 1;
    if (Edit.Does != Kind::Replace && Edit.Does != Kind::Remove)
      if (std::optional<InstrId> Clause = clauseHolding(F, Ahead))
        return Clause;
  }
  // A clause may move, but only as a whole.
  for (InstrId Id : Leaving)
    for (InstrId Member : {Id, Id + 1})
      if (std::optional<InstrId> Clause = clauseHolding(F, Member);
          Clause && !(Leaving.contains(*Clause) && Leaving.contains(Member)))
        return Clause;
  return std::nullopt;
}

std::vector<LineEdit> lineEditsFor(const Repair &Cure, const Snapshot &Code, Outcome &Result) {
  const Function &F = Code.function();
  std::vector<LineEdit> Edits;
  // A bundle's header would no longer say what is in it, and an empty bundle is invalid.
  std::set<unsigned> Brackets;
  auto Unbundle = [&](InstrId I) {
    for (unsigned Line : Code.Text->bundleLines(F, I))
      if (Brackets.insert(Line).second)
        Edits.push_back({Line, 1, {}});
  };
  for (const CodeEdit &Edit : Cure.Code) {
    Region At = Code.Text->locate(F, Edit.At, Result).Code;
    std::string Indent = At.LineText.substr(0, At.LineText.find_first_not_of(" \t"));
    StringRef Comment = commentOn(At.LineText);
    std::string New = Indent + (F.WrittenAs == Form::Mir ? Edit.New.Mir : Edit.New.Assembly);
    switch (Edit.Does) {
    case CodeEdit::Kind::InsertBefore:
      Edits.push_back({At.Line, 0, {New}});
      break;
    case CodeEdit::Kind::InsertAfter:
      Edits.push_back({At.Line + 1, 0, {New}});
      break;
    case CodeEdit::Kind::Replace:
      Edits.push_back({At.Line, 1, {New + Comment.str()}});
      break;
    case CodeEdit::Kind::MoveAfter:
      Edits.push_back({Code.Text->locate(F, Edit.Destination, Result).Code.Line + 1,
                       0,
                       {At.LineText},
                       At.Line});
      Edits.push_back({At.Line, 1, {}});
      Unbundle(Edit.At);
      Unbundle(Edit.Destination);
      break;
    case CodeEdit::Kind::Remove:
      Edits.push_back({At.Line, 1, {}});
      if (!Comment.empty())
        Edits.back().NewLines = {Indent + Comment.ltrim().str()};
      Unbundle(Edit.At);
      break;
    }
  }
  llvm::stable_sort(Edits, [](const LineEdit &A, const LineEdit &B) {
    return std::pair(A.Line, A.ReplacedLines) < std::pair(B.Line, B.ReplacedLines);
  });
  return Edits;
}

} // namespace

Fix fixFor(const Repair &Cure, const Snapshot &Code, StringRef Path, Outcome &Result) {
  const Function &F = Code.function();
  auto Locate = [&](InstrId I) { return Code.Text->locate(F, I, Result).Code; };
  auto LineOf = [&](InstrId I) { return "line " + std::to_string(Locate(I).Line); };
  if (Cure.Code.empty() || Locate(Cure.Code.front().At).File != Path)
    return {Cure.Description};
  for (const CodeEdit &Edit : Cure.Code)
    for (InstrId I : {Edit.At, Edit.Does == CodeEdit::Kind::MoveAfter ? Edit.Destination : Edit.At})
      if (StringRef Why = Code.Text->whyNotEditable(F, I); !Why.empty())
        return {.Description = Cure.Description, .Refusal = LineOf(I) + " " + Why.str()};
  if (std::optional<InstrId> Clause = clauseBrokenBy(Cure, F))
    return {.Description = Cure.Description,
            .Refusal = "it would break up the s_clause on " + LineOf(*Clause)};
  return {Cure.Description, lineEditsFor(Cure, Code, Result)};
}

} // namespace amdgpulint
