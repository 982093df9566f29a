/// \file
/// The texts that LLVM's assembler reads, and which line asked for each: a macro's body, a
/// repetition or an included file.
///
/// LLVM does not tell which line invoked a macro, but it does tell when it has lexed a comment. So
/// every line of every file gets a comment that holds its own place, which also goes into each copy
/// of the line. The comment that was lexed last before a new text appears is on the line that
/// asked.
#pragma once

#include "driver/support/Outcome.h"

#include "llvm/Support/SourceMgr.h"

namespace amdgpulint {

class Expansions {
public:
  /// \p Text is the main file.
  Expansions(llvm::StringRef Text, llvm::StringRef Path);

  llvm::SourceMgr &sources() { return Sources; }
  llvm::StringRef mainText() const { return Main; }
  bool isInMain(const char *At) const { return At >= Main.begin() && At <= Main.end(); }

  /// Has the `.include` of \p Name that is being parsed read \p Text, which is that of \p Path.
  void supplyInclude(llvm::StringRef Name, llvm::StringRef Path, llvm::StringRef Text);
  /// Has the `.incbin` that is being parsed read its file as it is.
  void supplyBytes();

  void noteComment(const char *At);
  /// The lexer is at the end of a repetition by the time that it is expanded.
  void noteRepetition(const char *At);

  /// The place in the main file that led to \p At.
  const char *rootOf(const char *At);
  /// The lines from below that root down to the one of \p At, each with its arguments put in.
  std::vector<Region> stepsTo(const char *At) const;

private:
  struct Expansion {
    llvm::StringRef Text;
    const char *AskedAt, *Root;
  };

  std::unique_ptr<llvm::MemoryBuffer> withPlaces(llvm::StringRef Text, llvm::StringRef Path);
  void noteNewTexts();
  /// Null in the main file.
  const Expansion *expansionAt(const char *At) const;

  llvm::SourceMgr Sources;
  llvm::StringRef Main;
  std::vector<std::string> Files;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Included;
  unsigned KnownTexts = 1;
  /// By the end of their text.
  std::map<const char *, Expansion> Expanded;
  const char *LastComment, *Repetition = nullptr;
};

} // namespace amdgpulint
