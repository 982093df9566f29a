/// \file
/// Hashes of what was found and where, without lines, registers or directories. Baselines hold
/// them: a change here needs a new version of their format.
#pragma once

#include "driver/run/Input.h"

namespace amdgpulint {

/// The first version hashed llc's arguments, the chip and every reason as they were spelled.
enum class BaselineVersion : uint8_t { First = 1, Current = 2 };

std::string shapeOf(const Input &In, const Check &From, const LocatedFinding &Found, Level Severity,
                    BaselineVersion Version = BaselineVersion::Current);

/// \p From is null if no check could be made. A function that a rule cannot check is the same gap
/// whatever the reason.
std::string shapeOf(const Input &In, const Check *From, const Unchecked &Gap,
                    BaselineVersion Version = BaselineVersion::Current);

/// The words of \p Reason that stay when paths, lines and addresses change.
std::vector<std::string> lastingWords(llvm::StringRef Reason);

} // namespace amdgpulint
