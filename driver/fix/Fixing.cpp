#include "driver/fix/Fixing.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/Support/FileSystem.h"

namespace amdgpulint {
namespace {

/// Nothing for an input that cannot be read, which its checks report.
std::optional<bool> isEditable(const Input &In) {
  std::optional<Source> Opened =
      In.Checks.empty() ? std::nullopt : llvm::expectedToOptional(In.open());
  if (!Opened)
    return std::nullopt;
  return llvm::is_contained({InputKind::Ir, InputKind::Mir, InputKind::Assembly}, Opened->kind());
}

void refuse(llvm::ArrayRef<FindingRef> Wanted, const std::string &Reason) {
  for (const FindingRef &C : Wanted)
    if (C.What->Cure && C.What->Cure->Refusal.empty())
      C.What->Cure->Refusal = Reason;
}

llvm::Error replaceFile(const Input &In, const std::string &Bytes) {
  if (In.Path == "-" || !llvm::sys::fs::is_regular_file(In.Path))
    return llvm::createStringError("--fix needs a regular file; use --diff");
  if (contentOf(In.Path) != In.HeldBytes->getBuffer())
    return llvm::createStringError("it has changed since it was read, and is left as it is");
  // The superuser could write it anyway, but its mode says that nobody is meant to.
  if (auto Mode = llvm::sys::fs::getPermissions(In.Path);
      Mode && !(*Mode & llvm::sys::fs::all_write))
    return llvm::createStringError("it is read-only, and is left as it is");
  return writeOutput(In.Path, Bytes);
}

using Delivery = llvm::function_ref<llvm::Error(const Input &, const EditedText &)>;

void fixEach(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits, Delivery Deliver,
             bool CountsAsApplied) {
  for (Input &In : Inputs) {
    std::vector<FindingRef> Wanted = activeErrorsOf(In, Verdict);
    auto Fail = [&](const std::string &Reason) {
      refuse(Wanted, Reason);
      Verdict.NotChecked.push_back({&In, nullptr, {Reason}});
    };
    if (Wanted.empty() && In.FoundInDirectory)
      continue;
    if (!In.Commands.empty())
      Fail("fixes cannot be written to a source file");
    else if (!isEditable(In).value_or(true))
      Fail("fixes cannot be written to a binary, bitcode, a disassembly or a log, only to "
           "IR, MIR or assembly text");
    else if (!Wanted.empty() && In.HeldBytes)
      if (EditedText Fixed = repair(In, Wanted, Limits); Fixed.bytes() != In.HeldBytes->getBuffer())
        if (llvm::Error Failure = Deliver(In, Fixed))
          Fail("not fixed: " + llvm::toString(std::move(Failure)));
    for (const FindingRef &C : Wanted)
      if (C.What->Cure && In.HeldBytes)
        C.What->Cure->Applied = CountsAsApplied && C.What->Cure->Refusal.empty();
  }
}

} // namespace

void holdTexts(std::vector<Input> &Inputs) {
  for (Input &In : Inputs)
    if (!In.HeldBytes && isEditable(In).value_or(false))
      llvm::consumeError(readFile(In.Path, /*Copies=*/true).moveInto(In.HeldBytes));
}

std::vector<FindingRef> activeErrorsOf(Input &In, const Report &Verdict) {
  // The report lists findings in the order of their inputs.
  auto First = llvm::partition_point(Verdict.Findings, [&](auto &F) { return F.In < &In; });
  std::vector<FindingRef> Errors;
  for (auto F = First; F != Verdict.Findings.end() && F->In == &In; ++F)
    if (size_t Index = F->From - In.Checks.data(); !F->isWaived() && F->Severity == Level::Error)
      Errors.push_back({Index, &In.Checks[Index].Result.Findings[F->Index]});
  return Errors;
}

void fixFiles(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits) {
  auto Write = [](const Input &In, const EditedText &Fixed) {
    return replaceFile(In, Fixed.bytes());
  };
  fixEach(Inputs, Verdict, Limits, Write, /*CountsAsApplied=*/true);
}

std::string diffFiles(std::vector<Input> &Inputs, Report &Verdict, RunLimits Limits) {
  std::string Patch;
  auto Append = [&](const Input &In, const EditedText &Fixed) {
    // patch refuses an absolute path.
    Patch += Fixed.diff(isBelow(In.Path, ".") ? relativePath(In.Path, ".") : In.Path);
    return llvm::Error::success();
  };
  fixEach(Inputs, Verdict, Limits, Append, /*CountsAsApplied=*/false);
  return Patch;
}

} // namespace amdgpulint
