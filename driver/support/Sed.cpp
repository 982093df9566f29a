#include "driver/support/Sed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Substitutions can feed on each other, so a line may grow by only this many bytes.
constexpr size_t MostGrowth = 1 << 16;

/// Compiling a pattern recurses for each group, and multiplies out the counts of repetitions.
constexpr size_t LongestPattern = 1000, MostCountedRepetitions = 2;

struct Substitution {
  llvm::Regex Pattern;
  std::string Replacement;
  bool IsGlobal;
};

/// Takes the text up to the next \p Delimiter that is not escaped, and that delimiter.
std::optional<std::string> takeField(StringRef &Script, char Delimiter) {
  std::string Field;
  while (!Script.empty()) {
    StringRef Next = Script.take_front(Script.front() == '\\' ? 2 : 1);
    Script = Script.drop_front(Next.size());
    if (Next.front() == Delimiter)
      return Field;
    Field += Next.back() == Delimiter ? Next.take_back() : Next;
  }
  return std::nullopt;
}

/// Whether a backslash in \p Text comes before a letter, or before one of \p Signs.
bool escapesAny(StringRef Text, StringRef Signs) {
  for (size_t At = Text.find('\\'); At < Text.size() - 1; At = Text.find('\\', At + 2))
    if (llvm::isAlpha(Text[At + 1]) || Signs.contains(Text[At + 1]))
      return true;
  return false;
}

std::optional<Substitution> takeCommand(StringRef &Script, bool IsExtended) {
  if (!Script.consume_front("s") || Script.empty())
    return std::nullopt;
  char Delimiter = Script.front();
  Script = Script.drop_front();
  std::optional<std::string> Pattern = takeField(Script, Delimiter);
  std::optional<std::string> Replacement = takeField(Script, Delimiter);
  StringRef Flags;
  std::tie(Flags, Script) = Script.split(';');
  // GNU's escapes mean something else to llvm::Regex, and `\n` would move the lines.
  if (!Pattern || !Replacement || Pattern->empty() || !Flags.trim("gIi ").empty() ||
      escapesAny(*Pattern, IsExtended ? "<>`'" : "<>`'+?|") ||
      (!Replacement->empty() && escapesAny(*Replacement, "")))
    return std::nullopt;
  if (Pattern->size() > LongestPattern || StringRef(*Pattern).count('{') > MostCountedRepetitions)
    return std::nullopt;
  // A later match starts within the line, where llvm::Regex would let `^` match again.
  bool IsGlobal = Flags.contains('g');
  if (IsGlobal && StringRef(*Pattern).count('^') > StringRef(*Pattern).count("[^")) {
    if (Pattern->front() != '^' || StringRef(*Pattern).contains('|'))
      return std::nullopt;
    IsGlobal = false;
  }
  llvm::Regex Compiled(*Pattern,
                       (IsExtended ? 0 : llvm::Regex::BasicRegex) |
                           (Flags.contains_insensitive('i') ? llvm::Regex::IgnoreCase : 0));
  if (!Compiled.isValid())
    return std::nullopt;
  return Substitution{std::move(Compiled), std::move(*Replacement), IsGlobal};
}

std::optional<std::vector<Substitution>> parse(llvm::ArrayRef<std::string> Arguments) {
  bool IsExtended = false;
  std::vector<StringRef> Scripts;
  for (StringRef Word : Arguments)
    if (Word == "-E" || Word == "-r")
      IsExtended = true;
    else if (Word != "-e")
      Scripts.push_back(Word);
  // Without `-e`, every word after the first is a file.
  if (std::cmp_not_equal(Scripts.size(), std::max<ptrdiff_t>(llvm::count(Arguments, "-e"), 1)))
    return std::nullopt;
  std::vector<Substitution> Commands;
  for (StringRef Script : Scripts)
    while (!(Script = Script.ltrim()).empty()) {
      std::optional<Substitution> Command = takeCommand(Script, IsExtended);
      if (!Command)
        return std::nullopt;
      Commands.push_back(std::move(*Command));
    }
  return Commands;
}

void appendReplacement(StringRef Replacement, llvm::ArrayRef<StringRef> Groups, std::string &Into) {
  for (size_t At = 0; At < Replacement.size(); ++At) {
    bool IsEscaped = Replacement[At] == '\\';
    char Sign = Replacement[At += IsEscaped];
    if (IsEscaped ? !llvm::isDigit(Sign) : Sign != '&')
      Into += Sign;
    else if (size_t Group = IsEscaped ? Sign - '0' : 0; Group < Groups.size())
      Into += Groups[Group];
  }
}

std::string substitute(const Substitution &Command, StringRef Line, size_t Longest) {
  std::string Result;
  llvm::SmallVector<StringRef> Groups;
  const char *LastEnd = nullptr;
  while (Result.size() <= Longest && Command.Pattern.match(Line, &Groups)) {
    StringRef Match = Groups.front();
    Result.append(Line.begin(), Match.begin());
    // An empty match does not count where another has just ended.
    if (Match.end() != LastEnd)
      appendReplacement(Command.Replacement, Groups, Result);
    LastEnd = Match.end();
    Line = Line.drop_front(Match.end() - Line.begin());
    if (!Command.IsGlobal || Line.empty())
      break;
    if (Match.empty()) {
      Result += Line.front();
      Line = Line.drop_front();
    }
  }
  return Result += Line;
}

} // namespace

llvm::Expected<std::string> applySed(llvm::ArrayRef<std::string> Arguments, StringRef Text) {
  std::optional<std::vector<Substitution>> Commands = parse(Arguments);
  if (!Commands)
    return llvm::createStringError("sed does more than substitute");
  std::string Result;
  while (!Text.empty()) {
    auto [Original, Rest] = Text.split('\n');
    std::string Line = Original.str();
    for (const Substitution &Command : *Commands) {
      Line = substitute(Command, Line, Original.size() + MostGrowth);
      if (Line.size() > Original.size() + MostGrowth)
        return llvm::createStringError("sed makes a line too long");
    }
    (Result += Line) += Text.substr(Original.size(), 1);
    Text = Rest;
  }
  return Result;
}

} // namespace amdgpulint
