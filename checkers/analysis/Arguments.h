/// \file
/// Calls in MIR that do not pass a register in which their callee takes an argument. A compiler
/// places the arguments once for the callee and once for each call, and nothing compares the two.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

struct MissingArgument {
  InstrId Call;
  llvm::StringRef Callee;
  Cell Expected;
};

/// At most one for each call of a function that the compile has shown before. It also keeps what
/// this function takes, for its own callers.
std::vector<MissingArgument> findMissingArguments(Context &Ctx);

} // namespace amdgpulint
