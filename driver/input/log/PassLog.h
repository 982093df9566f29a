/// \file
/// Cuts what `-print-after-all` and its kin write into one dump for each function and pass.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace amdgpulint {

struct LoggedDump {
  /// llc's name for the pass where that is known, else its title in the banner.
  llvm::StringRef Pass;
  bool IsBefore = false;
  bool IsMir = false;
  std::string FunctionName;
  /// A machine function's blocks, or an IR function from `define` to `}`. Empty where the log shows
  /// only a part of the function, as it does for a loop pass.
  llvm::StringRef Text;
  /// The line on which that starts, from 1.
  unsigned Line = 0;
  /// It is from `-print-changed`, which dumps a function only if the pass has changed it.
  bool IsChange = false;
  /// What a machine function has above its first block: its properties and its frame.
  llvm::StringRef Heading;
};

struct PassLog {
  std::vector<LoggedDump> Dumps;
  /// Only a dump of the whole module has attribute groups and `module asm`, and `define` lines
  /// whose group numbers match.
  std::string Attributes;
  llvm::StringMap<llvm::StringRef> DefineLines;
  /// The types, and the globals named like intrinsics, without which a lone function does not
  /// parse.
  std::string Declarations;
  /// From an llc command that was pasted above the log.
  llvm::StringRef Cpu;
  /// It has a banner for llc's first pass.
  bool ShowsStartOfLlc = false;
  /// It names passes without a dump, as `-print-changed` does unless it is told to be quiet.
  bool NamesIdlePasses = false;
  /// The line of the last dump of the whole module. A function that it lacks has been deleted.
  unsigned LastModuleLine = 0;
  /// The dumps that break off, which are not in `Dumps`.
  std::vector<std::string> Problems;
  /// The text from where another compile starts, if one does, and the number of its first line.
  llvm::StringRef Rest;
  unsigned RestLine = 0;
};

/// Reads one compile, and passes over whatever else the terminal showed. The result points into
/// \p Text.
PassLog splitPassLog(llvm::StringRef Text, unsigned FirstLine = 1);

/// \p Text with spaces for what a quote, a test runner or a CI server has put ahead of each line,
/// and for the marks and deleted lines of `-print-changed=diff`.
std::string withBlankMargin(llvm::StringRef Text);

/// llc's name for the pass with that title or class name, or \p Title itself if we know none.
/// Before LLVM 13, and with the new pass manager, a banner gives only those.
llvm::StringRef passTitled(llvm::StringRef Title);

} // namespace amdgpulint
