/// \file
/// Notes, while LLVM assembles, where in the text each piece of code comes from.
#pragma once

#include "driver/input/mc/Assembler.h"
#include "driver/input/mc/Expansions.h"

#include "llvm/MC/MCObjectStreamer.h"

#include <deque>

namespace amdgpulint {

class StatementLog {
public:
  StatementLog(Expansions &Texts, llvm::MCObjectStreamer &Out);

  Expansions &texts() { return Texts; }

  /// Each is called before the statement at \p At emits anything.
  void noteCode(llvm::SMLoc At);
  void noteLabel(llvm::SMLoc At);
  void noteMeta(llvm::SMLoc At, const Opcode &Op);
  void noteComment(llvm::SMLoc At, llvm::StringRef Comment);
  /// LLVM has no way to ask for the folder of `.file 0`.
  void noteCompilationDir(llvm::StringRef Path) { CompilationDir = Path; }

  /// The statement that was noted last names a lane mask of that many registers.
  void noteLaneMask(unsigned Cells) { Entries.back().Where.MaskCells = Cells; }

  /// The line and column of \p At; for a place in an expansion, of what asked for it.
  Statement locate(llvm::SMLoc At);
  /// A hint that quotes the line of an error at \p At; empty unless that is in an expansion.
  std::string describeExpansion(llvm::SMLoc At) const;

  /// Once the object is written.
  void finish(Assembled &Into) const;

private:
  struct Entry {
    const llvm::MCFragment *Fragment;
    /// Its offset counts from the fragment.
    Statement Where;
    /// Null for code.
    const Opcode *Meta = nullptr;
    Register Defines;
    bool PrecedesLabel = false;
  };
  struct MetaComment {
    const char *At;
    const Opcode *Op;
    Register Defines;
  };

  Entry &add(llvm::SMLoc At);
  void addCommentsBefore(llvm::SMLoc At);

  Expansions &Texts;
  llvm::MCObjectStreamer &Out;
  std::string CompilationDir;
  std::vector<Entry> Entries;
  /// The lexer runs a line ahead of the statements.
  std::deque<MetaComment> Pending;
  /// In the main file.
  const char *LastComment;
  /// The entries from here on are remarks with no label after them yet.
  size_t FirstOpenRemark = 0;
};

} // namespace amdgpulint
