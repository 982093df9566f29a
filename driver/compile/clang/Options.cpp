#include "driver/compile/clang/Options.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// How many words from \p Word on the pattern stands for; 0 if it does not match.
size_t wordsMatched(StringRef Word, StringRef Pattern) {
  if (Pattern.consume_back(" _"))
    return Word == Pattern ? 2 : 0;
  return Pattern.consume_back("*") ? Word.starts_with(Pattern) : Word == Pattern;
}

/// The next word is then for another tool, whatever it looks like.
bool passesWordOn(StringRef Word) { return Word == "-mllvm" || Word.starts_with("-X"); }

} // namespace

std::vector<std::string> withoutOptions(llvm::ArrayRef<std::string> Words,
                                        llvm::ArrayRef<StringRef> Patterns) {
  std::vector<std::string> Kept;
  for (size_t At = 0, Count = 0; At < Words.size(); At += Count) {
    Count = 0;
    for (StringRef Pattern : Patterns)
      Count = std::max(Count, wordsMatched(Words[At], Pattern));
    if (Count)
      continue;
    Count = passesWordOn(Words[At]) ? 2 : 1;
    llvm::append_range(Kept, Words.drop_front(At).take_front(Count));
  }
  return Kept;
}

std::vector<std::string> valuesOf(llvm::ArrayRef<std::string> Words, StringRef Option) {
  std::vector<std::string> Values;
  for (size_t At = 1; At < Words.size(); ++At)
    if (Words[At - 1] == Option)
      Values.push_back(Words[At]);
  return Values;
}

std::vector<std::string> withoutOutputs(llvm::ArrayRef<std::string> Words) {
  return withoutOptions(Words,
                        {"-c", "-S", "-o _", "--output _", "--output=*", "-MD", "-MMD", "-MP",
                         "-MF _", "-MF*", "-MT _", "-MT*", "-MQ _", "-MQ*", "-MJ _", "-MJ*",
                         "-gen-cdb-fragment-path _", "-save-temps*", "--save-temps*"});
}

std::vector<std::string> withoutOffloadChips(llvm::ArrayRef<std::string> Words) {
  return withoutOptions(Words, {"--offload-arch=*", "--cuda-gpu-arch=*", "--amdgpu-target=*"});
}

} // namespace amdgpulint
