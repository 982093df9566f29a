#include "driver/report/Report.h"

#include "checkers/Checker.h"
#include "driver/report/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace amdgpulint {
namespace {

/// Baselines hold these: a change here needs a new version of their format.
std::string shapeOf(const Check &From, const Diagnostic &D) {
  std::vector<std::string> Parts = {llvm::sys::path::filename(From.Task.Path).str(),
                                    D.Rule,
                                    D.Function,
                                    D.Cpu,
                                    D.Signature,
                                    nameOf(D.Severity).str()};
  if (From.RunLine)
    llvm::append_range(Parts, From.Task.LlcArguments);
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(Parts, "\n")), /*LowerCase=*/true, 16);
}

void countFinding(const ReportedFinding &F, Totals &Sum) {
  if (F.isWaived())
    ++(F.WaivedBy == ReportedFinding::Waiver::Comment ? Sum.Suppressed : Sum.Baselined);
  else
    ++(F.Severity == Level::Error ? Sum.Errors : Sum.Warnings);
}

void countInput(const Input &In, Totals &Sum) {
  Sum.Files += llvm::any_of(In.Checks, [](const Check &C) {
    return C.Result.Functions > 0 || C.Result.NotChecked.empty();
  });
  for (const Skip &Skipped : In.Skipped)
    ++(Skipped.Line ? Sum.SkippedRunLines : Sum.SkippedFiles);
  for (const Check &C : In.Checks) {
    Sum.RunLines += C.RunLine != 0;
    Sum.Functions += C.Result.Functions;
    Sum.Instructions += C.Result.Instructions;
    Sum.RulesApplied.insert(C.Result.RulesApplied.begin(), C.Result.RulesApplied.end());
    for (const Checker *Rule : C.Task.Rules)
      Sum.RulesNotApplied.insert(Rule->name().str());
  }
}

} // namespace

std::string ReportedFinding::whereabouts() const {
  std::string Text = "function " + llvm::demangle(What->Function);
  if (!What->Cpu.empty())
    Text += ", " + What->Cpu;
  if (!What->CodeObject.empty())
    Text += ", code object " + What->CodeObject;
  if (What->At.Address)
    Text += ", address " + hexAddress(*What->At.Address);
  return Text;
}

std::string ReportedFinding::runLine() const {
  return "RUN line " + std::to_string(From->RunLine) + ": llc " +
         shellCommand(From->Task.LlcArguments);
}

std::string ReportedUnchecked::describe() const {
  std::string Text = RunLine ? "RUN line " + std::to_string(RunLine) + ": " : "";
  if (!What.Function.empty())
    Text += "function " + llvm::demangle(What.Function) + ": ";
  if (!What.Rule.empty())
    Text += What.Rule + ": ";
  return Text + What.Reason;
}

Report::Report(llvm::ArrayRef<Input> Inputs) : Inputs(Inputs) {
  for (const Input &In : Inputs) {
    if (!In.Problem.empty())
      NotChecked.push_back({&In, 0, {In.Problem}});
    llvm::StringMap<unsigned> Occurrences;
    for (const Check &C : In.Checks) {
      for (const Diagnostic &D : C.Result.Findings) {
        std::string Shape = shapeOf(C, D);
        auto Set = In.Levels.find(D.Rule);
        Level Severity = Set == In.Levels.end() ? D.Severity : Set->second;
        Findings.push_back({&In, &C, &D, Severity, Shape, ++Occurrences[Shape]});
      }
      for (const Unchecked &U : C.Result.NotChecked)
        NotChecked.push_back({&In, C.RunLine, U});
    }
  }
}

Totals Report::totals() const {
  Totals Sum;
  for (const Input &In : Inputs)
    countInput(In, Sum);
  for (const std::string &Rule : Sum.RulesApplied)
    Sum.RulesNotApplied.erase(Rule);
  for (const ReportedFinding &F : Findings)
    countFinding(F, Sum);
  return Sum;
}

int Report::exitStatus() const { return !NotChecked.empty() ? 2 : totals().Errors > 0 ? 1 : 0; }

llvm::StringRef nameOf(Level Severity) { return Severity == Level::Error ? "error" : "warning"; }

std::string hexAddress(uint64_t Address) { return "0x" + llvm::utohexstr(Address, true); }

std::string describe(const Blame &Guilty) {
  return Guilty.Pass + (Guilty.Observed ? " (observed: the fault first shows after this pass)"
                                        : " (inferred, not observed)");
}

std::string describe(const Fix &Cure) {
  return Cure.Description + (Cure.Applied            ? " (applied)"
                             : !Cure.Refusal.empty() ? " (not applied: " + Cure.Refusal + ")"
                             : !Cure.Edits.empty()   ? " (apply with --fix)"
                                                     : "");
}

} // namespace amdgpulint
