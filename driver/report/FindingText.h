/// \file
/// One finding as text: its code with marks, and remarks below.
#pragma once

#include "driver/report/Report.h"
#include "driver/support/LineTable.h"

namespace amdgpulint {

/// The text that findings point into. It reads an input once for a run of its findings.
class QuotedFiles {
public:
  struct File {
    /// Empty for a file that is neither the input nor a listing.
    LineTable Lines;
    bool IsMir = false;
  };
  const File &find(const ReportedFinding &F, const std::string &Name);

private:
  const Check *CachedFor = nullptr;
  std::optional<Source> Opened;
  std::map<std::string, std::pair<std::string, File>> Files;
};

/// \p Count is a last remark on the finding's cause, and may be empty. \p IsTerse leaves out
/// the lines of context.
std::string findingText(const ReportedFinding &F, llvm::StringRef Count, TextStyle Style,
                        bool IsTerse, QuotedFiles &Files);

} // namespace amdgpulint
