#include "checkers/analysis/Loops.h"

#include <numeric>

namespace amdgpulint {

Loops::Loops(Context &Ctx) {
  const Function &F = Ctx.function();
  size_t Count = F.Blocks.size();
  Ranks.assign(Count, NoBlock);
  Parents.assign(Count, NoBlock);
  IsHeader.resize(Count);
  Bodies.resize(Count);
  for (auto [Rank, B] : llvm::enumerate(F.Order))
    Ranks[B] = Rank;
  std::vector<BlockId> Outermost(Count);
  std::iota(Outermost.begin(), Outermost.end(), 0);
  for (BlockId B : llvm::reverse(F.Order))
    collect(F, B, Outermost);
  for (BlockId B : F.Order) {
    llvm::SmallVector<BlockId, 4> Headers = around(B);
    TooDeep = Headers.size() > MaxDepth;
    if (TooDeep)
      return;
    for (BlockId Header : Headers)
      Bodies[Header].push_back(B);
  }
}

/// Walks back from the latches. Inner loops are known by now, and each is crossed in one step.
void Loops::collect(const Function &F, BlockId Header, std::vector<BlockId> &Outermost) {
  llvm::SmallVector<BlockId> Pending;
  auto AddPredecessors = [&](BlockId B) {
    for (BlockId From : F.Blocks[B].Predecessors)
      if (isBackEdge(From, Header))
        Pending.push_back(From);
  };
  AddPredecessors(Header);
  IsHeader[Header] = !Pending.empty();
  while (!Pending.empty()) {
    BlockId B = Pending.pop_back_val();
    while (Outermost[B] != B)
      B = Outermost[B] = Outermost[Outermost[B]];
    if (B == Header)
      continue;
    Parents[B] = Outermost[B] = Header;
    AddPredecessors(B);
  }
}

llvm::SmallVector<BlockId, 4> Loops::around(BlockId B) const {
  llvm::SmallVector<BlockId, 4> Headers;
  for (B = IsHeader[B] ? B : Parents[B]; B != NoBlock; B = Parents[B])
    Headers.push_back(B);
  return Headers;
}

bool Loops::contains(BlockId Header, BlockId B) const {
  while (B != NoBlock && B != Header)
    B = Parents[B];
  return B == Header;
}

} // namespace amdgpulint
