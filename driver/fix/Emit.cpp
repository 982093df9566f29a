#include "driver/fix/Fixing.h"

#include "driver/check/Lint.h"
#include "driver/fix/Harm.h"
#include "driver/input/ir/IrModule.h"
#include "driver/support/Files.h"

namespace amdgpulint {
namespace {

constexpr const char *AssemblyKey = "assembly";

Outcome printAssembly(const Job &Task, const Source &Code) {
  if (!Code.isCompilable())
    return {.NotChecked = {{"it is not something that llc compiles"}}};
  llvm::Expected<std::string> Assembly = compileToAssembly(Task, Code);
  if (!Assembly)
    return {.NotChecked = {{llvm::toString(Assembly.takeError())}}};
  return {.Listings = {{AssemblyKey, std::move(*Assembly)}}};
}

bool isCured(const LocatedFinding &D) { return hasEdits(D) && D.Cure->Refusal.empty(); }

llvm::Error uncured(const LocatedFinding &D, const std::string &Because) {
  return llvm::createStringError("a finding of " + D.Rule + " in " + D.Function + " " + Because);
}

/// Fails for a finding that is left in the source but is not found in the assembly, where its cure
/// could not be verified.
llvm::Error checkAllShow(llvm::ArrayRef<FindingRef> InSource,
                         llvm::ArrayRef<FindingRef> InAssembly) {
  std::multiset<std::pair<std::string, std::string>> Shown;
  for (const FindingRef &C : InAssembly)
    Shown.emplace(C.What->Rule, C.What->Function);
  for (const FindingRef &C : InSource)
    if (!isCured(*C.What) && !Shown.extract({C.What->Rule, C.What->Function}))
      return uncured(*C.What, "has no cure in the source, and cannot be seen in the assembly");
  return llvm::Error::success();
}

llvm::Expected<std::string> repairedAssembly(const Input &In, llvm::ArrayRef<FindingRef> Errors,
                                             const std::string &Path, RunLimits Limits) {
  if (!In.Commands.empty())
    return llvm::createStringError("it takes IR or MIR, not a source file");
  if (In.Checks.size() != 1)
    return llvm::createStringError("it takes one set of llc arguments");
  llvm::Expected<Source> Code = In.open();
  if (!Code)
    return Code.takeError();
  if (llvm::Error Failure = firstGap(In))
    return Failure;
  Job Task = In.Checks.front().Task;
  Task.WantsBlame = false;
  // Only text can be cured in the source, and only the embedded LLVM is sure to read ours.
  if (Code->kind() == InputKind::Bitcode && Task.Llc.empty() && !Errors.empty()) {
    llvm::Expected<std::string> Text = printedIr(*Code);
    if (!Text)
      return Text.takeError();
    Input AsText = checkText(In.Path, *Text, Task, lint, Limits);
    return repairedAssembly(AsText, errorsOf(AsText), Path, Limits);
  }
  std::string Bytes = Code->bytes().getBuffer().str();
  if (In.HeldBytes && Code->isText())
    Bytes = repair(In, Errors, Limits).bytes();
  // A changed source compiles to other code, so it is checked again.
  bool IsChanged = Bytes != Code->bytes().getBuffer();
  Input Cured = IsChanged ? checkText(In.Path, Bytes, Task, lint, Limits) : Input();
  Input Compiled = checkText(In.Path, Bytes, Task, printAssembly, Limits);
  if (llvm::Error Failure = firstGap(Compiled))
    return Failure;

  Task.Llc.clear();
  Input Assembly = checkText(Path, Compiled.Checks.front().Result.Listings.at(AssemblyKey), Task,
                             lintAndVetFixes, Limits);
  if (llvm::Error Failure = firstGap(Assembly))
    return Failure;
  std::vector<FindingRef> Remaining = errorsOf(Assembly);
  if (llvm::Error Hidden = checkAllShow(IsChanged ? errorsOf(Cured) : Errors.vec(), Remaining))
    return Hidden;
  std::string Repaired = repair(Assembly, Remaining, Limits).bytes();
  for (const FindingRef &C : Remaining)
    if (!isCured(*C.What))
      return uncured(*C.What, C.What->Cure ? "was not cured: " + C.What->Cure->Refusal
                                           : "has no known cure");
  return Repaired;
}

} // namespace

void emitRepaired(Input &In, Report &Verdict, const std::string &Path, RunLimits Limits) {
  if (!In.Problem.empty())
    return;
  std::vector<FindingRef> Errors = activeErrorsOf(In, Verdict);
  // The assembly is checked without the project's levels, so a warning made an error is not seen.
  llvm::erase_if(Errors, [](const FindingRef &E) { return E.What->Severity != Level::Error; });
  llvm::Expected<std::string> Assembly = repairedAssembly(In, Errors, Path, Limits);
  if (llvm::Error Failure = Assembly ? writeOutput(Path, *Assembly) : Assembly.takeError())
    return Verdict.NotChecked.push_back(
        {&In, nullptr, {"--emit wrote nothing: " + llvm::toString(std::move(Failure))}});
  for (const FindingRef &C : Errors) {
    Fix Cure = C.What->Cure.value_or(Fix{"repair the code"});
    C.What->Cure = Fix{Cure.Description + ", in " + Path, Cure.Edits, /*Applied=*/true};
  }
}

} // namespace amdgpulint
