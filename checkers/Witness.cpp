#include "checkers/Witness.h"

namespace amdgpulint {

void addWitness(Finding &Found, const Function &F, const CodePath &Path, std::string AtStart,
                std::string AtEnd) {
  if (Path.empty())
    return;
  if (Path.size() > 1)
    Found.step(Path.front(), std::move(AtStart));
  for (size_t Index = 1; Index + 1 < Path.size(); ++Index) {
    InstrId At = Path[Index];
    if (F[At].Op->isBranch() && !F[At].is(Role::Branch))
      Found.step(At, Path[Index + 1] == At + 1 ? "falls through" : "the branch is taken");
  }
  Found.step(Path.back(), std::move(AtEnd));
}

} // namespace amdgpulint
