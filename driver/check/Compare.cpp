#include "driver/check/Lint.h"

#include "driver/check/Explained.h"
#include "driver/check/FindingKey.h"
#include "driver/compile/TargetChoice.h"

#include "llvm/ADT/StringMap.h"

namespace amdgpulint {
namespace {

bool isIr(const Source &File) {
  return File.kind() == InputKind::Ir || File.kind() == InputKind::Bitcode;
}

std::vector<LocatedFinding> newFindings(const Checker &Rule, const Snapshot &Before,
                                        const Snapshot &After, Inspector &Rules) {
  std::vector<LocatedFinding> Found = Rules.run(Rule, After), New;
  if (Found.empty())
    return New;
  std::vector<LocatedFinding> Old = Rules.run(Rule, Before);
  for (auto [Index, Repeats] : llvm::enumerate(pairFindings(keysOf(Found), keysOf(Old))))
    if (!Repeats)
      New.push_back(std::move(Found[Index]));
  return New;
}

void compareFunction(const Snapshot &Before, const Snapshot &After, Inspector &Rules) {
  Rules.count(After.function());
  bool IsIr = After.function().WrittenAs == Form::Ir;
  std::vector<LocatedFinding> &Findings = Rules.outcome().Findings;
  size_t First = Findings.size();
  for (const Checker *Rule : Rules.job().Rules) {
    auto Has = [&](bool Compares) {
      return llvm::any_of(Rule->looks(), [&](Look L) {
        return L.Since.has_value() == Compares && isOnIr(L.At) == IsIr;
      });
    };
    if (Has(true))
      llvm::append_range(Findings, Rules.run(*Rule, After, &Before));
    if (Has(false))
      llvm::append_range(Findings, newFindings(*Rule, Before, After, Rules));
  }
  dropExplained(Rules.job(), Findings, First);
}

} // namespace

llvm::Error compareFiles(const Source &After, Inspector &Rules) {
  const std::string &Path = Rules.job().ComparedWith;
  llvm::Expected<Source> Before = Source::open(Path);
  if (!Before)
    return llvm::createFileError(Path, Before.takeError());
  bool AreMir = Before->kind() == InputKind::Mir && After.kind() == InputKind::Mir;
  if (!AreMir && !(isIr(*Before) && isIr(After)))
    return llvm::createStringError("compare takes two IR files or two MIR files");
  llvm::Expected<LlcArguments> Arguments = argumentsOf(Rules.job());
  if (!Arguments)
    return Arguments.takeError();

  llvm::StringMap<Snapshot> Earlier;
  if (llvm::Error Failure = readUncompiled(*Before, *Arguments, Rules, [&](Snapshot Code) {
        Earlier.try_emplace(Code.function().Name, std::move(Code));
      }))
    return Failure;
  return readUncompiled(After, *Arguments, Rules, [&](const Snapshot &Code) {
    if (auto Found = Earlier.find(Code.function().Name); Found != Earlier.end())
      compareFunction(Found->second, Code, Rules);
    else
      Rules.notChecked({Path + " has no function of that name", Code.function().Name});
  });
}

} // namespace amdgpulint
