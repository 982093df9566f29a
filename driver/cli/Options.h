/// \file
/// What the command line asks for.
#pragma once

#include "driver/inspect/Job.h"

#include <string>
#include <vector>

namespace amdgpulint {

struct Options {
  std::vector<std::string> Paths;
  /// What every job starts from.
  Job Common;
  std::vector<std::string> Select, Ignore;

  std::string Format = "text", Output = "-", Color = "auto";

  /// 0 for one on each core.
  unsigned Jobs = 0;
  /// For each job; 0 for none.
  double TimeoutSeconds = 600;
};

} // namespace amdgpulint
