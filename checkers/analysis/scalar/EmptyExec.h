/// \file
/// Where a condition may have switched off every lane, with no branch since that tests for it.
///
/// Lattice: whether `exec` may be empty, and a set of `Fact`s for each scalar register. Meet:
/// union of what may be, intersection of what is sure. Transfer: narrowing `exec` by a condition
/// makes it maybe empty; a branch that depends on the lanes ends that, on both edges, since the
/// side with no lanes is then meant to run; a restore brings back what held where the mask was
/// saved.
///
/// Precision: any condition counts as able to be false in every lane. Taking lanes away with
/// `s_andn2`, as kills and loops do, does not count.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

class EmptyExec {
public:
  explicit EmptyExec(Context &Code);

  /// The instruction that may have emptied `exec` for \p At, if any.
  std::optional<InstrId> causeAt(InstrId At) const {
    return Causes[At] == None ? std::nullopt : std::optional(Causes[At]);
  }

private:
  static constexpr InstrId None = ~InstrId();
  std::vector<InstrId> Causes;
};

} // namespace amdgpulint
