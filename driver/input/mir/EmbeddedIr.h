/// \file
/// The few facts that we need from the IR at the top of a MIR file. They are picked from its text,
/// because LLVM's parser refuses the IR of some other releases.
#pragma once

#include "checkers/model/Function.h"
#include "driver/support/Outcome.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {

class EmbeddedIr {
public:
  /// \p Text must outlive this.
  explicit EmbeddedIr(llvm::StringRef Text = "");

  llvm::StringRef triple() const { return Triple; }
  Convention conventionOf(llvm::StringRef FunctionName) const;
  /// The value of a string attribute, such as `target-cpu`; empty if the function has none.
  llvm::StringRef attributeOf(llvm::StringRef FunctionName, llvm::StringRef Key) const;
  bool hasAttribute(llvm::StringRef FunctionName, llvm::StringRef Key) const;
  /// From `define` to the closing brace; empty if the function is not defined.
  llvm::StringRef bodyOf(llvm::StringRef FunctionName) const;
  /// The line that defines `!9`; a node that is written in place is its own text.
  llvm::StringRef node(llvm::StringRef Reference) const;
  /// For `!9` or `!DILocation(...)`.
  std::optional<Region> sourceOf(llvm::StringRef DebugLocation) const;

private:
  llvm::StringRef attributeGroupOf(llvm::StringRef FunctionName) const;

  llvm::StringRef Text, Triple;
  /// Whole lines, by function name, by `#0`, and by `!0`.
  llvm::StringMap<llvm::StringRef> Definitions, AttributeGroups, Metadata;
};

} // namespace amdgpulint
