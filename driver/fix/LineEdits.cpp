#include "driver/fix/LineEdits.h"

namespace amdgpulint {

std::vector<LineEdit> lineEditsFor(const Repair &Cure, const Snapshot &Code, llvm::StringRef Path,
                                   Outcome &Result) {
  const Function &F = Code.function();
  std::vector<LineEdit> Edits;
  for (const CodeEdit &Edit : Cure.Code) {
    Region At = Code.Text->locate(F, Edit.At, Result).Code;
    if (At.File != Path || !Code.Text->hasOwnLine(F, Edit.At))
      return {};
    std::string New = At.LineText.substr(0, At.LineText.find_first_not_of(" \t")) +
                      (F.WrittenAs == Form::Mir ? Edit.New.Mir : Edit.New.Assembly);
    switch (Edit.Does) {
    case CodeEdit::Kind::InsertBefore:
      Edits.push_back({At.Line, 0, {New}});
      break;
    case CodeEdit::Kind::InsertAfter:
      Edits.push_back({At.Line + 1, 0, {New}});
      break;
    case CodeEdit::Kind::Replace:
      Edits.push_back({At.Line, 1, {New}});
      break;
    case CodeEdit::Kind::MoveAfter:
      Edits.push_back(
          {Code.Text->locate(F, Edit.Destination, Result).Code.Line + 1, 0, {At.LineText}});
      [[fallthrough]];
    case CodeEdit::Kind::Remove:
      Edits.push_back({At.Line, 1, {}});
      break;
    }
  }
  llvm::stable_sort(Edits, [](const LineEdit &A, const LineEdit &B) {
    return std::pair(A.Line, A.ReplacedLines) < std::pair(B.Line, B.ReplacedLines);
  });
  return Edits;
}

} // namespace amdgpulint
