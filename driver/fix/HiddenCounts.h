/// \file
/// Finds in the text of assembly the byte counts that leave no trace in the assembled code.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace amdgpulint {

/// A place in the text.
struct LineInSection {
  unsigned Line = 0;
  /// Empty if the text does not tell.
  std::string Section;

  bool mayBeIn(llvm::StringRef Name) const { return Section.empty() || Section == Name; }
};

/// Arithmetic on a label, in data or as an absolute address.
struct LabelOffset {
  unsigned Line = 0;
  LineInSection Label;
  /// Known only for a label plus or minus a number.
  std::optional<int32_t> Bytes;
};

/// A line that may count bytes, depending on symbols that another build may set otherwise.
struct ConditionalCount : LineInSection {
  /// The conditional is in a macro, so the line may give code and still skip the count.
  bool IsInMacro = false;
};

struct HiddenCounts {
  std::vector<LabelOffset> Offsets;
  std::vector<ConditionalCount> Conditional;
};

HiddenCounts findHiddenCounts(llvm::StringRef Text);

} // namespace amdgpulint
