#include "driver/cli/Plan.h"

#include "checkers/Checker.h"

namespace amdgpulint {

llvm::Expected<std::vector<Input>> plan(const Options &Opts) {
  if (Opts.Paths.empty())
    return llvm::createStringError("no input was named (see --help)");
  for (const std::string &Name : llvm::concat<const std::string>(Opts.Select, Opts.Ignore))
    if (!findChecker(Name))
      return llvm::createStringError("there is no rule named '" + Name + "'");
  Job Task = Opts.Common;
  for (const Checker *Rule : allCheckers())
    if ((Opts.Select.empty() || llvm::is_contained(Opts.Select, Rule->name())) &&
        !llvm::is_contained(Opts.Ignore, Rule->name()))
      Task.Rules.push_back(Rule);
  std::vector<Input> Inputs = findInputs(Opts.Paths);
  for (Input &In : Inputs) {
    Task.Path = In.Path;
    if (In.Problem.empty())
      In.Checks.push_back({Task});
  }
  return Inputs;
}

} // namespace amdgpulint
