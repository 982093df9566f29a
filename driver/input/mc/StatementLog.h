/// \file
/// Notes, while LLVM assembles, where in the text each piece of code comes from.
#pragma once

#include "driver/input/mc/Assembler.h"

#include "llvm/MC/MCObjectStreamer.h"
#include "llvm/Support/SourceMgr.h"

#include <deque>

namespace amdgpulint {

/// LLVM does not tell which line invoked a macro, but it does tell when it has lexed a comment.
/// So every line gets one, and the latest that lies in the text itself is the line being expanded.
std::unique_ptr<llvm::MemoryBuffer> withCommentOnEachLine(llvm::StringRef Text,
                                                          llvm::StringRef Path);

class StatementLog {
public:
  StatementLog(const llvm::SourceMgr &Sources, llvm::MCObjectStreamer &Out);

  /// Each is called before the statement at \p At emits anything.
  void noteCode(llvm::SMLoc At);
  void noteLabel(llvm::SMLoc At);
  void noteMeta(llvm::SMLoc At, const Opcode &Op);
  void noteComment(llvm::SMLoc At, llvm::StringRef Comment);
  /// The lexer is at the end of a repetition by the time that it is expanded.
  void noteRepetition(llvm::SMLoc At);
  /// LLVM has no way to ask for the folder of `.file 0`.
  void noteCompilationDir(llvm::StringRef Path) { CompilationDir = Path; }

  /// The statement that was noted last names a lane mask of that many registers.
  void noteLaneMask(unsigned Cells) { Entries.back().Where.MaskCells = Cells; }

  /// Whether \p At lies in the text itself, and not in an expansion or an included file.
  bool isInText(const char *At) const { return At >= Text.begin() && At <= Text.end(); }
  /// The line and column of \p At; for a place in an expansion, of what asked for it.
  Statement locate(llvm::SMLoc At);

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

  const llvm::SourceMgr &Sources;
  llvm::MCObjectStreamer &Out;
  const llvm::StringRef Text;
  std::string CompilationDir;
  std::vector<Entry> Entries;
  /// The lexer runs a line ahead of the statements.
  std::deque<MetaComment> Pending;
  const char *LastComment;
  /// The latest repetition in the text itself, and the last comment when its expansion began.
  const char *Repetition = nullptr, *RepetitionEnd = nullptr;
  /// The entries from here on are remarks with no label after them yet.
  size_t FirstOpenRemark = 0;
};

} // namespace amdgpulint
