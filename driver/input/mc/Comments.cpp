#include "driver/input/mc/AssemblyText.h"

using llvm::StringRef;

namespace amdgpulint {

std::string withoutComments(StringRef Text) {
  std::string Code;
  while (!Text.empty()) {
    size_t Length = 0, Kept = 1;
    if (Text.starts_with("/*"))
      Length = std::min(Text.find("*/", 2), Text.size()) + 2;
    else if (Text.starts_with(";") || Text.starts_with("//"))
      Length = Text.find('\n');
    else if (Text.starts_with("\"") && !StringRef(Code).rtrim(" \t").ends_with("section"))
      Length = std::min(Text.find_first_of("\"\n", 1), Text.size()) + 1;
    else if (Text.starts_with("\""))
      Kept = std::min(Text.find_first_of("\"\n", 1), Text.size()) + 1;
    Length ? Code.append(Text.take_front(Length).count('\n'), '\n') : Code += Text.take_front(Kept);
    Text = Text.substr(std::max(Length, Kept));
  }
  return Code;
}

} // namespace amdgpulint
