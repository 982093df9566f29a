/// \file
/// Makes one run of an llc program print its machine code at several positions.
#pragma once

#include "driver/compile/LlcArguments.h"
#include "driver/compile/PassList.h"
#include "driver/input/log/PassLog.h"

#include <map>
#include <set>

namespace amdgpulint {

/// One function's code, at those of the wanted positions where the log leaves no doubt of it.
using PlacedDumps = std::map<Position, LoggedDump>;

class PassPrinting {
public:
  enum class Way : uint8_t {
    /// `-print-after`: every release has it, and it prints every function. It is slow, as llc
    /// makes a system call for each word.
    Always,
    /// `-print-changed`, which writes a function at once, but only if the pass has changed it.
    IfChanged,
  };

  /// \p Stops follow machine passes.
  PassPrinting(const PassList &Passes, llvm::ArrayRef<Position> Stops, Way How);

  void addOptionsTo(LlcArguments &Arguments) const;
  /// By function. The result points into \p Log.
  llvm::StringMap<PlacedDumps> place(llvm::StringRef Log) const;

private:
  PlacedDumps placeChanges(llvm::ArrayRef<const LoggedDump *> Dumps) const;
  bool mayFollow(const LoggedDump &Dump, Position At) const;

  const PassList &Passes;
  std::vector<Position> Stops;
  Way How;
  /// The passes that llc is told to print after, and the positions of all their instances.
  std::set<llvm::StringRef> Printed;
  std::vector<Position> Positions;
};

} // namespace amdgpulint
