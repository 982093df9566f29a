/// \file
/// An llc program of any release. All that we know of it, we learn by running it.
#pragma once

#include "driver/compile/Compiler.h"
#include "driver/support/Job.h"
#include "driver/support/Programs.h"

namespace amdgpulint {

class ExternalLlc : public Compiler {
public:
  ExternalLlc(const Job &Task, LlcArguments Arguments, bool ReadsMir)
      : Compiler(std::move(Arguments), ReadsMir), Task(Task) {}

  std::string program() const override { return Task.Llc; }
  llvm::Error start() override;
  llvm::Expected<std::optional<std::string>> dump(const Source &Input, Position At) override;
  llvm::Expected<std::shared_ptr<LoggedRun>> log(const Source &Input,
                                                 const LogRequest &Wanted) override;
  llvm::Expected<std::string> assembly(const Source &Input) override;

protected:
  bool printsChanges() const { return PrintsChanges; }

private:
  virtual llvm::Expected<ProgramRun> execute(const LlcArguments &Words,
                                             const std::string &File) const;
  /// \p Input may be null, for an empty module.
  llvm::Expected<ProgramRun> run(const LlcArguments &Words, const Source *Input) const;
  /// What it writes for a small module when asked to list its passes.
  llvm::Expected<ProgramRun> runForPassList();
  llvm::Error listNewPipeline(LlcArguments Words, PassList &Into) const;
  /// Nothing if it cannot stop at \p At.
  llvm::Expected<std::optional<ProgramRun>> runTo(Position At, const LlcArguments &Words,
                                                  const Source &Input) const;
  std::vector<LlcArguments> waysToStop(Position At, const LlcArguments &Words) const;
  llvm::Expected<std::shared_ptr<LoggedRun>> logToTheEnd(const Source &Input,
                                                         std::vector<Position> Stops);
  bool stoppedAt(Position At, llvm::StringRef Log) const;

  const Job &Task;
  /// It has `-print-changed` for machine passes, as releases from 16 on do.
  bool PrintsChanges = false;
};

} // namespace amdgpulint
