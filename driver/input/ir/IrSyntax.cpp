#include "driver/input/ir/IrSyntax.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool isKeywordCharacter(char C) { return llvm::isLower(C) || llvm::isDigit(C) || C == '_'; }
bool isInName(char C) { return llvm::isAlnum(C) || StringRef("$._-").contains(C); }
bool opens(char C) { return StringRef("([{<").contains(C); }
bool closes(char C) { return StringRef(")]}>").contains(C); }

/// Where the string, comment or single character at \p At ends.
size_t endOfToken(StringRef Text, size_t At) {
  if (Text[At] == '"')
    return std::min(Text.find('"', At + 1), Text.size() - 1) + 1;
  return Text[At] == ';' ? std::min(Text.find('\n', At), Text.size()) : At + 1;
}

StringRef skipBlanks(StringRef Text) {
  for (Text = Text.ltrim(); Text.starts_with(";");)
    Text = Text.drop_front(endOfToken(Text, 0)).ltrim();
  return Text;
}

/// A statement goes on past a line end that a comma or an `=` touches.
StringRef takeStatement(StringRef &Text, StringRef First) {
  for (StringRef Last = First;;) {
    StringRef Rest = Text;
    StringRef Next = takeIrWord(Rest);
    bool IsOnNewLine = StringRef(Last.end(), Next.begin() - Last.end()).contains('\n');
    bool IsJoined = Last == "," || Last == "=" || Next == "," || Next == "=" ||
                    Next.starts_with("[") || Next == "to" || Next == "unwind";
    if (Next.empty() || Next == "}" || (IsOnNewLine && !IsJoined))
      return spanning(First, Last);
    Last = Next;
    Text = Rest;
  }
}

IrStatement splitStatement(StringRef Whole) {
  StringRef Rest = Whole;
  StringRef First = takeIrWord(Rest);
  if (takeIrWord(Rest) != "=")
    return {Whole, Whole.take_front(0), Whole};
  return {Whole, First, skipBlanks(Rest)};
}

bool isTerminator(const IrStatement &Statement) {
  StringRef Operation = Statement.Operation;
  return llvm::is_contained<StringRef>(
      {"br", "switch", "ret", "unreachable", "indirectbr", "invoke", "callbr", "resume"},
      takeIrWord(Operation));
}

bool startsType(StringRef Word) {
  Word = Word.rtrim('*');
  unsigned Bits = 0;
  return (!Word.empty() && (opens(Word.front()) || Word.front() == '%')) ||
         (Word.starts_with("i") && !Word.drop_front().getAsInteger(10, Bits)) ||
         llvm::is_contained<StringRef>({"void", "half", "bfloat", "float", "double", "ptr"}, Word);
}

IrOperand splitOperand(llvm::ArrayRef<StringRef> Words) {
  StringRef Type = leadingType(Words);
  // Only these constants take more than one word; whatever else stands between is an attribute.
  const StringRef *Value = llvm::find_if(Words, [](StringRef Word) {
    return llvm::is_contained<StringRef>(
        {"splat", "bitcast", "addrspacecast", "getelementptr", "inttoptr", "ptrtoint"}, Word);
  });
  return {Type, spanning(Value == Words.end() ? Words.back() : *Value, Words.back()),
          llvm::is_contained(Words, "inreg")};
}

/// Those in the first round brackets of \p Text.
llvm::SmallVector<IrOperand> operandsBehindName(StringRef Text) {
  size_t Open = 0;
  while (Open < Text.size() && Text[Open] != '(')
    Open = endOfToken(Text, Open);
  Text = Text.substr(Open + 1);
  llvm::SmallVector<IrOperand> Operands;
  llvm::SmallVector<StringRef> Words;
  for (StringRef Word = takeIrWord(Text); !Word.empty(); Word = takeIrWord(Text)) {
    if (Word != "," && Word != ")") {
      Words.push_back(Word);
      continue;
    }
    if (!Words.empty())
      Operands.push_back(splitOperand(Words));
    Words.clear();
    if (Word == ")")
      break;
  }
  return Operands;
}

} // namespace

