#include "driver/gate/LlcArguments.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

// Options go by the words of their names, so that those of releases yet to come are covered too.
constexpr StringRef ForbiddenWords[] = {"plugin", "interactive"};
constexpr StringRef ForbiddenNames[] = {"load", "exec-on-ir-change", "lto-aix-system-assembler"};
constexpr StringRef OutputWords[] = {"output", "file",    "filename", "path",  "dir",   "directory",
                                     "print",  "dump",    "view",     "dot",   "stats", "remarks",
                                     "trace",  "summary", "mapping",  "verify"};
constexpr StringRef OutputNames[] = {"o",
                                     "x",
                                     "filetype",
                                     "debug",
                                     "debug-only",
                                     "debug-pass",
                                     "time-passes",
                                     "asm-verbose",
                                     "simplify-mir",
                                     "asm-show-inst",
                                     "show-mc-encoding",
                                     "save-temps"};

bool isAmong(StringRef Name, llvm::ArrayRef<StringRef> Names, llvm::ArrayRef<StringRef> Words) {
  return llvm::is_contained(Names, Name) ||
         llvm::any_of(llvm::split(Name, '-'),
                      [&](StringRef Word) { return llvm::is_contained(Words, Word); });
}

bool isOption(StringRef Word) { return Word.size() > 1 && Word.starts_with("-"); }

} // namespace

llvm::Expected<std::vector<std::string>> vetLlcArguments(llvm::ArrayRef<std::string> Words) {
  std::vector<std::string> Vetted;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    if (Word == "-")
      continue;
    if (!isOption(Word))
      return llvm::createStringError("llc would read another file, " + Word);
    std::string Option = "-" + Word.ltrim('-').str();
    // The input is not among the words, so a bare one is the value of the option before it.
    if (!Word.contains('=') && !Words.empty() && !Words.front().starts_with("-"))
      Option += "=" + Words.consume_front();
    StringRef Name = StringRef(Option).drop_front().split('=').first;
    if (isAmong(Name, ForbiddenNames, ForbiddenWords))
      return llvm::createStringError("-" + Name + " would run other code than llc's");
    if (!Name.empty() && !isAmong(Name, OutputNames, OutputWords))
      Vetted.push_back(std::move(Option));
  }
  return Vetted;
}

std::optional<StringRef> valueOfLlcOption(llvm::ArrayRef<std::string> Vetted, StringRef Name) {
  for (StringRef Option : llvm::reverse(Vetted))
    if (auto [Left, Value] = Option.drop_front().split('='); Left == Name)
      return Value;
  return std::nullopt;
}

} // namespace amdgpulint
