#include "checkers/analysis/Witness.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

/// Many findings may share one long path, and a report must not grow with their product.
constexpr unsigned MaxForks = 64;

enum class Direction : uint8_t { Forward, Backward, BackToEntry };

class Searcher {
public:
  Searcher(const Function &F, Direction Way) : F(F), Way(Way) {}

  CodePath run(InstrId Start, SearchGuide Guide) {
    Queue.push_back({Start, 0});
    for (size_t Index = 0; Index < Queue.size(); ++Index) {
      Search Verdict = Index ? Guide(F[Queue[Index].At]) : Search::Continue;
      if (Verdict == Search::DeadEnd)
        continue;
      if (Verdict == Search::Found)
        return pathOf(Index);
      expand(Index);
      if (Way == Direction::BackToEntry && PassedEntry)
        return pathOf(Index);
    }
    return {};
  }

private:
  struct Node {
    InstrId At;
    size_t Parent;
  };

  bool forward() const { return Way == Direction::Forward; }

  void expand(size_t Index) {
    InstrId At = Queue[Index].At;
    const Block &Home = F.Blocks[F[At].Block];
    if (At != (forward() ? Home.End - 1 : Home.Begin)) {
      Queue.push_back({forward() ? At + 1 : At - 1, Index});
      return;
    }
    llvm::SmallVector<const Block *> Leaving{&Home};
    while (!Leaving.empty()) {
      const Block &Left = *Leaving.pop_back_val();
      PassedEntry |= Left.Id == 0;
      for (BlockId Id : forward() ? Left.Successors : Left.Predecessors) {
        const Block &Next = F.Blocks[Id];
        if (!Entered.insert(Id).second)
          continue;
        if (Next.empty())
          Leaving.push_back(&Next);
        else
          Queue.push_back({forward() ? Next.Begin : Next.End - 1, Index});
      }
    }
  }

  CodePath pathOf(size_t Index) const {
    CodePath Path{Queue[Index].At};
    while (Index) {
      Index = Queue[Index].Parent;
      Path.push_back(Queue[Index].At);
    }
    if (forward())
      std::reverse(Path.begin(), Path.end());
    return Path;
  }

  const Function &F;
  Direction Way;
  std::vector<Node> Queue;
  llvm::DenseSet<BlockId> Entered;
  bool PassedEntry = false;
};

} // namespace

CodePath shortestPathFrom(const Function &F, InstrId First, SearchGuide Guide) {
  return Searcher(F, Direction::Forward).run(First, Guide);
}

CodePath shortestPathTo(const Function &F, InstrId Last, SearchGuide Guide) {
  return Searcher(F, Direction::Backward).run(Last, Guide);
}

CodePath shortestPathBetween(const Function &F, InstrId First, InstrId Last) {
  return shortestPathTo(F, Last, [&](const Instruction &I) {
    return F.idOf(I) == First ? Search::Found : Search::Continue;
  });
}

CodePath shortestPathFromEntry(const Function &F, InstrId Last, SearchGuide Guide) {
  return Searcher(F, Direction::BackToEntry).run(Last, Guide);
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
