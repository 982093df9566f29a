#include "driver/report/PlainMir.h"

#include "checkers/model/Register.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool isInName(char C) { return llvm::isAlnum(C) || StringRef("_-.%@$").contains(C); }

/// The next word, string or sign of \p Rest, and what is shown for it.
std::pair<StringRef, std::string> nextToken(StringRef Rest) {
  for (StringRef Flag : {"renamable ", "killed ", "internal ", "debug-use "})
    if (Rest.starts_with(Flag))
      return {Flag, ""};
  for (StringRef Tail : {" :: (", ", debug-location "})
    if (Rest.starts_with(Tail))
      return {Rest, ""};
  StringRef Token = Rest.front() == '"'
                        ? Rest.take_front(std::min(Rest.find('"', 1), Rest.size()) + 1)
                    : isInName(Rest.front()) ? Rest.take_while(isInName)
                                             : Rest.take_front();
  if (!Token.starts_with("$"))
    return {Token, Token.str()};
  Register Named = Register::named(Token.drop_front());
  std::string Spelled = Named.str();
  return {Token,
          Named.Count && !StringRef(Spelled).contains(' ') ? Spelled : Token.substr(1).str()};
}

} // namespace

PlainMir::PlainMir(StringRef Line) {
  while (Moved.size() < Line.size()) {
    auto [Token, Shown] = nextToken(Line.drop_front(Moved.size()));
    for (size_t Within = 0; Within < Token.size(); ++Within)
      Moved.push_back(Text.size() + std::min(Within, Shown.size()));
    Text += Shown;
  }
}

} // namespace amdgpulint
