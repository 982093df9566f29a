#include "driver/check/Lint.h"

#include "driver/input/ir/IrModule.h"
#include "driver/input/mir/MirReader.h"
#include "driver/support/LineTable.h"
#include "driver/support/Printable.h"
#include "driver/support/Sed.h"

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

/// Makes a finding's command and its edits hold for the file, which \p Fed was made from.
void accountForSed(const Job &Task, const Source &File, const Source &Fed, LocatedFinding &Found) {
  if (Found.Guilty && !Found.Guilty->Reproduce.empty()) {
    std::vector<std::string> &Llc = Found.Guilty->Reproduce;
    llvm::replace(Llc, File.path(), std::string("-"));
    if (Fed.kind() == InputKind::Mir && !llvm::is_contained(Llc, "-x=mir"))
      Llc.emplace_back("-x=mir");
    std::string Pipe = shellCommand({"cat", File.path()});
    for (const std::vector<std::string> &Arguments : Task.Seds)
      Pipe += " | sed " + shellCommand(Arguments);
    Llc = {"bash", "-c", Pipe + " | " + shellCommand(Llc)};
  }
  if (!Found.Cure || Found.Cure->Edits.empty())
    return;
  LineTable Written(File.text()), Read(Fed.text());
  if (llvm::any_of(Found.Cure->Edits, [&](const LineEdit &Edit) {
        return llvm::any_of(llvm::seq(Edit.Line, Edit.Line + std::max(Edit.ReplacedLines, 1U)),
                            [&](unsigned Line) { return Written[Line] != Read[Line]; });
      }))
    Found.Cure = Fix{.Description = Found.Cure->Description, .Refusal = "sed changes that line"};
}

} // namespace

llvm::Expected<Source> asLlcReadsIt(const Job &Task, const Source &Input) {
  if (Task.Seds.empty())
    return Input;
  std::string Text = Input.text().str();
  for (const std::vector<std::string> &Arguments : Task.Seds)
    if (llvm::Error Failure = applySed(Arguments, Text).moveInto(Text))
      return Failure;
  return Source::fromText(Input.path(), Text);
}

bool isUnreadableIr(const Unchecked &Gap) {
  llvm::StringRef Reason = Gap.Reason;
  return Reason.starts_with("invalid IR") || Reason.starts_with("invalid bitcode") ||
         Reason.starts_with("cannot read the bitcode");
}

Outcome lint(const Job &Task, const Source &Input) {
  if (Task.Build)
    return checkSource(Task, *Task.Build, Input);
  llvm::Expected<Source> Fed = asLlcReadsIt(Task, Input);
  if (!Fed)
    return {.NotChecked = {{llvm::toString(Fed.takeError())}}};
  Outcome Result{.WantsListings = Task.WantsListings};
  Inspector Rules(Task, *Fed, Result);
  Rules.recordFailure(dispatch(*Fed, Rules));
  if (Task.Llc.empty() && Task.ComparedWith.empty())
    for (Unchecked &Gap : llvm::make_filter_range(Result.NotChecked, isUnreadableIr))
      (Gap.Reason += HintMark) += "if another release of LLVM wrote it, name that llc with --llc";
  if (!Task.Seds.empty())
    for (LocatedFinding &Found : Result.Findings)
      accountForSed(Task, Input, *Fed, Found);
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
