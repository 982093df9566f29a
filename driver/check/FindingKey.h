/// \file
/// Tells which findings on two snapshots of a function are the same fault.
#pragma once

#include "driver/support/Outcome.h"

namespace amdgpulint {

/// What is left of a finding once its place is set aside.
struct FindingKey {
  Level Severity;
  std::string Signature, Message;
};

std::vector<FindingKey> keysOf(llvm::ArrayRef<LocatedFinding> Findings);

/// For each of \p Later, the one of \p Earlier that it is, if any. Passes change the registers and
/// even the opcodes of a fault, so like is paired with like first, and then the rest in order.
std::vector<std::optional<size_t>> pairFindings(llvm::ArrayRef<FindingKey> Later,
                                                llvm::ArrayRef<FindingKey> Earlier);

} // namespace amdgpulint
