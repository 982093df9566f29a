/// \file
/// Scalar comparisons that a function branches on more than once. Generated assembly often skips a
/// load and, on the same test, skips its wait, so no real path has the load without the wait.
///
/// What is known is a set of bits, two for each test: it held, or it failed, when last made, and
/// its registers have not changed since. The meet is intersection. Tests match only if they are
/// spelled alike but for `eq` and `lg`, and only the first 32 in layout are followed, which can
/// only add paths.
#pragma once

#include "checkers/model/Function.h"

namespace amdgpulint {

using Outcomes = uint64_t;

class RepeatedTests {
public:
  explicit RepeatedTests(const Function &F);

  bool empty() const { return Tests.empty(); }
  bool isComplete() const { return Complete; }

  /// What is known at the start of \p To, if \p Known was within \p From; nothing if that rules the
  /// edge out.
  std::optional<Outcomes> follow(Outcomes Known, BlockId From, BlockId To) const;

private:
  struct Exit {
    /// The outcomes whose registers the block changes.
    Outcomes Forgets = 0;
    /// What its branch shows if it goes to `Target`, and if it does not.
    Outcomes IfTaken = 0, IfNot = 0;
    BlockId Target = 0;
  };

  std::vector<const Instruction *> Tests;
  std::vector<Exit> Exits;
  bool Complete = true;
};

} // namespace amdgpulint
