#include "driver/gate/RunLines.h"

#include "driver/input/ir/IrText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <set>

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// No substitution makes a line longer than this, so that `DEFINE:` lines cannot blow one up.
constexpr size_t LongestExpansion = 1 << 14;

/// What lit would run, and what else in the file bears on it.
struct Script {
  std::vector<std::pair<unsigned, std::string>> Lines;
  std::string SkippedBecause;
  std::string ModuleTriple;
};

class ScriptReader {
public:
  Script read(StringRef Text) {
    for (StringRef Line : llvm::split(Text, '\n')) {
      ++Number;
      if (!Ended)
        directive(Line.ltrim(" \t;#/"));
    }
    finish();
    Result.ModuleTriple = IrText(Text).triple();
    return std::move(Result);
  }

private:
  void directive(StringRef Line) {
    auto [Keyword, Body] = Line.rtrim().split(':');
    Body = Body.ltrim();
    if (Keyword == "END.")
      Ended = true;
    else if (Keyword == "XFAIL" && Body.contains('*') && !Body.contains("{{"))
      Result.SkippedBecause = "the test is expected to fail";
    else if (Keyword == "UNSUPPORTED" && (Body == "true" || Body == "*"))
      Result.SkippedBecause = "the test is switched off";
    else if (Keyword == "RUN" || Keyword == "DEFINE" || Keyword == "REDEFINE")
      append(Keyword == "RUN", Body);
  }

  void append(bool IsRun, StringRef Body) {
    if (!Start) {
      Start = Number;
      PendingIsRun = IsRun;
    }
    bool Continues = Body.consume_back("\\");
    (Pending += Body) += ' ';
    if (!Continues)
      finish();
  }

  void finish() {
    if (Start && PendingIsRun)
      Result.Lines.emplace_back(Start, expand(Pending));
    else if (auto [Name, Value] = StringRef(Pending).split('='); Start)
      Definitions[Name.trim()] = Value.trim();
    Start = 0;
    Pending.clear();
  }

  /// Replaces each `%{name}` that has been defined, within its replacement too.
  std::string expand(std::string Line) const {
    size_t At = 0;
    for (int Budget = 256; Budget > 0 && (At = Line.find("%{", At)) != StringRef::npos; --Budget) {
      StringRef Name = StringRef(Line).substr(At, Line.find('}', At) - At + 1);
      auto Found = Definitions.find(Name);
      if (Found == Definitions.end() || Line.size() + Found->second.size() > LongestExpansion)
        ++At;
      else
        Line.replace(At, Name.size(), Found->second);
    }
    return Line;
  }

  Script Result;
  llvm::StringMap<std::string> Definitions;
  unsigned Number = 0;
  bool Ended = false;
  /// The directive that is being continued.
  unsigned Start = 0;
  bool PendingIsRun = false;
  std::string Pending;
};

struct ShellCommand {
  /// Without quotes and redirections.
  std::vector<std::string> Words;
  /// The file after `<`.
  std::string Input;
  /// It follows a `|`.
  bool Piped = false;
};

bool isSeparator(char C) { return StringRef("|&;()").contains(C); }
bool isRedirection(char C) { return C == '<' || C == '>'; }

