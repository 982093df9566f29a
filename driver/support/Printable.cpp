#include "driver/support/Printable.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

struct Character {
  StringRef Bytes;
  /// 0 for a byte that is not UTF-8.
  llvm::UTF32 Code = 0;

  bool isPrintable() const { return llvm::sys::unicode::isPrintable(Code); }
};

Character takeCharacter(StringRef &Text) {
  Character First = {Text.take_front()};
  const llvm::UTF8 *Next = Text.bytes_begin();
  if (llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &First.Code, llvm::strictConversion) ==
      llvm::conversionOK)
    First.Bytes = Text.take_front(Next - Text.bytes_begin());
  else
    First.Code = 0;
  Text = Text.drop_front(First.Bytes.size());
  return First;
}

std::string escaped(StringRef Bytes) {
  std::string Escapes;
  for (char Byte : Bytes)
    Escapes += "\\x" + llvm::toHex(StringRef(&Byte, 1), /*LowerCase=*/true);
  return Escapes;
}

std::string shellWord(StringRef Word) {
  auto IsPlain = [](char C) { return llvm::isAlnum(C) || StringRef("_-+=.,/:@%").contains(C); };
  if (!Word.empty() && llvm::all_of(Word, IsPlain))
    return Word.str();
  std::string Quoted = "'";
  while (!Word.empty()) {
    Character Next = takeCharacter(Word);
    Quoted += Next.Code == '\''    ? "'\\''"
              : Next.isPrintable() ? Next.Bytes.str()
                                   : "'$'" + escaped(Next.Bytes) + "''";
  }
  return Quoted + "'";
}

/// The longest start of printable text that fits.
StringRef takeColumns(StringRef Text, unsigned Columns) {
  StringRef Rest = Text;
  for (unsigned Used = 0; !Rest.empty();) {
    size_t Taken = Text.size() - Rest.size();
    Used += llvm::sys::unicode::columnWidthUTF8(takeCharacter(Rest).Bytes);
    if (Used > Columns)
      return Text.take_front(Taken);
  }
  return Text;
}

constexpr StringRef Ellipsis = "...";

} // namespace

std::string printable(StringRef Text) {
  if (llvm::all_of(Text, llvm::isPrint))
    return Text.str();
  std::string Safe;
  while (!Text.empty()) {
    Character Next = takeCharacter(Text);
    Safe += Next.Code == '\t' ? "  " : Next.isPrintable() ? Next.Bytes.str() : escaped(Next.Bytes);
  }
  return Safe;
}

std::string printableLines(StringRef Text, StringRef Indent) {
  std::string Safe;
  for (StringRef Line : llvm::split(Text.rtrim('\n'), '\n'))
    Safe += Indent.str() + printable(Line) + '\n';
  return Safe;
}

unsigned displayWidth(StringRef Text) {
  return std::max(0, llvm::sys::unicode::columnWidthUTF8(printable(Text)));
}

std::string clipped(StringRef Text, unsigned Columns) {
  return takeColumns(Text, Columns) == Text
             ? Text.str()
             : (takeColumns(Text, Columns - Ellipsis.size()) + Ellipsis).str();
}

std::string clippedWithin(StringRef Text, unsigned Columns) {
  unsigned Width = displayWidth(Text);
  if (Width <= Columns)
    return Text.str();
  // One more, since the cut may fall within a wide character.
  StringRef Ahead = takeColumns(Text, Width - Columns / 2 + 1);
  return clipped(Text, Columns - Columns / 2) + Text.drop_front(Ahead.size()).str();
}

std::vector<std::string> wrapped(StringRef Text, unsigned Columns, unsigned MostLines) {
  std::vector<std::string> Lines;
  do {
    StringRef Line = takeColumns(Text, Columns);
    if (Lines.size() + 1 == MostLines)
      Line = Text;
    else if (size_t Space = Text.rfind(' ', Line.size() + 1); Line != Text && Space <= Line.size())
      Line = Text.take_front(Space);
    Lines.push_back(clipped(Line, Columns));
    Text = Text.drop_front(Line.size()).ltrim(' ');
  } while (!Text.empty());
  return Lines;
}

std::string shellCommand(llvm::ArrayRef<std::string> Words) {
  return llvm::join(llvm::map_to_vector(Words, shellWord), " ");
}

unsigned columnIn(ColumnUnit Unit, StringRef Line, unsigned ByteColumn) {
  if (ByteColumn == 0)
    return 0;
  StringRef Before = Line.take_front(ByteColumn - 1);
  if (llvm::isASCII(Before))
    return ByteColumn;
  unsigned Column = ByteColumn - Before.size();
  while (!Before.empty())
    Column += takeCharacter(Before).Code > 0xFFFF && Unit == ColumnUnit::Utf16 ? 2 : 1;
  return Column;
}

std::string counted(uint64_t Count, StringRef Noun) {
  return llvm::utostr(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

} // namespace amdgpulint
