#include "driver/gate/ShellSyntax.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool isSeparator(char C) { return StringRef("|&;()").contains(C); }
bool isRedirection(char C) { return C == '<' || C == '>'; }

std::string takeWord(StringRef &Line) {
  std::string Word;
  char Quote = 0;
  for (; !Line.empty(); Line = Line.drop_front()) {
    char C = Line.front();
    if (!Quote && (llvm::isSpace(C) || isSeparator(C) || isRedirection(C)))
      break;
    // Within double quotes, a backslash is kept unless one of these follows.
    if (C == '\\' && Line.size() > 1 &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Line[1])))) {
      Line = Line.drop_front();
      Word += Line.front();
    } else if (Quote ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote ? 0 : C;
    } else {
      Word += C;
    }
  }
  return Word;
}

/// Takes `<`, `2>`, `&>`, `2>&` or the like, and returns it. Returns nothing if none comes next.
StringRef takeRedirection(StringRef &Line) {
  StringRef Rest = Line.starts_with("&>") ? Line.drop_front() : Line.drop_while(llvm::isDigit);
  if (Rest.empty() || !isRedirection(Rest.front()))
    return {};
  Rest = Rest.drop_while(isRedirection);
  Rest.consume_front("&");
  StringRef Operator = Line.drop_back(Rest.size());
  Line = Rest.ltrim();
  return Operator;
}

} // namespace

std::vector<ShellCommand> parseShell(StringRef Line) {
  std::vector<ShellCommand> Commands(1);
  while (!(Line = Line.ltrim()).empty() && !Line.starts_with("#")) {
    if (StringRef Operator = takeRedirection(Line); !Operator.empty()) {
      std::string File = takeWord(Line);
      if (Operator == "<" || Operator == "0<")
        Commands.back().Input = File;
      else if (Operator.contains('>'))
        Commands.back().Written.push_back(File);
      if (Operator == ">" || Operator == "1>")
        Commands.back().Output = File;
    } else if (StringRef Separator = Line.take_while(isSeparator); !Separator.empty()) {
      Line = Line.drop_front(Separator.size());
      if (!Commands.back().Words.empty())
        Commands.emplace_back();
      Commands.back().Piped |= Separator.count('|') == 1;
    } else {
      Commands.back().Words.push_back(takeWord(Line));
    }
  }
  if (Commands.back().Words.empty())
    Commands.pop_back();
  return Commands;
}

} // namespace amdgpulint
