#include "driver/input/mc/AssemblyText.h"

#include "driver/support/LineTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// \p Rest follows the `#` that starts a line. After a space it has to look the part, since
/// `# if so, ...` is an ordinary comment.
bool looksLikeDirective(StringRef Rest) {
  static const llvm::Regex Tight(
      "^(if|ifdef|ifndef|elif|else|endif|define|undef|include|error)([^[:alnum:]_]|$)");
  static const llvm::Regex Spaced("^[ \t]+((endif|ifn?def[ \t]+[[:alnum:]_]+)[ \t]*(;|/[/*]|$)|"
                                  "include[ \t]*[\"<]|define[ \t]+[A-Z_][A-Z0-9_]*([ \t(;]|$))");
  return Tight.match(Rest) || Spaced.match(Rest);
}

bool isInWord(char C) { return llvm::isAlnum(C) || C == '_'; }

llvm::StringSet<> wordsOf(StringRef Code) {
  llvm::StringSet<> Words;
  for (StringRef Line : llvm::split(Code, '\n'))
    if (!Line.ltrim().starts_with("#"))
      for (; !(Line = Line.drop_until(isInWord)).empty(); Line = Line.drop_while(isInWord))
        Words.insert(Line.take_while(isInWord));
  return Words;
}

} // namespace

std::string withoutComments(StringRef Text) {
  std::string Code;
  while (!Text.empty()) {
    size_t Length = 0, Kept = 1;
    if (Text.starts_with("/*"))
      Length = std::min(Text.find("*/", 2), Text.size()) + 2;
    else if (Text.starts_with(";") || Text.starts_with("//"))
      Length = Text.find('\n');
    else if (Text.starts_with("\"") && !StringRef(Code).rtrim(" \t").ends_with("section"))
      Length = std::min(Text.find_first_of("\"\n", 1), Text.size()) + 1;
    else if (Text.starts_with("\""))
      Kept = std::min(Text.find_first_of("\"\n", 1), Text.size()) + 1;
    Length ? Code.append(Text.take_front(Length).count('\n'), '\n') : Code += Text.take_front(Kept);
    Text = Text.substr(std::max(Length, Kept));
  }
  return Code;
}

std::optional<PreprocessorLine> findPreprocessorLine(StringRef Text, StringRef Path) {
  // Most assembly has no candidate, and is spared these.
  std::string Code;
  LineTable CodeLines;
  std::optional<llvm::StringSet<>> Words;
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Text, '\n')) {
    ++Number;
    if (Line = Line.ltrim(); !Line.consume_front("#"))
      continue;
    auto [Word, Rest] = llvm::getToken(Line);
    bool IsCertain = looksLikeDirective(Line);
    // `# define name` is one if the code has that name. Compilers do not preprocess a `.s` file.
    if (!IsCertain && (Word != "define" || Path.ends_with(".s")))
      continue;
    if (Code.empty())
      CodeLines = LineTable(Code = withoutComments(Text));
    if (!IsCertain && !Words)
      Words = wordsOf(Code);
    bool IsInComment = !CodeLines[Number].contains('#');
    if (!IsInComment && (IsCertain || Words->contains(Rest.ltrim().take_while(isInWord))))
      return PreprocessorLine{Number, Line.ltrim().take_while(llvm::isAlpha)};
  }
  return std::nullopt;
}

} // namespace amdgpulint
