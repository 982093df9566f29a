#include "driver/check/Edits.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// With the space ahead of it.
StringRef commentOn(StringRef Line) {
  size_t Start = std::min({Line.find(';'), Line.find("//"), Line.size()});
  return Start == Line.size() ? "" : Line.substr(Line.take_front(Start).rtrim().size());
}

} // namespace

std::vector<LineEdit> lineEditsFor(const Repair &Cure, const Snapshot &Code, llvm::StringRef Path,
                                   Outcome &Result) {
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
    if (At.File != Path || !Code.Text->hasOwnLine(F, Edit.At))
      return {};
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
      if (!Code.Text->hasOwnLine(F, Edit.Destination))
        return {};
      Edits.push_back(
          {Code.Text->locate(F, Edit.Destination, Result).Code.Line + 1, 0, {At.LineText}});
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

} // namespace amdgpulint
