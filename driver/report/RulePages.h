/// \file
/// The pages in `rules/`, compiled in, and what `explain` prints of them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace amdgpulint {

struct RulePage {
  llvm::StringRef Markdown;

  /// The sentence under the title, on one line.
  std::string summary() const;
  /// The first paragraph of "Why it matters", on one line.
  std::string rationale() const;
};

/// An empty page for a rule that has none.
RulePage pageOf(llvm::StringRef Rule);

/// What `explain` prints for `RULE`: its page and its kinds. For `RULE/KIND`, that kind alone.
std::string explanationOf(llvm::StringRef Name);

/// Each rule's summary, and a Markdown table of the kinds of input that it applies to.
std::string rulesOverview();

} // namespace amdgpulint
