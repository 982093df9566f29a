/// \file
/// clang in the place of llc. It takes llc's options through `-mllvm`, so it stops and prints
/// alike.
#pragma once

#include "driver/compile/ExternalLlc.h"

namespace amdgpulint {

class ClangBackEnd final : public ExternalLlc {
public:
  ClangBackEnd(const Job &Task, LlcArguments Arguments)
      : ExternalLlc(Task, std::move(Arguments), /*ReadsMir=*/false), BackEnd(Task.ClangBackEnd) {}

  llvm::Expected<std::shared_ptr<LoggedRun>> log(const Source &Input,
                                                 const LogRequest &Wanted) override {
    // Printing all of a real kernel word by word takes twice as long as compiling it again.
    if (!printsChanges() && Wanted.Stops.size() > 1)
      return nullptr;
    return ExternalLlc::log(Input, Wanted);
  }
  /// The front end takes most of the time, unless the back end runs for each stop point.
  bool hasTimeToSpare() const override { return printsChanges(); }

private:
  llvm::Expected<ProgramRun> execute(const LlcArguments &Words,
                                     const std::string &File) const override {
    // clang's own arguments name the target.
    LlcArguments Options = Words;
    for (llvm::StringRef Option : {"mtriple", "mcpu", "mattr"})
      Options.erase(Option);
    std::vector<std::string> Command = BackEnd.drop_front();
    for (const std::string &Word : Options.words())
      llvm::append_values(Command, "-mllvm", Word);
    Command.push_back(File);
    return runProgram(BackEnd.front(), Command);
  }

  llvm::ArrayRef<std::string> BackEnd;
};

} // namespace amdgpulint
