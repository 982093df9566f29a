#include "driver/cli/Commands.h"

#include "driver/check/Lint.h"
#include "driver/fix/Fixing.h"
#include "driver/fix/Harm.h"
#include "driver/gate/Baseline.h"
#include "driver/gate/Options.h"
#include "driver/gate/Suppressions.h"
#include "driver/report/Formats.h"
#include "driver/report/Version.h"
#include "driver/run/Runner.h"
#include "driver/support/Files.h"
#include "driver/support/Printable.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace fs = llvm::sys::fs;

namespace amdgpulint {
namespace {

bool wantsColor(const Options &Opts) {
  if (Opts.Color != "auto")
    return Opts.Color == "always";
  return Opts.Output == "-" && llvm::sys::Process::StandardOutHasColors() &&
         llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

llvm::Error writeReport(const Report &Verdict, const Options &Opts) {
  return writeOutput(Opts.Output, Opts.Format == "json"    ? jsonReport(Verdict)
                                  : Opts.Format == "sarif" ? sarifReport(Verdict)
                                                           : textReport(Verdict, wantsColor(Opts)));
}

/// Whoever watches standard error learns why the exit status is not 0, wherever the report went.
void explainStatus(const Report &Verdict, const Options &Opts) {
  std::string Written = Opts.Output == "-" ? "/dev/stdout" : Opts.Output;
  if (Opts.Format == "text" && fs::equivalent(Written, "/dev/stderr"))
    return;
  constexpr size_t Most = 20;
  auto Gaps = Verdict.gaps();
  for (const auto &[In, Reason] : llvm::ArrayRef(Gaps).take_front(Most))
    tellUser(ProgramName + ": " + printableLines(In->Path + ": not checked: " + Reason));
  if (Gaps.size() > Most)
    tellUser(ProgramName + ": the report lists more that was not checked\n");
  if (Opts.Output != "-" && Verdict.exitStatus() != 0)
    tellUser(ProgramName + ": " + textSummary(Verdict) + "\n");
}

/// A slip on the command line must not cost the user a file.
llvm::Error checkDestinations(const Options &Opts, llvm::ArrayRef<Input> Inputs) {
  if (Opts.WriteBaseline == Opts.Output ||
      (!Opts.Emit.empty() && llvm::is_contained({Opts.Output, Opts.WriteBaseline}, Opts.Emit)))
    return llvm::createStringError("the report, the baseline and --emit need a file each");
  for (const std::string &Path : {Opts.Output, Opts.WriteBaseline, Opts.Emit}) {
    if (!fs::is_regular_file(Path))
      continue;
    auto IsIt = [&](const std::string &Read) { return fs::equivalent(Path, Read); };
    if (IsIt(Opts.Common.ComparedWith) ||
        llvm::any_of(Inputs, [&](const Input &In) { return IsIt(In.Path); }) ||
        (Path != Opts.WriteBaseline && llvm::any_of(Opts.Baselines, IsIt)))
      return llvm::createStringError("will not write over the input " + Path);
  }
  return llvm::Error::success();
}

/// A program that reads the report must not find an old one, or none, if the command is wrong.
llvm::Error reportNothingChecked(llvm::Error Cause, const Options &Opts) {
  std::string Reason = llvm::toString(std::move(Cause));
  std::vector<Input> Inputs;
  Inputs.reserve(Opts.Paths.size());
  for (const std::string &Path : Opts.Paths)
    Inputs.push_back({.Path = Path, .Problem = Reason});
  if (Opts.Format != "text" && !Inputs.empty() &&
      !llvm::errorToBool(checkDestinations(Opts, Inputs)))
    llvm::consumeError(writeReport(Report(Inputs), Opts));
  return llvm::createStringError(Reason);
}

/// A directory of libraries has some for the host alone. That is a fault only if it has no others.
void skipHostBinaries(std::vector<Input> &Inputs, const Options &Opts) {
  auto IsHostOnly = [](const Input &In) {
    return In.FoundInDirectory && !In.Checks.empty() && In.Checks.front().Result.HostOnly;
  };
  if (Opts.Share.Count == 1 && llvm::all_of(Inputs, IsHostOnly))
    return;
  for (Input &In : llvm::make_filter_range(Inputs, IsHostOnly)) {
    In.Skipped.push_back({0, "it holds no AMDGPU code"});
    In.Checks.clear();
  }
}

/// A mistyped filter would otherwise pass the gate.
void flagUnmatchedFilter(Report &Verdict, const Options &Opts) {
  if (Opts.Common.FunctionFilters.empty() || Opts.Share.Count > 1 || !Verdict.NotChecked.empty() ||
      Verdict.totals().Functions > 0)
    return;
  for (const Input &In : Verdict.Inputs)
    Verdict.NotChecked.push_back({&In, nullptr, {"no function in it matches --function"}});
}

llvm::Error useBaselines(Baseline Known, Report &Verdict, const Options &Opts) {
  // A run that went wrong must not wipe out the entries of what it did not check.
  if (Known.empty() && fs::is_regular_file(Opts.WriteBaseline) && !Verdict.NotChecked.empty())
    llvm::consumeError(loadBaselines(Opts.WriteBaseline).moveInto(Known));
  Baseline Undecided = applyBaseline(Known, Verdict, /*ReportMissingFiles=*/Opts.Share.Number == 1);
  if (Opts.WriteBaseline.empty())
    return llvm::Error::success();
  for (ReportedFinding &F : Verdict.Findings)
    if (!F.isWaived())
      F.WaivedBy = ReportedFinding::Waiver::Baseline;
  for (ReportedUnchecked &U : Verdict.NotChecked)
    U.Accepted |= Opts.AcceptUnchecked;
  return writeBaseline(Opts.WriteBaseline, Verdict, std::move(Undecided));
}

llvm::Error makeFixes(std::vector<Input> &Inputs, Report &Verdict, const Options &Opts) {
  RunLimits Limits{Opts.Jobs, Opts.TimeoutSeconds};
  if (Opts.Fix)
    fixFiles(Inputs, Verdict, Limits);
  if (!Opts.Emit.empty() && !Inputs.empty())
    emitRepaired(Inputs.front(), Verdict, Opts.Emit, Limits);
  return Opts.Diff ? writeOutput("-", diffFiles(Inputs, Verdict, Limits)) : llvm::Error::success();
}

} // namespace

llvm::Expected<int> check(Options Opts) {
  // Standard output holds the patch alone.
  if (Opts.Diff && Opts.Output == "-")
    Opts.Output = "/dev/stderr";
  Baseline Known;
  std::vector<Input> Inputs;
  if (llvm::Error Wrong = loadBaselines(Opts.Baselines).moveInto(Known))
    return reportNothingChecked(std::move(Wrong), Opts);
  if (llvm::Error Wrong = planChecks(Opts).moveInto(Inputs))
    return reportNothingChecked(std::move(Wrong), Opts);
  if (llvm::Error Wrong = checkDestinations(Opts, Inputs))
    return Wrong;

  bool Repairs = Opts.Fix || Opts.Diff || !Opts.Emit.empty();
  if (Repairs)
    holdTexts(Inputs);
  // The text report alone hands out no edits.
  runChecks(Inputs, Repairs || Opts.Format != "text" ? lintAndVetFixes : lint,
            {Opts.Jobs, Opts.TimeoutSeconds});

  skipHostBinaries(Inputs, Opts);
  Report Verdict(Inputs);
  flagUnmatchedFilter(Verdict, Opts);
  applySuppressions(Verdict);
  if (llvm::Error Failure = useBaselines(std::move(Known), Verdict, Opts))
    return Failure;
  if (llvm::Error Failure = makeFixes(Inputs, Verdict, Opts))
    return Failure;
  if (llvm::Error Failure = writeReport(Verdict, Opts))
    return Failure;
  explainStatus(Verdict, Opts);
  return Verdict.exitStatus();
}

} // namespace amdgpulint
