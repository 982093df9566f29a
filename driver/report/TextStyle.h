/// \file
/// How the text report looks, and what its parts share.
#pragma once

#include "driver/support/Outcome.h"

#include "llvm/ADT/Twine.h"

namespace amdgpulint {

struct TextStyle {
  bool Color = false;
  /// `--all`: every finding, and not one of each cause.
  bool ListsAll = false;
  /// `--verbose`: all that is known of a finding, with its code as it stands.
  bool IsVerbose = false;

  /// A finding keeps within these, unless the report is verbose.
  static constexpr unsigned Columns = 120, Lines = 25;
  /// The parameters of ANSI's "select graphic rendition".
  static constexpr llvm::StringRef Bold = "1", Red = "1;31", Green = "1;32", Yellow = "1;33",
                                   Blue = "1;34";

  std::string paint(llvm::StringRef Rendition, const llvm::Twine &What) const {
    return (Color ? "\033[" + Rendition + "m" + What + "\033[0m" : What).str();
  }
};

/// `file:line:column`, as far as they are known. It is printable.
std::string position(const Region &R);

} // namespace amdgpulint
