#include "driver/check/Lint.h"

#include "driver/check/Review.h"
#include "driver/compile/LogHistory.h"

#include "llvm/ADT/MapVector.h"

namespace amdgpulint {
namespace {

void checkFunction(const std::string &Name, LogHistory &Past, Inspector &Rules) {
  const PassList &Passes = Past.passes();
  Review Judge(Rules, Passes);
  for (Position At : Judge.stops()) {
    llvm::Expected<std::optional<Snapshot>> Code = Past.read(At);
    if (Code && *Code) {
      Judge.take(At, **Code);
      continue;
    }
    std::string Reason =
        Code ? "the log shows only a part of it at a stop point" : llvm::toString(Code.takeError());
    Judge.isOptional(At) ? Judge.miss(At, Reason) : Rules.notChecked({Reason, Name});
  }
  Judge.conclude(Past);
  if (Past.breaksOff())
    Rules.notChecked({"the log is cut off: it ends after " +
                          (Passes.end() ? Passes.passBefore(Passes.end()) : "its first dump") +
                          ", before llc's last passes",
                      Name});
}

llvm::Error checkCompile(const Source &File, const PassLog &Log, const LlcArguments &Arguments,
                         Inspector &Rules) {
  for (const std::string &Problem : Log.Problems)
    Rules.notChecked({Problem});
  llvm::MapVector<llvm::StringRef, std::vector<const LoggedDump *>> ByFunction;
  for (const LoggedDump &Dump : Log.Dumps)
    if (!PassList::isBystander(Dump.Pass) || !ByFunction.contains(Dump.FunctionName))
      ByFunction[Dump.FunctionName].push_back(&Dump);
  if (ByFunction.empty() && Log.Problems.empty())
    return llvm::createStringError("the log shows no function");

  llvm::StringRef Cpu = Arguments.value("mcpu");
  LogFacts Facts{File, Log, (Cpu.empty() ? Log.Cpu : Cpu).str(), Arguments.features(),
                 Rules.job().Finished};
  // In the order in which llc finished them, which puts callees first.
  auto InOrder = ByFunction.takeVector();
  llvm::stable_sort(InOrder, [](auto &A, auto &B) { return A.second.back() < B.second.back(); });
  Rules.startCompile();
  for (auto &[Name, Dumps] : InOrder)
    if (Rules.wants(Name)) {
      LogHistory Past(Facts, Dumps);
      checkFunction(Name.str(), Past, Rules);
    }
  return llvm::Error::success();
}

} // namespace

llvm::Error checkPassLog(const Source &File, const LlcArguments &Arguments, Inspector &Rules) {
  std::string Text = withBlankMargin(File.text());
  for (PassLog Log{.Rest = Text, .RestLine = 1}; !Log.Rest.empty();) {
    Log = splitPassLog(Log.Rest, Log.RestLine);
    if (llvm::Error Failure = checkCompile(File, Log, Arguments, Rules))
      return Failure;
  }
  return llvm::Error::success();
}

} // namespace amdgpulint