StringRef takeIrWord(StringRef &Text) {
  Text = skipBlanks(Text);
  size_t End = 0;
  for (unsigned Depth = 0; End < Text.size(); End = endOfToken(Text, End)) {
    char C = Text[End];
    if (!Depth && (llvm::isSpace(C) || C == ',' || C == '=' || C == ';' || closes(C)))
      break;
    Depth += opens(C) - closes(C);
  }
  StringRef Word = Text.take_front(std::max<size_t>(End, 1));
  Text = Text.drop_front(Word.size());
  return Word;
}

llvm::SmallVector<StringRef> irWordsOf(StringRef Text) {
  llvm::SmallVector<StringRef> Words;
  for (StringRef Word = takeIrWord(Text); !Word.empty(); Word = takeIrWord(Text))
    Words.push_back(Word);
  return Words;
}

void forEachLocal(StringRef Text, llvm::function_ref<void(StringRef)> Each) {
  for (size_t At = 0; At + 1 < Text.size(); At = endOfToken(Text, At))
    if (Text[At] == '%')
      Each(Text.slice(At, Text[At + 1] == '"' ? endOfToken(Text, At + 1)
                                              : Text.find_if_not(isInName, At + 1)));
}

std::string readLlvmName(StringRef Text) {
  if (!Text.consume_front("\""))
    return Text.take_while(isInName).str();
  Text = Text.take_front(Text.find('"'));
  std::string Name;
  while (!Text.empty()) {
    uint8_t Byte = Text.front();
    bool IsHex =
        Byte == '\\' && Text.size() >= 3 && llvm::tryGetHexFromNibbles(Text[1], Text[2], Byte);
    Name += static_cast<char>(Byte);
    Text = Text.drop_front(IsHex ? 3 : Text.starts_with("\\\\") ? 2 : 1);
  }
  return Name;
}

StringRef headerOf(StringRef Text) {
  size_t Brace = Text.find('@');
  for (unsigned Depth = 0; Brace < Text.size() && (Depth || Text[Brace] != '{');
       Brace = endOfToken(Text, Brace))
    Depth += (Text[Brace] == '(') - (Text[Brace] == ')');
  return Text.take_front(Brace);
}

IrDefinition splitDefinition(StringRef Text) {
  IrDefinition Result{headerOf(Text)};
  StringRef Rest = Result.Body = Text.substr(Result.Header.size() + 1);
  bool IsOpen = false;
  for (StringRef Word = takeIrWord(Rest); !Word.empty() && Word != "}"; Word = takeIrWord(Rest)) {
    if (Word.consume_back(":")) {
      Result.Blocks.push_back({Word});
      IsOpen = true;
      continue;
    }
    IrStatement Statement = splitStatement(takeStatement(Rest, Word));
    if (!IsOpen)
      Result.Blocks.emplace_back();
    IsOpen = !isTerminator(Statement);
    if (!Word.starts_with("#dbg_") && !Statement.Whole.contains("@llvm.dbg."))
      Result.Blocks.back().Statements.push_back(Statement);
  }
  Result.Body = Result.Body.drop_back(Rest.size());
  return Result;
}

StringRef leadingType(llvm::ArrayRef<StringRef> Words) {
  size_t Count = 1;
  while (Count < Words.size() &&
         (Words[Count].starts_with("addrspace(") || Words[Count].starts_with("*") ||
          (Words[Count].starts_with("(") && Words[Count].ends_with("*"))))
    ++Count;
  return spanning(Words.front(), Words[Count - 1]);
}

std::optional<IrCall> splitCall(const IrStatement &Statement) {
  llvm::SmallVector<StringRef> All = irWordsOf(Statement.Operation);
  llvm::ArrayRef<StringRef> Words = llvm::ArrayRef(All).drop_until(startsType);
  if (!llvm::is_contained(llvm::ArrayRef(All).drop_back(Words.size()), "call") || Words.empty())
    return std::nullopt;
  IrCall Call{leadingType(Words)};
  Words = Words.drop_front().drop_until(
      [](StringRef Word) { return StringRef("@%\"").contains(Word.front()); });
  if (Words.empty())
    return std::nullopt;
  if (Words.front().starts_with("@"))
    Call.Callee = readLlvmName(Words.front().drop_front());
  else if (Words.front().starts_with("\""))
    Call.Assembly = Words.front();

  Call.Arguments = operandsBehindName(spanning(Words.front(), Words.back()));
  return Call;
}

llvm::SmallVector<IrOperand> parametersOf(StringRef Header) {
  return operandsBehindName(Header.substr(Header.find('@')));
}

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
