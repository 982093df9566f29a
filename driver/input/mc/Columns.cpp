#include "driver/input/mc/AssemblyText.h"

#include "driver/input/mc/VgprBanks.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool isWordPart(char C) { return llvm::isAlnum(C) || C == '_' || C == '.'; }

/// The words after the mnemonic, each with its brackets: `v1`, `s[2:3]`, `v[vgprA+1]`, `offset`.
llvm::SmallVector<StringRef> wordsOf(StringRef Statement) {
  llvm::SmallVector<StringRef> Words;
  StringRef Rest = Statement.drop_while(isWordPart);
  while (!(Rest = Rest.drop_until(isWordPart)).empty()) {
    size_t Size = Rest.take_while(isWordPart).size();
    if (Rest.substr(Size).starts_with("["))
      Size = std::min(Rest.find(']'), Rest.size() - 1) + 1;
    if (!Statement.drop_back(Rest.size()).ends_with("/*"))
      Words.push_back(Rest.take_front(Size));
    Rest = Rest.drop_front(Size);
  }
  return Words;
}

bool isNumberedRegister(StringRef Word) {
  return Word.size() > 1 && StringRef("vsa").contains(Word[0]) &&
         (Word[1] == '[' || llvm::isDigit(Word[1]));
}

bool isNumbered(const Operand &O) {
  return O.Reg.Count && (O.Reg.isPerLane() || O.Reg.First < cell::Vcc);
}

/// Text never has the bank of a VGPR, and may not have its half.
std::string spellingOf(Register R) {
  if (R.File == Bank::Vector)
    R.First = cell::Vgpr + (R.First - cell::Vgpr) % VgprsPerBank;
  R.Part = Half::Both;
  return R.str();
}

/// Text and model have their registers in one order, but the model has more: a destination that
/// is also read is there twice.
std::optional<StringRef> findOperand(StringRef Statement, const Instruction &I, unsigned Index) {
  const Operand &Wanted = I.Operands[Index];
  if (!Wanted.Reg.Count)
    return std::nullopt;
  llvm::SmallVector<StringRef> Words = wordsOf(Statement);
  llvm::ArrayRef<Operand> Earlier = I.Operands.take_front(Index);
  std::string Spelling = spellingOf(Wanted.Reg);
  auto Same = llvm::filter_to_vector(
      Words, [&](StringRef Word) { return Word.split('.').first == Spelling; });
  size_t Repeats =
      llvm::count_if(Earlier, [&](const Operand &O) { return spellingOf(O.Reg) == Spelling; });
  if (!Same.empty())
    return Same[Repeats < Same.size() ? Repeats : 0];
  // Symbolic registers can only be counted.
  auto Numbered = llvm::filter_to_vector(Words, isNumberedRegister);
  if (!isNumbered(Wanted) || llvm::count_if(I.Operands, isNumbered) != std::ssize(Numbered))
    return std::nullopt;
  return Numbered[llvm::count_if(Earlier, isNumbered)];
}

} // namespace

void setColumns(Region &Line, size_t Start, const Instruction &I,
                std::optional<unsigned> OperandIndex) {
  StringRef Shown = StringRef(Line.LineText).substr(Start);
  // A comment that stands for a meta instruction starts with the comment sign.
  size_t End = std::min(Shown.find(';', 1), Shown.find("//"));
  // LLVM notes the true name of a VGPR in the middle of a statement: `v2 /*v258*/`.
  for (size_t At = Shown.find("/*"); At < End; At = Shown.find("/*", At + 1))
    if (!Shown.substr(At).starts_with("/*v"))
      End = At;
  Shown = Shown.take_front(End).rtrim();
  if (OperandIndex && *OperandIndex < I.Operands.size())
    Shown = findOperand(Shown, I, *OperandIndex).value_or(Shown);
  Line.Column = Shown.data() - Line.LineText.data() + 1;
  Line.EndColumn = Line.Column + Shown.size();
}

} // namespace amdgpulint
