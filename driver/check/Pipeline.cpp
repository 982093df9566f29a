#include "driver/check/Lint.h"

#include "driver/check/Review.h"
#include "driver/compile/EmbeddedLlc.h"
#include "driver/compile/ExternalLlc.h"
#include "driver/compile/ModuleCut.h"
#include "driver/compile/Recompiler.h"
#include "driver/compile/TargetChoice.h"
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
  else
    Llc = std::make_unique<ExternalLlc>(Task, *Arguments, IsMir);
  if (llvm::Error Failure = Llc->start())
    return Failure;
  return Llc;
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
  // A MIR input goes through dumps, as only text keeps the names of its registers.
  Rules.recordFailure(Embedded && Input.kind() != InputKind::Mir
                          ? Embedded->watch(Input, Judge, Past)
                          : reviewDumps(Past, Judge, Rules));
  if (Rules.job().WantsBlame && !Rules.outcome().Findings.empty())
    Rules.job().BeforeBlame(Rules.outcome());
  Judge.blame(Past);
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
  return Llc->assembly(Input);
}

} // namespace amdgpulint
