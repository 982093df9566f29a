#include "driver/input/mc/AssemblyText.h"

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

/// Text and model have their registers in one order, but the model has more: a destination that
/// is also read is there twice.
std::optional<StringRef> findOperand(StringRef Statement, const Instruction &I, unsigned Index) {
  const Operand &Wanted = I.Operands[Index];
  if (!Wanted.Reg.Count)
    return std::nullopt;
  llvm::SmallVector<StringRef> Words = wordsOf(Statement);
  llvm::ArrayRef<Operand> Earlier = I.Operands.take_front(Index);
  std::string Spelling = Wanted.Reg.str();
  auto Same = llvm::filter_to_vector(Words, [&](StringRef Word) { return Word == Spelling; });
  size_t Repeats = llvm::count_if(Earlier, [&](const Operand &O) { return O.Reg == Wanted.Reg; });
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
  Shown =
      Shown.take_front(std::min({Shown.find(';', 1), Shown.find("//"), Shown.find("/*")})).rtrim();
  if (OperandIndex && *OperandIndex < I.Operands.size())
    Shown = findOperand(Shown, I, *OperandIndex).value_or(Shown);
  Line.Column = Shown.data() - Line.LineText.data() + 1;
  Line.EndColumn = Line.Column + Shown.size();
}

} // namespace amdgpulint
