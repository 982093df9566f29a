#include "driver/gate/RunLines.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

// Options are judged by the words in their names, which covers those of future releases too.
constexpr StringRef ForbiddenWords[] = {"plugin", "interactive", "exec-on", "system-assembler"};
constexpr StringRef OutputWords[] = {
    "output", "file", "filename", "path",    "dir",     "directory", "print",  "dump",  "view",
    "dot",    "show", "verbose",  "remarks", "summary", "mapping",   "verify", "temps", "stats"};

bool hasAnyWord(StringRef Name, llvm::ArrayRef<StringRef> Words) {
  std::string Dashed = "-" + Name.str() + "-";
  return llvm::any_of(
      Words, [&](StringRef Word) { return StringRef(Dashed).contains("-" + Word.str() + "-"); });
}

} // namespace

llvm::Expected<LlcArguments> vetArguments(llvm::ArrayRef<std::string> Words) {
  std::vector<std::string> Vetted;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    if (Word == "-")
      continue;
    if (!Word.starts_with("-"))
      return llvm::createStringError("llc would read another file, " + Word);
    std::string Option = "-" + Word.ltrim('-').str();
    // The input is not among the words, so a bare one is the value of the option before it.
    if (!Word.contains('=') && !Words.empty() &&
        (Option == "-o" || Words.front().find_first_of("-@") != 0))
      Option += "=" + Words.consume_front();
    StringRef Name = StringRef(Option).drop_front().split('=').first;
    if (Name == "load" || hasAnyWord(Name, ForbiddenWords))
      return llvm::createStringError("-" + Name + " would run other code than llc's");
    if (Name == "disable-verify" || (!Name.empty() && !hasAnyWord(Name, OutputWords)))
      Vetted.push_back(std::move(Option));
  }
  return LlcArguments::parse(Vetted);
}

} // namespace amdgpulint
