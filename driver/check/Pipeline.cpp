#include "driver/check/Lint.h"

#include "driver/check/Explained.h"
#include "driver/check/KernelReview.h"
#include "driver/check/Review.h"
#include "driver/compile/EmbeddedLlc.h"
#include "driver/compile/ExternalLlc.h"
#include "driver/compile/ModuleCut.h"
#include "driver/compile/Replay.h"
#include "driver/compile/TargetChoice.h"
#include "driver/compile/clang/ClangBackEnd.h"
#include "driver/input/mir/MirGuesses.h"

namespace amdgpulint {
namespace {

llvm::Expected<std::unique_ptr<Compiler>> startCompiler(const Job &Task, const Source &Input) {
  llvm::Expected<LlcArguments> Arguments = argumentsToCompile(Task, Input);
  if (!Arguments)
    return Arguments.takeError();
  bool IsMir = Input.kind() == InputKind::Mir;
  if (!IsMir && !Arguments->passListOption().empty())
    return llvm::createStringError("-" + Arguments->passListOption() + " is for MIR only");
  std::unique_ptr<Compiler> Llc;
  if (Task.Llc.empty())
    Llc = std::make_unique<EmbeddedLlc>(*Arguments, IsMir);
  else if (!Task.ClangBackEnd.empty())
    Llc = std::make_unique<ClangBackEnd>(Task, *Arguments);
  else
    Llc = std::make_unique<ExternalLlc>(Task, *Arguments, IsMir);
  if (llvm::Error Failure = Llc->start())
    return Failure;
  return Llc;
}

/// A pass that makes a fault often makes a later one crash, or the verifier stop llc. So this
/// compares each function with the last code that llc can still give.
void compareAsFarAsPossible(Inspection Step, Compiler &Llc, Recompiler &Past, Review &Judge) {
  auto Read = [&](Position At) { return llvm::expectedToOptional(Past.readAll(At)); };
  std::optional<Functions> Earlier = Read(*Step.Since);
  if (!Earlier)
    return;
  std::optional<Functions> Later = Llc.stopVerifying() ? Read(Step.At) : std::nullopt;
  if (!Later) {
    Llc.markAsFailing();
    Position Failing = std::exchange(Step.At, *Step.Since);
    while (Failing - Step.At > 1) {
      Position Middle = Step.At + (Failing - Step.At) / 2;
      std::optional<Functions> Code = Read(Middle);
      (Code ? Step.At : Failing) = Middle;
      if (Code)
        Later = std::move(Code);
    }
  }
  for (const auto &[Name, Code] : std::move(Later).value_or(Functions()))
    if (const auto *Start = Earlier->find(Name); Start != Earlier->end())
      Judge.compareUnfinished(Step, Start->second, Code);
}

llvm::Error checkCompile(const Source &Input, Inspector &Rules) {
  // llc takes such a function for an empty one, and then passes it or crashes.
  if (Input.kind() == InputKind::Mir && endsBeforeBody(Input.text()))
    return llvm::createStringError("the MIR is cut off before the body of its last function");
  std::unique_ptr<Compiler> Llc;
  if (llvm::Error Failure = startCompiler(Rules.job(), Input).moveInto(Llc))
    return Failure;
  auto *Embedded = dynamic_cast<EmbeddedLlc *>(Llc.get());
  Recompiler Past(*Llc, Input, Embedded ? Input : withNamedValues(Input),
                  [&](llvm::StringRef Name) { return Rules.wants(Name); });
  Review Judge(Rules, Llc->passes());
  KernelReview Kernels(Judge, Rules, *Llc);
  // A MIR input goes through dumps, as only text keeps the names of its registers.
  llvm::Error Failure = Embedded && Input.kind() != InputKind::Mir
                            ? Embedded->watch(Input, Kernels, Past)
                            : replay(Past, Kernels);
  if (!Failure)
    Kernels.compileAgain(*Llc, Past.compiled(), Past.cutter());
  auto SaveOutcome = [&] {
    Outcome SoFar = Rules.outcome();
    dropExplained(Rules.job(), SoFar.Findings);
    Rules.job().BeforeBlame(SoFar);
  };
  if (Failure) {
    Rules.recordFailure(std::move(Failure));
    for (const Inspection &Step : Judge.plan())
      if (Step.Rule->samples())
        compareAsFarAsPossible(Step, *Llc, Past, Judge);
  }
  if (Rules.job().WantsBlame && !Rules.outcome().Findings.empty())
    SaveOutcome();
  Judge.conclude(Past);
  return llvm::Error::success();
}

} // namespace

llvm::Error checkUnusedArguments(const Job &Task) {
  llvm::Expected<LlcArguments> Arguments = argumentsOf(Task);
  if (!Arguments)
    return Arguments.takeError();
  llvm::StringRef Cpu = Arguments->value("mcpu");
  if (!Cpu.empty() && !Target::named(Cpu).Major)
    return llvm::createStringError("unknown cpu '" + Cpu + "'");
  if (!Task.Llc.empty() || Task.LlcArguments.empty())
    return llvm::Error::success();
  return setLlvmOptions(*Arguments).takeError();
}

llvm::Error checkLlcInput(const Source &Input, Inspector &Rules) {
  llvm::Expected<LlcArguments> Arguments = argumentsOf(Rules.job());
  if (!Arguments)
    return Arguments.takeError();
  bool IsLog = Input.kind() == InputKind::PassLog;
  if (!IsLog && (Input.kind() != InputKind::Mir || Arguments->startsLate()))
    return checkCompile(Input, Rules);
  if (llvm::Error Failure = checkUnusedArguments(Rules.job()))
    return Failure;
  if (Rules.job().AllowsDefaultCpu && !Input.text().contains("\"target-cpu\""))
    if (llvm::Error Failure = argumentsToCompile(Rules.job(), Input).moveInto(*Arguments))
      return Failure;
  return IsLog ? checkPassLog(Input, *Arguments, Rules)
               : readUncompiled(Input, *Arguments, Rules,
                                [&](const Snapshot &Code) { Rules.inspect(Code); });
}

llvm::Expected<std::string> compileToAssembly(const Job &Task, const Source &Input) {
  std::unique_ptr<Compiler> Llc;
  if (llvm::Error Failure = startCompiler(Task, Input).moveInto(Llc))
    return Failure;
  if (Llc->arguments().stopsEarly())
    return llvm::createStringError("with these arguments llc stops before it prints assembly");
  llvm::Expected<Source> Fed = asLlcReadsIt(Task, Input);
  return Fed ? Llc->assembly(*Fed) : Fed.takeError();
}

} // namespace amdgpulint
