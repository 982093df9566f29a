/// \file
/// What is read from the text of assembly, before or beside assembling it.
#pragma once

#include "checkers/model/Target.h"
#include "driver/support/AssemblerOptions.h"
#include "driver/support/Outcome.h"

namespace amdgpulint {

struct AssemblyPart {
  /// Its lines have the numbers that they have in the file.
  std::string Text;
  /// What its directives say, or the chip that was asked for if they name none.
  Target Chip;
};

/// All of \p Text, unless it is a bundle as `hipcc -S` writes: then its GPU parts, or those for
/// \p Asked if that names a chip.
std::vector<AssemblyPart> partsOfAssembly(llvm::StringRef Text, llvm::StringRef Path,
                                          const Target &Asked, const AssemblerOptions &Options);

/// The chip that \p Text seems to name without being assembled, or the last of them; empty if none.
std::string cpuOfAssembly(llvm::StringRef Text);

/// \p Line from its first word on, past the number that a profiler or `cat -n` puts before it.
llvm::StringRef withoutLineNumber(llvm::StringRef Line);

/// Assembly, line for line, for what `llvm-objdump -d` prints or for numbered lines. The text of an
/// instruction counts, not the encoding beside it, since people edit only the text.
std::string assemblyOfListing(llvm::StringRef Listing, const Target &Chip);

/// The lines of \p Text, from 1, that branch to a block that is only `unreachable`. It has no code,
/// so only LLVM's comment on its label tells that such a branch does not lead into the next block.
std::set<unsigned> linesOfDeadEnds(llvm::StringRef Text);

/// Sets the columns of \p Line to the statement that starts at byte \p Start of its text, or to the
/// operand \p OperandIndex of \p I if the text shows that one.
void setColumns(Region &Line, size_t Start, const Instruction &I,
                std::optional<unsigned> OperandIndex);

/// Without comments and strings, but for the names of sections, and with its lines in place.
std::string withoutComments(llvm::StringRef Text);

struct PreprocessorLine {
  unsigned Number;
  /// Without its `#`.
  llvm::StringRef Directive;
};

/// The first line that is meant for the C preprocessor, though an assembler takes it for a comment.
std::optional<PreprocessorLine> findPreprocessorLine(llvm::StringRef Text, llvm::StringRef Path);

} // namespace amdgpulint
