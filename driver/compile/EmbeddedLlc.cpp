#include "driver/compile/EmbeddedLlc.h"

#include "driver/compile/EmbeddedCompile.h"
#include "driver/compile/Recompiler.h"
#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/ValueNames.h"
#include "driver/input/live/LiveListing.h"
#include "driver/input/live/LivePrinter.h"
#include "driver/input/live/LiveReader.h"
#include "driver/input/mc/InlineAssembly.h"
#include "driver/input/mir/MirGuesses.h"
#include "driver/support/Programs.h"

#include "llvm/CodeGen/MIRPrinter.h"

namespace amdgpulint {
namespace {

/// Turns a crash or a fatal error in \p Work into an error.
llvm::Error survive(llvm::function_ref<llvm::Error()> Work) {
  std::optional<llvm::Error> Result;
  std::optional<Crash> Died = crashIn([&] { Result = Work(); });
  if (!Died)
    return std::move(*Result);
  return llvm::createStringError(
      Died->FatalError.empty() ? std::string("the embedded llc crashed: ") + strsignal(Died->Signal)
                               : "llc: " + Died->FatalError);
}

/// Loads \p Input for \p Work, and outlives a crash in either.
llvm::Error withModule(const LlcArguments &Arguments, ToolOptions Tool, const Source &Input,
                       llvm::function_ref<llvm::Error(EmbeddedCompile &)> Work) {
  return survive([&]() -> llvm::Error {
    EmbeddedCompile Compile(Arguments, Tool);
    if (llvm::Error Failure = Compile.load(Input))
      return Failure;
    return Work(Compile);
  });
}

/// Makes snapshots of the code that a compile is working on.
class Watcher {
public:
  Watcher(EmbeddedCompile &Compile, const Source &Input, SnapshotSink &Judge, Recompiler &Past)
      : Compile(Compile), Input(Input), Judge(Judge), Past(Past) {}

  void operator()(Position At, const llvm::Function &F, const llvm::MachineFunction *Code) {
    if (!Judge.wants(F.getName()))
      return;
    if (Code)
      watchMir(At, *Code);
    else if (At == Past.passes().end() || isReadAsIr(F, /*IsInput=*/At == 0))
      Judge.take(At, readIr(F, {At ? nullptr : &Input, Past.nameAt(At)}));
  }

private:
  void watchMir(Position At, const llvm::MachineFunction &Live) {
    auto Text = std::make_shared<LiveListing>();
    Function Code = Reader.read(Live, Text->Locations);
    setProgress(Code, Past.passes().progressAt(At), Past.passes().skipped());
    expandInlineAsm(Code, Compile.module().getModuleInlineAsm());
    Text->Print = [&](const Function &) {
      return Past.readPrinted(printAlone(Compile.machineInfo(), Live), At);
    };
    Judge.take(At, {std::move(Code), Text});
    Text->Print = [&Past = Past, At](const Function &F) { return Past.twinOf(F, At); };
  }

  EmbeddedCompile &Compile;
  const Source &Input;
  SnapshotSink &Judge;
  Recompiler &Past;
  LiveReader Reader;
};

} // namespace

std::string EmbeddedLlc::program() const { return "llc-" + std::to_string(LLVM_VERSION_MAJOR); }

llvm::Error EmbeddedLlc::start() {
  if (Arguments.passListOption() == "run-pass" && !Arguments.value("passes").empty())
    return llvm::createStringError("llc: -run-pass cannot be used with -passes");
  if (Arguments.wantsNewPipeline())
    return llvm::createStringError("-enable-new-pm needs --llc");
  if (llvm::Error Failure = setLlvmOptions(Arguments).moveInto(Tool))
    return Failure;
  return survive([&] { return EmbeddedCompile(Arguments, Tool).listPasses(Passes); });
}

llvm::Expected<std::optional<std::string>> EmbeddedLlc::dump(const Source &Input, Position At) {
  std::string Text, Functions;
  llvm::Error Failure = withModule(Arguments, Tool, Input, [&](EmbeddedCompile &Compile) {
    if (Input.kind() != InputKind::Mir)
      nameValues(Compile.module());
    llvm::Error Outcome = Compile.run(
        Passes, At, [&](Position, const llvm::Function &, const llvm::MachineFunction *Code) {
          if (Code)
            Functions += printLive(Compile.machineInfo(), *Code);
        });
    llvm::raw_string_ostream Out(Text);
    llvm::printMIR(Out, Compile.module());
    return Outcome;
  });
  if (Failure)
    return Failure;
  return Text + Functions;
}

llvm::Expected<std::string> EmbeddedLlc::assembly(const Source &Input) {
  llvm::SmallString<0> Text;
  llvm::raw_svector_ostream Out(Text);
  if (llvm::Error Failure = withModule(Arguments, Tool, Input, [&](EmbeddedCompile &Compile) {
        return Compile.runToAssembly(Out);
      }))
    return Failure;
  return Text.str().str();
}

llvm::Error EmbeddedLlc::watch(const Source &Input, SnapshotSink &Judge, Recompiler &Past) {
  return withModule(Arguments, Tool, Input, [&](EmbeddedCompile &Compile) {
    nameValues(Compile.module());
    llvm::SmallString<0> Assembly;
    llvm::raw_svector_ostream Out(Assembly);
    llvm::Error Outcome = Compile.run(Passes, Judge.stops(), Watcher(Compile, Input, Judge, Past),
                                      Judge.wantsAssembly() ? &Out : nullptr);
    if (!Outcome)
      Judge.takeAssembly(Assembly);
    // Its snapshots point into the module.
    Judge.dropSnapshots();
    return Outcome;
  });
}

} // namespace amdgpulint
