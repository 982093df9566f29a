#include "checkers/analysis/lanes/LaneGraph.h"

#include "checkers/analysis/Cfg.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace amdgpulint {
namespace {

/// Real code takes 1 to 5 nodes an instruction.
size_t nodeBudget(const Function &F) { return 200'000 + 8 * F.Instructions.size(); }

} // namespace

class LaneGraph::Builder {
public:
  Builder(LaneGraph &Graph, const ExecWrites &Exec, const MaskSlice &Slice)
      : F(Graph.F), Nodes(Graph.Nodes), Exec(Exec), Slice(Slice) {}

  bool build() {
    // Empty nodes, so that a branch back to the first block does not lead into an entry.
    for (bool Active : {true, false})
      Nodes.push_back({0, 0, 0, Active, Active});
    for (NodeId Entry : {ActiveEntry, InactiveEntry})
      link(Entry, 0, 0, LaneState(Nodes[Entry].Active));
    for (NodeId N = InactiveEntry + 1; N < Nodes.size(); ++N, Pending.pop_front())
      if (Nodes.size() > nodeBudget(F) || !expand(N, Pending.front()))
        return false;
    return true;
  }

private:
  bool expand(NodeId N, const LaneState &AtStart) {
    const Block &B = F.Blocks[Nodes[N].Block];
    InstrId Begin = Nodes[N].Begin, End = Nodes[N].End;
    llvm::SmallVector<LaneState, 2> AtEnd = AtStart.after(Slice.ops(Begin, End));
    if (AtEnd.size() > LaneState::MostStates)
      return false;
    for (const LaneState &State : AtEnd) {
      if (Begin != End && Exec.changesExec(End - 1)) {
        link(N, B.Id, End, State);
        continue;
      }
      std::optional<BlockId> Closed = State.isActive() ? successorIfExecEmpty(F, B) : std::nullopt;
      for (BlockId Next : B.Successors) {
        if (Next == Closed)
          continue;
        LaneState OnEdge = State;
        OnEdge.keepOnly(Slice.liveInto(Next));
        link(N, Next, F.Blocks[Next].Begin, std::move(OnEdge));
      }
    }
    return true;
  }

  void link(NodeId From, BlockId B, InstrId Begin, LaneState State) {
    bool Awake = Exec.isInWindow(Begin) ? Nodes[From].Awake : State.isActive();
    llvm::SmallVector<uint64_t, 16> Key{uint64_t{B} << 32 | Begin, Awake};
    llvm::append_range(Key, State.key());
    auto Known = NodeOfKey.find(Key);
    NodeId To = Known == NodeOfKey.end() ? Nodes.size() : Known->second;
    if (To == Nodes.size()) {
      NodeOfKey.try_emplace(llvm::ArrayRef(Key).copy(Keys), To);
      Nodes.push_back({B, Begin, Exec.endOfRun(Begin, F.Blocks[B].End), State.isActive(), Awake});
      Pending.push_back(std::move(State));
    } else if (Nodes[To].Predecessors.back() == From) {
      return;
    }
    Nodes[From].Successors.push_back(To);
    Nodes[To].Predecessors.push_back(From);
  }

  const Function &F;
  std::vector<LaneNode> &Nodes;
  const ExecWrites &Exec;
  const MaskSlice &Slice;
  /// The states of the nodes that are still to be expanded.
  std::deque<LaneState> Pending;
  llvm::BumpPtrAllocator Keys;
  llvm::DenseMap<llvm::ArrayRef<uint64_t>, NodeId> NodeOfKey;
};

LaneGraph::LaneGraph(Context &Ctx, const RememberedConditions &Remembered)
    : Ctx(Ctx), F(Ctx.function()) {
  Complete = Builder(*this, Ctx.get<ExecWrites>(), MaskSlice(Ctx, Remembered)).build();
  for (NodeId N : llvm::seq<NodeId>(Nodes.size()))
    if (Nodes[N].Begin != Nodes[N].End)
      ByPlace.push_back(N);
  llvm::sort(ByPlace, [&](NodeId A, NodeId B) {
    return std::pair(Nodes[A].End, A) < std::pair(Nodes[B].End, B);
  });
}

bool LaneGraph::misses(const LaneNode &N, const Instruction &I) const {
  if (N.Active || !I.is(Role::WriteLane) || N.Begin == F.Blocks[N.Block].Begin)
    return !N.Active && obeysExec(I);
  // To borrow a VGPR for an SGPR spill, LLVM sets `exec` to just the lanes that it will write.
  const Instruction &Mask = F[N.Begin - 1];
  const Operand *Lanes = Mask.is(Role::Copy) ? Mask.find(Operand::Kind::Immediate) : nullptr;
  return Lanes &&
         llvm::any_of(registerMovesOf(I), [&](auto &M) { return Lanes->Value >> M.To.Lane & 1; });
}

llvm::ArrayRef<NodeId> LaneGraph::nodesOf(InstrId I) const {
  auto First = llvm::partition_point(ByPlace, [&](NodeId N) { return Nodes[N].End <= I; });
  return llvm::ArrayRef(ByPlace).drop_front(First - ByPlace.begin()).take_while([&](NodeId N) {
    return Nodes[N].Begin <= I;
  });
}

} // namespace amdgpulint
