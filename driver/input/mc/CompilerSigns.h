/// \file
/// What shows, in the text of assembly, that LLVM wrote a function or a line.
#pragma once

#include "driver/input/mc/Assembler.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

class CompilerSigns {
public:
  explicit CompilerSigns(llvm::StringRef Text);

  /// Whether \p Where is a whole compiled function. \p Statements start with its own.
  bool showIn(const Span &Where, llvm::ArrayRef<Statement> Statements) const;
  FaultOrigin writerOf(unsigned Line) const;

private:
  /// The lines of the `.Lfunc_end` labels, and of the comments that name blocks.
  std::vector<unsigned> FunctionEnds, BlockComments;
  /// The lines on which inline assembly starts and ends, by turns.
  std::vector<unsigned> InlineBounds;
  bool HasLastSection = false, HasOwnSection = false, HasBlockLabel = false;
};

} // namespace amdgpulint