std::string takeWord(StringRef &Line) {
  std::string Word;
  char Quote = 0;
  for (; !Line.empty(); Line = Line.drop_front()) {
    char C = Line.front();
    if (!Quote && (llvm::isSpace(C) || isSeparator(C) || isRedirection(C)))
      break;
    if (C == '\\' && Quote != '\'' && Line.size() > 1) {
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

/// Reads enough of the shell's syntax to tell a test's commands apart. It runs nothing.
std::vector<ShellCommand> parseShell(StringRef Line) {
  std::vector<ShellCommand> Commands(1);
  while (!(Line = Line.ltrim()).empty() && !Line.starts_with("#")) {
    if (StringRef Operator = takeRedirection(Line); !Operator.empty()) {
      std::string File = takeWord(Line);
      if (Operator == "<" || Operator == "0<")
        Commands.back().Input = File;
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

/// \p Tool itself, in any directory, with or without a release number.
bool isTool(StringRef Word, StringRef Tool) {
  StringRef Name = llvm::sys::path::filename(Word);
  Name.consume_back(".exe");
  return Name.consume_front(Tool) && Name.rtrim("-.0123456789").empty();
}

/// What may stand before the program in a command.
bool isPrefix(StringRef Word) {
  return Word == "not" || Word == "!" || Word == "--crash" || Word == "env" || Word == "time" ||
         (Word.contains('=') && !Word.starts_with("-"));
}

bool namesTheTest(const ShellCommand &Command) {
  return Command.Input == "%s" || llvm::is_contained(Command.Words, "%s");
}

/// `cat %s` and `llvm-as < %s` pass the test on as it is.
bool passesOnTheTest(const ShellCommand &Command) {
  return namesTheTest(Command) &&
         (isTool(Command.Words.front(), "cat") || isTool(Command.Words.front(), "llvm-as"));
}

llvm::Error skip(const llvm::Twine &Reason) { return llvm::createStringError(Reason); }

llvm::Error checkSuits(const LlcArguments &Vetted, StringRef Target) {
  for (StringRef Option : {"mtriple", "march"})
    if (!Vetted.value(Option).empty())
      Target = Vetted.value(Option);
  if (!Target.empty() && !Target.starts_with("amdgcn") && !Target.starts_with("amdgpu"))
    return skip("it is for another target, " + Target);
  if (llvm::is_contained(Vetted.words(), "-enable-new-pm") ||
      llvm::is_contained({"1", "true"}, Vetted.value("enable-new-pm")))
    return skip("it uses the new pass manager");
  for (StringRef Option : Vetted.words())
    if (Option.find_first_of("%$`") != StringRef::npos)
      return skip("only lit or a shell can tell the value of " + Option);
  return llvm::Error::success();
}

/// \p Llc indexes the words of \p Command, whose standard input \p Feeder writes if it is piped.
llvm::Expected<LlcArguments> argumentsOf(const ShellCommand &Command, size_t Llc,
                                         const ShellCommand *Feeder, const Script &Test) {
  auto Prefix = llvm::ArrayRef(Command.Words).take_front(Llc);
  if (!Test.SkippedBecause.empty())
    return skip(Test.SkippedBecause);
  if (llvm::is_contained(Prefix, "not") || llvm::is_contained(Prefix, "!"))
    return skip("it expects llc to fail");
  if (!llvm::all_of(Prefix, isPrefix))
    return skip("only lit can tell whether it runs");
  if (!namesTheTest(Command) && !(Feeder && passesOnTheTest(*Feeder)))
    return skip(Feeder ? "llc reads what " + Feeder->Words.front() + " writes"
                       : "llc does not read this file");
  std::vector<std::string> Words(Command.Words.begin() + Llc + 1, Command.Words.end());
  llvm::replace(Words, std::string("%s"), std::string("-"));
  llvm::Expected<LlcArguments> Vetted = vetArguments(Words);
  if (Vetted)
    if (llvm::Error Unsuited = checkSuits(*Vetted, Test.ModuleTriple))
      return Unsuited;
  return Vetted;
}

/// The index of the word that runs llc, if any does.
std::optional<size_t> findLlc(const ShellCommand &Command) {
  bool Conditional = Command.Words.front() == "%if";
  for (auto [Index, Word] : llvm::enumerate(Command.Words)) {
    if (isTool(Word, "llc"))
      return Index;
    if (!Conditional && !isPrefix(Word))
      break;
  }
  return std::nullopt;
}

} // namespace

RunLines parseRunLines(StringRef Text) {
  Script Test = ScriptReader().read(Text);
  RunLines Result = {.Present = !Test.Lines.empty()};
  std::set<std::vector<std::string>> Seen;
  for (const auto &[Line, Commands] : Test.Lines) {
    const ShellCommand *Previous = nullptr;
    for (const ShellCommand &Command : parseShell(Commands)) {
      const ShellCommand *Feeder = std::exchange(Previous, &Command);
      std::optional<size_t> Llc = findLlc(Command);
      if (!Llc)
        continue;
      auto Arguments = argumentsOf(Command, *Llc, Command.Piped ? Feeder : nullptr, Test);
      if (!Arguments)
        Result.Runs.push_back({Line, {}, llvm::toString(Arguments.takeError())});
      else if (Seen.insert(Arguments->words()).second)
        Result.Runs.push_back({Line, std::move(*Arguments)});
    }
  }
  return Result;
}

} // namespace amdgpulint
