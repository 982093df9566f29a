/// \file
/// Makes IR of another release readable by dropping the attributes and flags that ours refuses.
#pragma once

#include <string>

namespace amdgpulint {

/// Overwrites the keyword at \p Offset with spaces, with its argument, wherever it stands in \p
/// Text. With \p LacksArgument it is the keyword before \p Offset, and only where it has no
/// argument. Returns false if there is no such keyword. Lines and columns stay as they are.
bool blankForeignWord(std::string &Text, size_t Offset, bool LacksArgument);

} // namespace amdgpulint
