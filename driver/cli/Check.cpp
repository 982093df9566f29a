#include "driver/cli/Check.h"

#include "driver/Lint.h"
#include "driver/cli/Plan.h"
#include "driver/report/Formats.h"
#include "driver/report/OutputFile.h"
#include "driver/run/Runner.h"

#include "llvm/Support/Process.h"

namespace amdgpulint {
namespace {

bool wantsColor(const Options &Opts) {
  if (Opts.Color != "auto")
    return Opts.Color == "always";
  return Opts.Output == "-" && llvm::sys::Process::StandardOutHasColors() &&
         llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

std::string render(const Report &Verdict, const Options &Opts) {
  if (Opts.Format == "json")
    return jsonReport(Verdict);
  return textReport(Verdict, wantsColor(Opts));
}

} // namespace

llvm::Expected<int> check(const Options &Opts) {
  llvm::Expected<std::vector<Input>> Inputs = plan(Opts);
  if (!Inputs)
    return Inputs.takeError();
  runChecks(*Inputs, lint, {Opts.Jobs, Opts.TimeoutSeconds});
  Report Verdict(*Inputs);
  if (llvm::Error Failure = writeOutput(Opts.Output, render(Verdict, Opts)))
    return Failure;
  return Verdict.exitStatus();
}

} // namespace amdgpulint
