#include "driver/check/Lint.h"

#include "driver/input/ir/IrModule.h"
#include "driver/input/mir/MirReader.h"

namespace amdgpulint {
namespace {

llvm::Error dispatch(const Source &Input, Inspector &Rules) {
  bool IsCompared = !Rules.job().ComparedWith.empty();
  if (!IsCompared &&
      llvm::is_contained({InputKind::Ir, InputKind::Bitcode, InputKind::Mir, InputKind::PassLog},
                         Input.kind()))
    return checkLlcInput(Input, Rules);
  if (llvm::Error Mistake = checkUnusedArguments(Rules.job()))
    return Mistake;
  return IsCompared ? compareFiles(Input, Rules) : checkEncoded(Input, Rules);
}

} // namespace

Outcome lint(const Job &Task, const Source &Input) {
  Outcome Result;
  Inspector Rules(Task, Input, Result);
  Rules.recordFailure(dispatch(Input, Rules));
  return Result;
}

llvm::Error readUncompiled(const Source &File, const LlcArguments &Arguments,
                           const Inspector &Rules, llvm::function_ref<void(Snapshot)> Each) {
  std::string Cpu = Arguments.value("mcpu").str(), Features = Arguments.features();
  auto Wants = [&](llvm::StringRef Name) { return Rules.wants(Name); };
  if (File.kind() != InputKind::Mir)
    return readIrFile(
        {.Code = File, .Wants = Wants, .Verify = true, .Cpu = Cpu, .Features = Features}, Each);
  MirText Mir{
      .Name = File.path(), .Text = File.text(), .Cpu = Cpu, .Features = Features, .Wants = Wants};
  if (Rules.job().Finished)
    Mir.Done = Progress::complete();
  return readMir(Mir, Each);
}

} // namespace amdgpulint
