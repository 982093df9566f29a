/// \file
/// The history of one function, as far as a pass log shows it.
#pragma once

#include "driver/compile/History.h"
#include "driver/input/Source.h"
#include "driver/input/log/PassLog.h"
#include "driver/input/mir/MirReader.h"

namespace amdgpulint {

/// What the functions of one log share.
struct LogFacts {
  const Source &File;
  const PassLog &Log;
  std::string Cpu, Features;
  /// The user says that the last dump of each function is final code.
  bool Finished = false;
};

class LogHistory final : public History {
public:
  /// \p Dumps are one function's, in order. The first is position 0.
  LogHistory(const LogFacts &Facts, llvm::ArrayRef<const LoggedDump *> Dumps);

  const PassList &passes() const override { return Passes; }
  std::optional<Snapshot> at(llvm::StringRef FunctionName, Position At,
                             CompileScope Scope) override;
  bool mayHavePassesMissing(Position At) const override;

  /// Nothing where the log shows no whole function.
  llvm::Expected<std::optional<Snapshot>> read(Position At) const;
  /// Whether it shows every pass of a compile, yet not the last ones.
  bool breaksOff() const;

private:
  void append(llvm::StringRef Pass, const LoggedDump &Result);
  std::optional<Position> firstSelected() const;
  bool shows(llvm::StringRef Pass, Position UpTo) const;
  /// Whether it shows that \p Pass, one of llc's last, or a pass after it has run.
  bool showsPassSince(llvm::StringRef Pass, Position UpTo) const;
  /// For `-print-changed=quiet`, which ends at the last pass that changed something.
  bool endsInFinalCode() const;
  void setProgress(Function &F, Position At) const;
  llvm::Error readDump(const LoggedDump &Dump, llvm::function_ref<void(Snapshot)> Take) const;
  llvm::Error readIrDump(const LoggedDump &Dump, llvm::function_ref<void(Snapshot)> Take) const;

  const LogFacts &Facts;
  PassList Passes;
  /// By position.
  std::vector<const LoggedDump *> States;
  bool ShowsEveryPass;
  /// Its last dump is final code, though it does not name llc's last passes.
  bool IsFinal = false;
  /// The function as instruction selection saw it, with its attributes.
  std::string LoweredIr;
  std::shared_ptr<const IrText> Ir;
};

} // namespace amdgpulint
