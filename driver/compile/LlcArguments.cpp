#include "driver/compile/LlcArguments.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The options that we read or replace. Their value may be the next word.
constexpr StringRef Understood[] = {"mtriple",     "march",       "mcpu",       "mattr",
                                    "run-pass",    "passes",      "p",          "start-before",
                                    "start-after", "stop-before", "stop-after", "x"};

// These two lists choose llc's output, and leave the code alone.
constexpr StringRef OutputWithValue[] = {"o",
                                         "filetype",
                                         "debug-pass",
                                         "debug-only",
                                         "print-before",
                                         "print-after",
                                         "filter-print-funcs",
                                         "info-output-file",
                                         "ir-dump-directory",
                                         "pass-remarks-filter",
                                         "pass-remarks-format",
                                         "pass-remarks-output",
                                         "split-dwarf-output",
                                         "time-trace-file"};
constexpr StringRef OutputFlags[] = {"debug",         "print-before-all", "print-after-all",
                                     "print-changed", "simplify-mir",     "stats",
                                     "save-stats",    "time-passes",      "time-trace"};

StringRef optionOf(StringRef Word) {
  return Word.starts_with("-") ? Word.ltrim('-').split('=').first : "";
}

bool onlyAsks(StringRef Word) {
  StringRef Option = optionOf(Word);
  return Option == "h" || Option == "version" || Option.starts_with("help") ||
         Option == "print-pipeline-passes" || Word.ends_with("=help") || Word.ends_with("=+help");
}

} // namespace

llvm::Expected<LlcArguments> LlcArguments::parse(llvm::ArrayRef<std::string> Words) {
  LlcArguments Result;
  for (size_t I = 0; I < Words.size(); ++I) {
    std::string Word = Words[I];
    StringRef Option = optionOf(Words[I]);
    bool IsOutput = llvm::is_contained(OutputWithValue, Option);
    if (IsOutput || llvm::is_contained(Understood, Option)) {
      bool IsJoined = Word.find('=') != std::string::npos;
      if (!IsJoined && ++I == Words.size())
        return llvm::createStringError("the llc argument " + Word + " needs a value");
      StringRef Value = IsJoined ? StringRef(Words[I]).split('=').second : StringRef(Words[I]);
      Word = ("-" + (Option == "p" ? "passes" : Option) + "=" + Value).str();
    }
    if (onlyAsks(Word))
      return llvm::createStringError("with the argument " + Word + " llc compiles nothing");
    if (!IsOutput && !llvm::is_contained(OutputFlags, Option))
      Result.Words.push_back(std::move(Word));
  }
  // The content of the input tells its language.
  Result.erase("x");
  return Result;
}

StringRef LlcArguments::value(StringRef Option) const {
  for (StringRef Word : llvm::reverse(Words))
    if (optionOf(Word) == Option)
      return Word.split('=').second;
  return "";
}

bool LlcArguments::isOn(StringRef Option) const {
  return llvm::any_of(Words, [&](StringRef Word) { return optionOf(Word) == Option; }) &&
         value(Option) != "0" && !value(Option).equals_insensitive("false");
}

std::vector<std::string> LlcArguments::list(StringRef Option) const {
  std::vector<std::string> Items;
  for (StringRef Word : Words) {
    if (optionOf(Word) != Option)
      continue;
    Items.emplace_back();
    int Depth = 0;
    for (char C : Word.split('=').second) {
      Depth += (C == '(' || C == '<') - (C == ')' || C == '>');
      if (C == ',' && !Depth)
        Items.emplace_back();
      else
        Items.back() += C;
    }
  }
  return Items;
}

std::string LlcArguments::features() const { return llvm::join(list("mattr"), ","); }

void LlcArguments::set(StringRef Option, StringRef Value) {
  std::string Word = ("-" + Option + "=" + Value).str();
  erase(Option);
  Words.push_back(std::move(Word));
}

void LlcArguments::add(StringRef Option, StringRef Value) {
  Words.push_back(("-" + Option + "=" + Value).str());
}

bool LlcArguments::erase(StringRef Option) {
  return std::erase_if(Words, [&](StringRef Word) { return optionOf(Word) == Option; });
}

StringRef LlcArguments::passListOption() const {
  return !value("run-pass").empty() ? "run-pass" : !value("passes").empty() ? "passes" : "";
}

bool LlcArguments::wantsNewPipeline() const {
  return passListOption().empty() && isOn("enable-new-pm");
}

bool LlcArguments::startsLate() const {
  return !passListOption().empty() || !value("start-before").empty() ||
         !value("start-after").empty();
}

bool LlcArguments::stopsEarly() const {
  return !passListOption().empty() || !value("stop-before").empty() || !value("stop-after").empty();
}

} // namespace amdgpulint
