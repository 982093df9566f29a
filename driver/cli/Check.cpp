#include "driver/cli/Commands.h"

#include "driver/check/Lint.h"
#include "driver/fix/Fixing.h"
#include "driver/fix/Harm.h"
#include "driver/gate/Baseline.h"
#include "driver/gate/KnownCauses.h"
#include "driver/gate/Options.h"
#include "driver/gate/Reference.h"
#include "driver/gate/Suppressions.h"
#include "driver/gate/TritonKernels.h"
#include "driver/input/ir/IrText.h"
#include "driver/report/Causes.h"
#include "driver/report/Version.h"
#include "driver/run/Runner.h"
#include "driver/support/Files.h"
#include "driver/support/Paths.h"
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
  return streamOutput(Opts.Output, [&](llvm::raw_ostream &Out) {
    if (Opts.Format == "json")
      writeJsonReport(Verdict, Out);
    else if (Opts.Format == "sarif")
      writeSarifReport(Verdict, Out);
    else
      writeTextReport(Verdict, {wantsColor(Opts), Opts.All, Opts.Verbose}, Out);
  });
}

/// Says on standard error why the exit status is not 0, unless the report is there already.
void explainStatus(const Report &Verdict, const Options &Opts) {
  std::string Written = Opts.Output == "-" ? "/dev/stdout" : Opts.Output;
  if (Opts.Format == "text" && fs::equivalent(Written, "/dev/stderr"))
    return;
  constexpr size_t Most = 20;
  auto Gaps = describeGaps(Verdict);
  for (const auto &[In, Reason] : llvm::ArrayRef(Gaps).take_front(Most))
    tellUser(ProgramName + ": " + printableLines(In->Path + ": not checked: " + Reason));
  if (Gaps.size() > Most)
    tellUser(ProgramName + ": the report lists more that was not checked\n");
  if (Opts.Output != "-" && Verdict.exitStatus() != 0)
    tellUser(ProgramName + ": " + textSummary(Verdict) + "\n");
}

/// An option whose value was forgotten takes the first input for it, which must not be lost.
llvm::Error checkDestinations(const Options &Opts, llvm::ArrayRef<Input> Inputs) {
  auto IsAssembly = [&](llvm::StringRef Bytes) {
    auto Old = llvm::expectedToOptional(Source::fromText(Opts.Emit, Bytes));
    return Old && Old->kind() == InputKind::Assembly;
  };
  using Test = llvm::function_ref<bool(llvm::StringRef)>;
  std::set<std::string> Taken;
  for (auto [Path, Kind, IsOfKind] :
       {std::tuple(Opts.Output, "a report", Test(isReport)),
        std::tuple(Opts.WriteBaseline, "a baseline", Test(isBaseline)),
        std::tuple(Opts.Emit, "assembly", Test(IsAssembly))}) {
    if (Path.empty())
      continue;
    if (!Taken.insert(realPath(Path)).second && Path != "/dev/null")
      return llvm::createStringError("the report, the baseline and --emit need a file each");
    auto IsIt = [&](const std::string &Read) { return fs::equivalent(Path, Read); };
    if (fs::is_regular_file(Path) &&
        (IsIt(Opts.Common.ComparedWith) ||
         llvm::any_of(Inputs, [&](const Input &In) { return IsIt(In.Path); }) ||
         (Path != Opts.WriteBaseline && llvm::any_of(Opts.Baselines, IsIt))))
      return llvm::createStringError("will not write over the input " + Path);
    if (llvm::Error Precious = checkReplaceable(Path, Kind, IsOfKind))
      return Precious;
  }
  return llvm::Error::success();
}

/// A wrong command still writes its JSON or SARIF, so that no program reads last time's.
llvm::Error reportNothingChecked(llvm::Error Cause, const Options &Opts) {
  std::string Reason = llvm::toString(std::move(Cause));
  std::vector<Input> Inputs;
  Inputs.reserve(Opts.Paths.size());
  for (const std::string &Path : Opts.Paths)
    Inputs.push_back({.Path = Path, .Problem = Reason});
  if (Inputs.empty() && !Opts.BuildDirectory.empty())
    Inputs.push_back({.Path = Opts.BuildDirectory, .Problem = Reason});
  if (Opts.Format != "text" && !Inputs.empty() &&
      !llvm::errorToBool(checkDestinations(Opts, Inputs)))
    llvm::consumeError(writeReport(Report(Inputs), Opts));
  return llvm::createStringError(Reason);
}

/// A directory or a build may hold files for the host or for other chips, and a build may compile
/// one file for each in turn. They are skipped, as long as there is also something else.
void skipOffTarget(std::vector<Input> &Inputs, const Options &Opts) {
  auto IsOff = [](const Check &C) { return C.Result.IsOffTarget; };
  auto IsWhollyOff = [&](const Input &In) {
    return !In.Checks.empty() && llvm::all_of(In.Checks, IsOff);
  };
  if (Opts.Share.Count == 1 && llvm::all_of(Inputs, IsWhollyOff))
    return;
  for (Input &In : Inputs) {
    if (IsWhollyOff(In) && !In.FoundInDirectory)
      continue;
    if (IsWhollyOff(In))
      In.Skipped.push_back({0, In.Checks.front().Result.NotChecked.front().Reason});
    llvm::erase_if(In.Checks, IsOff);
  }
}

