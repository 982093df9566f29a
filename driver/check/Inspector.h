/// \file
/// Runs a job's rules on snapshots, and gathers what they find into its outcome.
#pragma once

#include "checkers/core/Checker.h"
#include "driver/input/Snapshot.h"
#include "driver/input/Source.h"
#include "driver/input/ir/LikelyStatement.h"
#include "driver/support/Job.h"

#include "llvm/Support/GlobPattern.h"

namespace amdgpulint {

/// The opcodes that take part, which neither move nor get renumbered.
std::string signatureOf(const Finding &Found, const Function &Now, const Function *Before);

class Inspector {
public:
  Inspector(const Job &Task, const Source &Input, Outcome &Result);

  const Job &job() const { return Task; }
  const Source &input() const { return Input; }
  Outcome &outcome() { return Result; }

  /// Whether the job's function filters select it.
  bool wants(llvm::StringRef FunctionName) const;

  /// Checks code that stands alone with every rule that applies to it, and counts it.
  void inspect(const Snapshot &Now);

  /// One rule's findings on \p Now, or on the way from \p Before to it, without recording them.
  /// What the rule could not check is recorded.
  std::vector<LocatedFinding> run(const Checker &Rule, const Snapshot &Now,
                                  const Snapshot *Before = nullptr, bool IsEarlyStop = false);

  /// Runs a rule that applies to \p Now, and records nothing.
  Reporter judge(const Checker &Rule, const Snapshot &Now, const Snapshot *Before);
  /// Has \p Into show \p Found instead, which is the same fault in another snapshot.
  void relocate(LocatedFinding &Into, const Finding &Found, const Snapshot &Now,
                const Snapshot *Before);
  /// The functions from here on are of another compile, and rules forget those before.
  void startCompile() { Module = std::make_shared<Store>(); }

  bool isHandWrittenMir();

  /// Adds a function to the totals of what was checked.
  void count(const Function &F);
  void notChecked(Unchecked What);
  /// For an input that has the register settings of PAL, Mesa or code object version 2.
  void passOverSettings();
  void notCompared(const Checker &Rule, const std::string &FunctionName, std::string Reason);
  /// Records each error in \p Failure, which may be a success.
  void recordFailure(llvm::Error Failure);

private:
  LocatedFinding describe(const Checker &Rule, const Finding &Found, const Snapshot &Now,
                          const Snapshot *Before);
  void locateInInput(LocatedFinding &Into, const Snapshot &Code, Place At);
  /// That of a `.ll` file, or what stands at the top of a MIR file; else null.
  const IrText *irOfInput();
  /// Null unless the input is a `.ll` file.
  const IrText *inputAsIr() { return Input.kind() == InputKind::Ir ? irOfInput() : nullptr; }

  const Job &Task;
  const Source &Input;
  std::optional<IrText> InputAsIr;
  std::optional<bool> IsHandWrittenMir;
  std::optional<StatementFinder> Statements;
  Outcome &Result;
  std::vector<llvm::GlobPattern> Filters;
  std::shared_ptr<Store> Module = std::make_shared<Store>();
};

} // namespace amdgpulint
