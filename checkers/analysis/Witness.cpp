#include "checkers/analysis/Witness.h"

namespace amdgpulint {

/// Many findings may share one long path, and a report must not grow with their product.
constexpr unsigned MaxForks = 64;

void addWitness(Finding &Found, const Function &F, const CodePath &Path, std::string AtStart,
                std::string AtEnd) {
  if (Path.empty())
    return;
  if (Path.size() > 1)
    Found.step(Path.front(), std::move(AtStart));
  unsigned Forks = 0;
  for (size_t Index = 1; Index + 1 < Path.size() && Forks <= MaxForks; ++Index) {
    InstrId At = Path[Index];
    if (F[At].Op->isBranch() && !F[At].is(Role::Branch))
      Found.step(At, ++Forks > MaxForks          ? "this branch and later ones are not shown"
                     : Path[Index + 1] == At + 1 ? "falls through"
                                                 : "the branch is taken");
  }
  Found.step(Path.back(), std::move(AtEnd));
}

} // namespace amdgpulint
