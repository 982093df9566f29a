/// \file
/// Comments in an input that waive one rule's findings on a line, in a function or in the file.
#pragma once

#include "driver/report/Report.h"

namespace amdgpulint {

class Suppressions {
public:
  /// Every comment that has this in it counts, so a file without it need not be parsed.
  static constexpr llvm::StringLiteral Marker = "amdgpu-lint:";

  enum class Scope : uint8_t { Line, Function, File };
  /// One rule that a comment names.
  struct Entry {
    unsigned Line = 0;
    /// `RULE` or `RULE/KIND`. Empty if the comment is malformed.
    std::string Rule;
    Scope Covers = Scope::Line;
    /// The comment's own line if that has code, else the next line that has.
    unsigned CodeLine = 0;
    bool Used = false;
  };

  /// \p Text is normalised, as `Source::text` is.
  Suppressions(llvm::StringRef Text, InputKind Kind);

  /// Whether a comment covers \p D. Marks those that do as used.
  bool waive(const LocatedFinding &D);
  llvm::ArrayRef<Entry> entries() const { return Entries; }

private:
  /// `Last` is 0 in assembly, where nothing marks the end of a function.
  struct Extent {
    unsigned First = 0, Last = 0;
  };
  void readComment(llvm::StringRef Comment, unsigned Line);
  bool waiveBetween(unsigned First, unsigned Last, Scope Covers, const std::string &Rule);

  /// In the order of their lines.
  std::vector<Entry> Entries;
  std::multimap<std::string, Extent> Functions;
  /// Indexes `Entries`.
  std::multimap<std::tuple<Scope, std::string, unsigned>, size_t> ByCodeLine;
};

/// Waives the findings that comments cover, and gives a notice for each comment that covers none.
void applySuppressions(Report &Verdict);

} // namespace amdgpulint
