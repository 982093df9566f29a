/// \file
/// For code that runs on every line of a dump. `StringRef`'s own `trim` and `find` fill a table on
/// each call, which takes longer than the search in a short line.
#pragma once

#include "llvm/ADT/StringExtras.h"

namespace amdgpulint {

inline llvm::StringRef trimmed(llvm::StringRef Text) {
  while (!Text.empty() && llvm::isSpace(Text.back()))
    Text = Text.drop_back();
  return Text.drop_while(llvm::isSpace);
}

inline size_t offsetIn(llvm::StringRef Text, std::string_view Part) {
  return std::string_view(Text).find(Part);
}

inline bool occursIn(llvm::StringRef Text, std::string_view Part) {
  return offsetIn(Text, Part) != std::string_view::npos;
}

} // namespace amdgpulint
