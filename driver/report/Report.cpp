#include "driver/report/Report.h"

#include "checkers/Checker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace amdgpulint {
namespace {

/// Baselines hold these: a change here needs a new version of their format.
std::string shapeOf(const Check &From, const Diagnostic &D) {
  std::vector<std::string> Parts = {llvm::sys::path::filename(From.Task.Path).str(), D.Rule,
                                    D.Function, D.Cpu, D.Signature};
  if (From.RunLine)
    llvm::append_range(Parts, From.Task.LlcArguments);
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(Parts, "\n")), /*LowerCase=*/true, 16);
}

void countFinding(const ReportedFinding &F, Totals &Sum) {
  if (F.isWaived())
    ++(F.WaivedBy == ReportedFinding::Waiver::Comment ? Sum.Suppressed : Sum.Baselined);
  else
    ++(F.What->Severity == Level::Error ? Sum.Errors : Sum.Warnings);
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
        Findings.push_back({&In, &C, &D, Shape, ++Occurrences[Shape]});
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

} // namespace amdgpulint