/// Why a file in which nothing went wrong had no function checked.
std::string whyNothingChecked(const Input &In) {
  if (In.Checks.empty() && In.Skipped.front().Line)
    return "its RUN lines are all skipped (line " + std::to_string(In.Skipped.front().Line) + ": " +
           In.Skipped.front().Reason + "); give llc's arguments, or --no-run-lines";
  if (In.Checks.empty())
    return In.Skipped.front().Reason;
  std::optional<Source> Code = llvm::expectedToOptional(In.open());
  bool MayDefine = Code && Code->kind() == InputKind::Bitcode;
  if (Code && Code->kind() == InputKind::Ir)
    MayDefine = !IrText(Code->text()).functions().empty();
  return MayDefine ? "llc emits no function for it: it drops those that are unused, or need a "
                     "feature that the chip lacks"
                   : "it holds no function";
}

/// Exit status 0 must not mean that nothing was looked at. A directory may hold files with nothing
/// to check, and a shard may hold none of the files that a filter or a rule is meant for.
void flagEmptyChecks(Report &Verdict, const Options &Opts) {
  auto Flag = [&](const Input &In, const std::string &Reason) {
    Verdict.NotChecked.push_back({&In, nullptr, {Reason}});
  };
  Totals Sum = Verdict.totals();
  bool IsWholeRun = Opts.Share.Count == 1 && Verdict.NotChecked.empty();
  bool Filters = !Opts.Common.FunctionFilters.empty();
  for (const Input &In : Verdict.Inputs) {
    bool IsEmpty = In.Problem.empty() && llvm::all_of(In.Checks, [](const Check &C) {
                     return !C.Result.Functions && C.Result.NotChecked.empty();
                   });
    if (IsEmpty && !In.FoundInDirectory && (!Filters || In.Checks.empty()))
      Flag(In, whyNothingChecked(In));
    else if (IsWholeRun && Filters && !Sum.Functions)
      Flag(In, "no function in it matches --function");
    else if (IsWholeRun && !IsEmpty && Sum.RulesApplied.empty())
      Flag(In, "no selected rule applies to it; `amdgpu-lint explain` shows which rules do");
  }
}

/// The directories of which this run checks every file.
std::vector<std::string> wholeDirectories(const Options &Opts) {
  std::vector<std::string> Directories;
  if (Opts.Share.Count == 1)
    llvm::copy_if(Opts.Paths, std::back_inserter(Directories),
                  [](const std::string &Path) { return fs::is_directory(Path); });
  return Directories;
}

llvm::Error applyWaivers(Baseline Known, Report &Verdict, const Options &Opts) {
  applySuppressions(Verdict);
  // A run that went wrong must not wipe out the entries of what it did not check.
  if (Known.empty() && fs::is_regular_file(Opts.WriteBaseline) && !Verdict.NotChecked.empty())
    llvm::consumeError(loadBaselines(Opts.WriteBaseline).moveInto(Known));
  Baseline Undecided = applyBaseline(Known, Verdict, /*ReportMissingFiles=*/Opts.Share.Number == 1);
  applyKnownCauses(Verdict, wholeDirectories(Opts));
  if (Opts.WriteBaseline.empty())
    return llvm::Error::success();
  for (ReportedFinding &F : Verdict.Findings)
    if (!F.isWaived())
      F.WaivedBy = Waiver::Baseline;
  for (ReportedUnchecked &U : Verdict.NotChecked)
    if (!U.isAccepted() && Opts.AcceptUnchecked)
      U.AcceptedBy = Waiver::Baseline;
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
  Opts.Common.WantsListings = Opts.Format != "json";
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
  RunLimits Limits{Opts.Jobs, Opts.TimeoutSeconds, /*Shelves=*/!Repairs};
  // The text report alone hands out no edits.
  runChecks(Inputs, Repairs || Opts.Format != "text" ? lintAndVetFixes : lint, Limits);

  skipOffTarget(Inputs, Opts);
  skipForeignTritonIr(Inputs);
  Report Verdict(Inputs);
  // Each file gets its own fix.
  if (!Repairs && Opts.ReferenceLlc.empty())
    dropTritonRepeats(Verdict);
  flagEmptyChecks(Verdict, Opts);
  Verdict.FailsOnStale = Opts.FailOnStale;
  if (llvm::Error Failure = applyWaivers(std::move(Known), Verdict, Opts))
    return Failure;
  std::vector<Input> Reference;
  if (!Opts.ReferenceLlc.empty()) {
    Reference = planReference(Verdict, Opts.ReferenceLlc);
    runChecks(Reference, lint, Limits);
    applyReference(Reference, Verdict);
    if (!Repairs)
      dropTritonRepeats(Verdict);
  }
  if (llvm::Error Failure = makeFixes(Inputs, Verdict, Opts))
    return Failure;
  if (llvm::Error Failure = writeReport(Verdict, Opts))
    return Failure;
  explainStatus(Verdict, Opts);
  return Verdict.exitStatus();
}

} // namespace amdgpulint
