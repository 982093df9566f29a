/// \file
/// What a whole run came to: the one thing that every format prints.
#pragma once

#include "driver/report/TextStyle.h"
#include "driver/run/Input.h"

#include <functional>

namespace amdgpulint {

/// What the findings that come from one bug have in common. All but the rule may be empty.
struct Cause {
  std::string Rule, Kind, Pass, Family;
  FaultOrigin Origin;

  std::string name() const { return fullName(Rule, Kind); }
  auto operator<=>(const Cause &) const = default;
};

/// `gfx9` for gfx90a. Empty if the chip is not known.
std::string familyOf(llvm::StringRef Cpu);
/// One name for a pass under both of llc's pass managers.
std::string passInCause(llvm::StringRef Pass);

/// What keeps a finding, or something that was not checked, from failing the gate.
enum class Waiver : uint8_t { None, Comment, Baseline, Project, Reference };

struct ReportedFinding {
  const Input *In;
  const Check *From;
  /// Among the findings of that check.
  size_t Index;
  /// After the project file's `levels`.
  Level Severity;
  /// One object for all findings of that cause in a report.
  std::shared_ptr<const Cause> Behind;
  /// From `shapeOf`.
  std::string Shape;
  /// From 1, among the input's findings of that shape.
  unsigned Occurrence = 1;
  Waiver WaivedBy = Waiver::None;
  /// The link that the project file gives, if that waives it.
  llvm::StringRef Bug;

  /// It lasts as long as `Check::details`.
  const LocatedFinding &what() const { return From->details().Findings[Index]; }
  std::string fingerprint() const { return Shape + ":" + std::to_string(Occurrence); }
  bool isWaived() const { return WaivedBy != Waiver::None; }
  /// A run that makes fixes shelves nothing.
  bool isFixed() const { return !From->Store && what().Cure && what().Cure->Applied; }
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
  Waiver AcceptedBy = Waiver::None;

  bool isAccepted() const { return AcceptedBy != Waiver::None; }
  /// The function's chip, else the one that the check names. It may be empty.
  std::string cpu() const;
  unsigned runLine() const { return From ? From->RunLine : 0; }
  /// As `ReportedFinding::Shape`.
  std::string shape() const;
  /// The reason, with the function, the rule and the `RUN:` line that it is about.
  std::string describe(size_t OtherFunctions = 0) const;
};

/// About a waiver that does not do its work, or a check that was left out. It fails no gate, but
/// see `Report::FailsOnStale`.
struct Notice {
  /// One of those in `share/report.schema.json`.
  std::string Kind;
  std::string File;
  unsigned Line = 0;
  std::string Message;
};

struct Totals {
  /// Those in which something was checked.
  uint64_t Files = 0;
  uint64_t Functions = 0, Instructions = 0;
  uint64_t Errors = 0, Warnings = 0, Fixed = 0;
  /// Findings, and things that were not checked.
  std::map<Waiver, uint64_t> Waived, Accepted;
  /// Inputs with something that was not checked and is not accepted.
  uint64_t Incomplete = 0;
  /// Entries of the baseline and of the project file.
  uint64_t Stale = 0;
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
  /// What only the reference compiler has.
  std::vector<ReportedFinding> Cured;
  std::vector<Notice> Notices;
  bool FailsOnStale = false;

  auto activeFindings() const {
    return llvm::make_filter_range(Findings, std::not_fn(&ReportedFinding::isWaived));
  }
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

void writeTextReport(const Report &Verdict, TextStyle Style, llvm::raw_ostream &Out);
/// The text report's last line.
std::string textSummary(const Report &Verdict);
/// As share/report.schema.json describes it.
void writeJsonReport(const Report &Verdict, llvm::raw_ostream &Stream);
void writeSarifReport(const Report &Verdict, llvm::raw_ostream &Stream);

/// Whether \p Bytes are a report in any of these forms.
bool isReport(llvm::StringRef Bytes);

} // namespace amdgpulint
