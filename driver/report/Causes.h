/// \file
/// Groups what a run has found, or could not check, by what lies behind it.
#pragma once

#include "driver/report/Report.h"

#include "llvm/ADT/SetVector.h"

namespace amdgpulint {

template <typename Item> struct Group {
  /// In the order of the report. Never empty.
  std::vector<const Item *> Members;

  const Item &first() const { return *Members.front(); }
  std::vector<llvm::StringRef> files() const {
    llvm::SetVector<llvm::StringRef, std::vector<llvm::StringRef>> Paths;
    for (const Item *Each : Members)
      Paths.insert(Each->In->Path);
    return Paths.takeVector();
  }
};

/// The findings of one `Cause`.
struct FindingGroup : Group<ReportedFinding> {
  /// The first error that is not fixed, or the first finding.
  const ReportedFinding &example() const;
  /// An error if any member is.
  Level severity() const;
};

/// The findings that are not waived. Causes with errors come first, then the commonest.
std::vector<FindingGroup> groupByCause(llvm::ArrayRef<ReportedFinding> Findings);
/// The gaps that are not accepted, by rule, reason and chip family. The commonest come first.
std::vector<Group<ReportedUnchecked>> groupByCause(llvm::ArrayRef<ReportedUnchecked> Gaps);

/// "3 files: a.ll, b.ll and 1 other", in about \p Columns.
std::string namedFiles(llvm::ArrayRef<llvm::StringRef> Files, size_t Columns);

/// What was not checked and is not accepted, as pairs of a file and a reason. Functions that share
/// a reason under one check have one entry. Unless \p ListsAll, so has all that shares a cause.
std::vector<std::pair<const Input *, std::string>> describeGaps(const Report &Verdict,
                                                                bool ListsAll = false);

} // namespace amdgpulint
