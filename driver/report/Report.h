/// \file
/// What a whole run came to: the one thing that every format prints.
#pragma once

#include "driver/run/Input.h"

#include <functional>

namespace amdgpulint {

struct ReportedFinding {
  const Input *In;
  const Check *From;
  const LocatedFinding *What;
  /// After the project file's `levels`.
  Level Severity;
  /// A hash of what was found and where, without lines, registers or directories.
  std::string Shape;
  /// From 1, among the input's findings of that shape.
  unsigned Occurrence = 1;
  enum class Waiver : uint8_t { None, Comment, Baseline } WaivedBy = Waiver::None;

  std::string fingerprint() const { return Shape + ":" + std::to_string(Occurrence); }
  /// The shape that it had if its evidence was once graded otherwise.
  std::string shapeAtOtherLevel() const;
  bool isWaived() const { return WaivedBy != Waiver::None; }
  /// The function, the chip, and in a binary the code object and the address.
  std::string whereabouts() const;
  /// The `RUN:` line that it was found under, with that line's arguments.
  std::string runLine() const;
};

struct ReportedUnchecked {
  const Input *In;
  /// Null if no check could be made.
  const Check *From;
  Unchecked What;
  /// The baseline accepts it, so it does not count towards the exit status.
  bool Accepted = false;

  unsigned runLine() const { return From ? From->RunLine : 0; }
  /// As `ReportedFinding::Shape`.
  std::string shape() const;
  /// The reason, with the function, the rule and the `RUN:` line that it is about.
  std::string describe(size_t OtherFunctions = 0) const;
};

/// A waiver that no longer waives anything. It fails no gate.
struct Notice {
  /// `unused-suppression` or `stale-baseline-entry`.
  std::string Kind;
  std::string File;
  unsigned Line = 0;
  std::string Message;
};

struct Totals {
  /// Those in which something was checked.
  uint64_t Files = 0;
  uint64_t Functions = 0, Instructions = 0;
  uint64_t Errors = 0, Warnings = 0, Suppressed = 0, Baselined = 0, Fixed = 0;
  /// Inputs with something that was not checked, and such things that the baseline accepts.
  uint64_t Incomplete = 0, Accepted = 0;
  uint64_t RunLines = 0, SkippedRunLines = 0, SkippedFiles = 0;
  Coverage Compared;
  /// The selected rules that applied to some function, and those that applied to none.
  std::set<std::string> RulesApplied, RulesNotApplied;
};

struct Report {
  /// Points into \p Inputs, whose checks have been run.
  explicit Report(llvm::ArrayRef<Input> Inputs);

  llvm::ArrayRef<Input> Inputs;
  std::vector<ReportedFinding> Findings;
  std::vector<ReportedUnchecked> NotChecked, NotCompared;
  std::vector<Notice> Notices;

  auto activeFindings() const {
    return llvm::make_filter_range(Findings, std::not_fn(&ReportedFinding::isWaived));
  }
  /// What was not checked and is not accepted, with one entry for functions that share a reason.
  std::vector<std::pair<const Input *, std::string>> gaps() const;
  /// How much was compared by running it, then why the rest was not, the commonest reason first.
  /// Each is one line. Empty if no rule tried.
  std::vector<std::string> coverageLines() const;
  Totals totals() const;
  int exitStatus() const;
};

llvm::StringRef nameOf(Level Severity);
std::string hexAddress(uint64_t Address);
std::string describe(const Blame &Guilty);
/// As JSON and SARIF spell it.
llvm::StringRef nameOf(FaultOrigin Origin);
/// In plain words, with what to do next.
llvm::StringRef describe(FaultOrigin Origin);
std::string describe(const Citation &Ground);
std::string describe(const Fix &Cure);

std::string textReport(const Report &Verdict, bool Color);
/// The text report's last line.
std::string textSummary(const Report &Verdict);
/// As share/report.schema.json describes it.
std::string jsonReport(const Report &Verdict);
std::string sarifReport(const Report &Verdict);

/// Whether \p Bytes are a report in any of these forms.
bool isReport(llvm::StringRef Bytes);

} // namespace amdgpulint
