#include "checkers/analysis/Witness.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

/// Many findings may share one long path, and a report must not grow with their product.
constexpr unsigned MaxForks = 64;

enum class Direction : uint8_t { Forward, Backward, BackToEntry };

/// The path runs from what was found to \p Start.
CodePath search(const Function &F, InstrId Start, Direction Way, SearchGuide Guide) {
  bool Forward = Way == Direction::Forward, PassedEntry = false;
  struct Node {
    InstrId At;
    size_t Parent;
  };
  std::vector<Node> Queue = {{Start, 0}};
  llvm::DenseSet<BlockId> Entered;
  auto Expand = [&](size_t Index) {
    InstrId At = Queue[Index].At;
    const Block &Home = F.Blocks[F[At].Block];
    if (At != (Forward ? Home.End - 1 : Home.Begin))
      return Queue.push_back({Forward ? At + 1 : At - 1, Index});
    for (llvm::SmallVector<const Block *> Leaving{&Home}; !Leaving.empty();) {
      const Block &Left = *Leaving.pop_back_val();
      PassedEntry |= Left.Id == 0;
      for (BlockId Id : Forward ? Left.Successors : Left.Predecessors) {
        const Block &Next = F.Blocks[Id];
        if (!Entered.insert(Id).second)
          continue;
        if (Next.empty())
          Leaving.push_back(&Next);
        else
          Queue.push_back({Forward ? Next.Begin : Next.End - 1, Index});
      }
    }
  };
  for (size_t Index = 0; Index < Queue.size(); ++Index) {
    Search Verdict = Index ? Guide(F[Queue[Index].At]) : Search::Continue;
    if (Verdict == Search::Continue)
      Expand(Index);
    if (Verdict != Search::Found && !(Way == Direction::BackToEntry && PassedEntry))
      continue;
    CodePath Path{Queue[Index].At};
    while (Index)
      Path.push_back(Queue[Index = Queue[Index].Parent].At);
    return Path;
  }
  return {};
}

} // namespace

bool leadsTo(const Function &F, InstrId First, SearchGuide Guide) {
  return !search(F, First, Direction::Forward, Guide).empty();
}

CodePath shortestPathTo(const Function &F, InstrId Last, SearchGuide Guide) {
  return search(F, Last, Direction::Backward, Guide);
}

CodePath shortestPathBetween(const Function &F, InstrId First, InstrId Last) {
  return shortestPathTo(F, Last, [&](const Instruction &I) {
    return F.idOf(I) == First ? Search::Found : Search::Continue;
  });
}

CodePath shortestPathFromEntry(const Function &F, InstrId Last, SearchGuide Guide) {
  return search(F, Last, Direction::BackToEntry, Guide);
}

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
