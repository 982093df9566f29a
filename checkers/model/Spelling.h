/// \file
/// An instruction that a repair adds.
#pragma once

#include <string>

namespace amdgpulint {

/// One new instruction in both notations, without indentation.
struct Spelling {
  std::string Assembly, Mir;
};

} // namespace amdgpulint
