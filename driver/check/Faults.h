/// \file
/// Tells which findings on two snapshots of a function are the same fault.
#pragma once

#include "driver/support/Outcome.h"

namespace amdgpulint {

struct Fault {
  Level Severity;
  std::string Signature, Message;
};

std::vector<Fault> faultsOf(llvm::ArrayRef<Diagnostic> Findings);

/// For each of \p Later, the one of \p Earlier that it is, if any. Passes change the registers and
/// even the opcodes of a fault, so like is paired with like first, and then the rest in order.
std::vector<std::optional<size_t>> pairFaults(llvm::ArrayRef<Fault> Later,
                                              llvm::ArrayRef<Fault> Earlier);

} // namespace amdgpulint
