#include "driver/gate/RunLines.h"

#include "driver/gate/RunIdentity.h"
#include "driver/gate/ShellSyntax.h"
#include "driver/input/ir/IrText.h"
#include "driver/support/Sed.h"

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

/// Whether \p Feature is one of the terms that commas and \p Operator join in a lit condition.
bool hasTerm(StringRef Condition, StringRef Operator, StringRef Feature) {
  for (StringRef Part : llvm::split(Condition, ','))
    for (StringRef Term : llvm::split(Part, Operator))
      if (Term.trim() == Feature && Part.count("&&") + Part.count("||") == Part.count(Operator))
        return true;
  return false;
}

class ScriptReader {
public:
  explicit ScriptReader(llvm::function_ref<bool()> HasAssertions) : HasAssertions(HasAssertions) {}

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
    else if (Keyword == "REQUIRES" || Keyword == "UNSUPPORTED" || Keyword == "XFAIL")
      condition(Body, Keyword == "REQUIRES");
    else if (Keyword == "RUN" || Keyword == "DEFINE" || Keyword == "REDEFINE")
      append(Keyword == "RUN", Body);
  }

  /// Of lit's features, only `asserts` is about llc. The others are about the machine.
  void condition(StringRef Body, bool IsRequired) {
    StringRef Operator = IsRequired ? "&&" : "||";
    if (hasTerm(Body, Operator, IsRequired ? "asserts" : "!asserts") && !HasAssertions())
      Result.SkippedBecause = "the test needs an llc with assertions";
    if (hasTerm(Body, Operator, IsRequired ? "!asserts" : "asserts") && HasAssertions())
      Result.SkippedBecause = "the test needs an llc without assertions";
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

  llvm::function_ref<bool()> HasAssertions;
  Script Result;
  llvm::StringMap<std::string> Definitions;
  unsigned Number = 0;
  bool Ended = false;
  /// The directive that is being continued.
  unsigned Start = 0;
  bool PendingIsRun = false;
  std::string Pending;
};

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

/// Whether lit may replace a part of \p Word: `%s`, `%t`, `%{name}` and the like.
bool needsLit(StringRef Word) {
  return llvm::any_of(llvm::drop_begin(llvm::split(Word, '%')),
                      [](StringRef After) { return After.find_first_of("sSptT{/:") == 0; }) ||
         Word.contains("%%");
}

/// What is in a pipe or a file.
struct Content {
  /// Empty if it is the test, with at most the substitutions of `Seds`.
  std::string WhyForeign;
  std::vector<std::vector<std::string>> Seds;
};

/// Follows the test's text through the pipes and the temporary files of its commands.
class Plumbing {
public:
  /// What \p Command reads. In \p Words, which are its arguments, that file becomes `-`.
  Content readBy(const ShellCommand &Command, std::vector<std::string> &Words) const {
    for (auto Word = Words.begin(); Word != Words.end(); ++Word)
      if (Files.contains(*Word) && (Word == Words.begin() || Word[-1] != "-o"))
        return Files.at(std::exchange(*Word, "-"));
    if (Files.contains(Command.Input))
      return Files.at(Command.Input);
    return Command.Piped ? Pipe : Content{"llc does not read this file"};
  }

  void follow(const ShellCommand &Command) {
    StringRef Tool = Command.Words.front();
    std::vector<std::string> Words(Command.Words.begin() + 1, Command.Words.end());
    Pipe = readBy(Command, Words);
    llvm::erase(Words, "-");
    std::string Output = Command.Output;
    if (auto Option = llvm::find(Words, "-o"); Words.end() - Option > 1)
      Output = Option[1];
    if (isTool(Tool, "sed") && llvm::none_of(Words, needsLit) &&
        !llvm::errorToBool(applySed(Words, "").takeError()))
      Pipe.Seds.push_back(std::move(Words));
    else if (!isTool(Tool, "llvm-as") && !(isTool(Tool, "cat") && Words.empty()))
      Pipe.WhyForeign = ("llc reads what " + Tool + " writes").str();
    if (!Pipe.WhyForeign.empty() && !isTool(Tool, "llc"))
      forget(Command.Words);
    forget(Command.Written);
    if (!Output.empty() && Output != "%s")
      Files[Output] = Pipe;
  }

private:
  /// A command may change any file that it names.
  void forget(llvm::ArrayRef<std::string> Names) {
    for (const std::string &Name : Names)
      if (Name != "%s")
        Files.erase(Name);
  }

  llvm::StringMap<Content> Files = {{"%s", {}}};
  Content Pipe;
};

llvm::Error skip(const llvm::Twine &Reason) { return llvm::createStringError(Reason); }

llvm::Error checkSuits(const LlcArguments &Vetted, StringRef Target) {
  for (StringRef Option : {"mtriple", "march"})
    if (!Vetted.value(Option).empty())
      Target = Vetted.value(Option);
  if (!Target.empty() && !Target.starts_with("amdgcn") && !Target.starts_with("amdgpu"))
    return skip("it is for another target, " + Target);
  for (StringRef Option : Vetted.words())
    if (Option.find_first_of("%$`") != StringRef::npos)
      return skip("only lit or a shell can tell the value of " + Option);
  return llvm::Error::success();
}

/// \p Llc indexes the words of \p Command.
llvm::Error readCommand(const ShellCommand &Command, size_t Llc, const Plumbing &Texts,
                        const Script &Test, LlcRun &Into) {
  auto Prefix = llvm::ArrayRef(Command.Words).take_front(Llc);
  if (llvm::is_contained(Prefix, "not") || llvm::is_contained(Prefix, "!"))
    return skip("it expects llc to fail");
  if (!llvm::all_of(Prefix, isPrefix))
    return skip("only lit can tell whether it runs");
  std::vector<std::string> Words(Command.Words.begin() + Llc + 1, Command.Words.end());
  Content Read = Texts.readBy(Command, Words);
  if (!Read.WhyForeign.empty())
    return skip(Read.WhyForeign);
  if (llvm::any_of(Words, [](StringRef Word) { return Word.ends_with("-print-pipeline-passes"); }))
    return skip("llc only lists its passes");
  if (llvm::Error Refused = vetArguments(Words).moveInto(Into.Arguments))
    return Refused;
  Into.Seds = std::move(Read.Seds);
  Into.Identity = identityOfRun(Into.Arguments, Into.Seds, Test.ModuleTriple);
  return Test.SkippedBecause.empty() ? checkSuits(Into.Arguments, Test.ModuleTriple)
                                     : skip(Test.SkippedBecause);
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

RunLines parseRunLines(StringRef Text, llvm::function_ref<bool()> HasAssertions) {
  Script Test = ScriptReader(HasAssertions).read(Text);
  RunLines Result = {.Present = !Test.Lines.empty()};
  std::set<std::pair<std::vector<std::string>, decltype(LlcRun::Seds)>> Seen;
  Plumbing Texts;
  for (const auto &[Line, Commands] : Test.Lines)
    for (const ShellCommand &Command : parseShell(Commands)) {
      if (std::optional<size_t> Llc = findLlc(Command)) {
        LlcRun Run{Line};
        Run.SkippedBecause = llvm::toString(readCommand(Command, *Llc, Texts, Test, Run));
        if (!Run.SkippedBecause.empty() || Seen.emplace(Run.Arguments.words(), Run.Seds).second)
          Result.Runs.push_back(std::move(Run));
      }
      Texts.follow(Command);
    }
  return Result;
}

} // namespace amdgpulint
