/// \file
/// A command line for llc, without the program, the input and the output.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace amdgpulint {

class LlcArguments {
public:
  /// Leaves out the options that only say what llc is to write, and where. Refuses those with
  /// which it would compile nothing.
  static llvm::Expected<LlcArguments> parse(llvm::ArrayRef<std::string> Words);

  const std::vector<std::string> &words() const { return Words; }

  /// The last value given to `-Option`; empty if there is none.
  llvm::StringRef value(llvm::StringRef Option) const;
  /// For a flag, which may have a truth value.
  bool isOn(llvm::StringRef Option) const;
  /// The values of all its occurrences, split at the commas outside brackets.
  std::vector<std::string> list(llvm::StringRef Option) const;

  /// Every `-mattr`, as one list.
  std::string features() const;

  /// Replaces whatever value it had.
  void set(llvm::StringRef Option, llvm::StringRef Value);
  /// Gives it one more value.
  void add(llvm::StringRef Option, llvm::StringRef Value);
  /// Returns whether it was there.
  bool erase(llvm::StringRef Option);

  /// `run-pass` or `passes` if the passes are listed one by one, else empty.
  llvm::StringRef passListOption() const;
  /// Whether `-enable-new-pm` has llc build its own pipeline for the new pass manager.
  bool wantsNewPipeline() const;
  /// Whether the compile starts anywhere but at the first pass.
  bool startsLate() const;
  bool stopsEarly() const;

private:
  std::vector<std::string> Words;
};

} // namespace amdgpulint
