#include "driver/input/ir/IrSyntax.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool isKeywordCharacter(char C) { return llvm::isLower(C) || llvm::isDigit(C) || C == '_'; }

} // namespace

bool blankForeignWord(std::string &Text, size_t Offset, bool LacksArgument) {
  StringRef All = Text;
  if (LacksArgument)
    Offset = All.take_front(Offset).rtrim().find_last_of(" \t\n") + 1;
  std::string Keyword = All.substr(Offset).take_while(isKeywordCharacter).str();
  if (Keyword.empty() || !llvm::isLower(Keyword.front()))
    return false;
  bool IsChanged = false;
  for (size_t At = All.find(Keyword, 1); At != StringRef::npos; At = All.find(Keyword, At + 1)) {
    StringRef Rest = All.substr(At);
    if (!llvm::isSpace(All[At - 1]))
      continue;
    StringRef Word = takeIrWord(Rest);
    // Without an instruction's name, what is left of it could pass for something else.
    if (StringRef Left = All.take_front(At).rtrim(" \t");
        Left.ends_with("=") || (Left.ends_with("\n") && !LacksArgument))
      continue;
    if (Word == Keyword || (!LacksArgument && Word.starts_with(Keyword + "("))) {
      std::fill_n(Text.begin() + At, Word.size(), ' ');
      IsChanged = true;
    }
  }
  return IsChanged;
}

} // namespace amdgpulint
