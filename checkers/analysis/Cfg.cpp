#include "checkers/analysis/Cfg.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/GenericDomTreeConstruction.h"

#include <numeric>

namespace amdgpulint {
namespace {

struct Graph;

/// A block as LLVM's dominator tree wants it.
struct Node {
  Graph *Parent;
  llvm::SmallVector<Node *, 2> Successors, Predecessors;

  Graph *getParent() const { return Parent; }
  void printAsOperand(llvm::raw_ostream & /*Out*/, bool /*WithType*/) const {}
};

struct Graph {
  std::vector<Node> Nodes;

  Node &front() { return Nodes.front(); }
};

template <auto Edges> struct EdgeTraits {
  using NodeRef = Node *;
  using ChildIteratorType = Node **;

  static ChildIteratorType child_begin(NodeRef N) { return (N->*Edges).begin(); }
  static ChildIteratorType child_end(NodeRef N) { return (N->*Edges).end(); }
};

} // namespace
} // namespace amdgpulint

template <>
struct llvm::GraphTraits<amdgpulint::Node *>
    : amdgpulint::EdgeTraits<&amdgpulint::Node::Successors> {};

template <>
struct llvm::GraphTraits<llvm::Inverse<amdgpulint::Node *>>
    : amdgpulint::EdgeTraits<&amdgpulint::Node::Predecessors> {};

template <> struct llvm::GraphTraits<amdgpulint::Graph *> : GraphTraits<amdgpulint::Node *> {
  using nodes_iterator = pointer_iterator<std::vector<amdgpulint::Node>::iterator>;

  static NodeRef getEntryNode(amdgpulint::Graph *G) { return &G->front(); }
  static auto nodes_begin(amdgpulint::Graph *G) { return make_pointer_range(G->Nodes).begin(); }
  static auto nodes_end(amdgpulint::Graph *G) { return make_pointer_range(G->Nodes).end(); }
};

namespace amdgpulint {
namespace {

bool returns(const Function &F, const Block &B) {
  return B.Successors.empty() && llvm::any_of(F.body(B.Id), [&](const Instruction &I) {
           return F.leaves(I) || I.is(Role::EndProgram);
         });
}

void markLeadingTo(const Function &F, BlockId End, std::vector<bool> &Marked) {
  for (BlockId B :
       blocksReached(F, End, &Block::Predecessors, [&](BlockId B) -> bool { return Marked[B]; }))
    Marked[B] = true;
}

bool headsEndlessLoop(const Function &F, const Loops &Nest, BlockId Header) {
  auto IsInside = [&](BlockId B) { return Nest.contains(Header, B); };
  return !Nest.blocksOf(Header).empty() && llvm::all_of(Nest.blocksOf(Header), [&](BlockId B) {
    return llvm::all_of(F.Blocks[B].Successors, IsInside);
  });
}

/// Leaves out the edges into dead ends. In an endless loop, the back edge counts as a return.
void addEdges(const Function &F, const Loops &Nest, Graph &G) {
  size_t Count = F.Blocks.size();
  std::vector<bool> CanReturn(Count), IsEndless(Count);
  for (const Block &B : F.Blocks)
    if (returns(F, B))
      markLeadingTo(F, B.Id, CanReturn);
  std::vector<bool> GoesOn = CanReturn;
  for (BlockId B : F.Order)
    if (!GoesOn[B] && headsEndlessLoop(F, Nest, B)) {
      IsEndless[B] = true;
      markLeadingTo(F, B, GoesOn);
    }
  for (const Block &B : F.Blocks)
    for (BlockId To : B.Successors)
      if (CanReturn[To] == CanReturn[B.Id] && GoesOn[To] == GoesOn[B.Id] &&
          !(IsEndless[To] && F.isBackEdge(B.Id, To))) {
        G.Nodes[B.Id].Successors.push_back(&G.Nodes[To]);
        G.Nodes[To].Predecessors.push_back(&G.Nodes[B.Id]);
      }
}

} // namespace

Reconvergence::Reconvergence(Context &Ctx) {
  const Function &F = Ctx.function();
  Graph G;
  G.Nodes.assign(F.Blocks.size(), {&G});
  addEdges(F, Ctx.get<Loops>(), G);
  llvm::PostDomTreeBase<Node> Tree;
  Tree.recalculate(G);
  for (const Node &N : G.Nodes) {
    const Node *Parent = Tree.getNode(&N)->getIDom()->getBlock();
    PostDominators.push_back(Parent ? Parent - G.Nodes.data() : NoBlock);
  }
}

std::vector<BlockId> blocksReached(const Function &F, BlockId Start,
                                   llvm::SmallVector<BlockId, 2> Block::*Edges,
                                   llvm::function_ref<bool(BlockId)> Stops) {
  std::vector<BlockId> Reached;
  llvm::DenseSet<BlockId> Seen;
  auto Visit = [&](BlockId B) {
    if (!Stops(B) && Seen.insert(B).second)
      Reached.push_back(B);
  };
  Visit(Start);
  for (size_t Done = 0; Done < Reached.size();)
    llvm::for_each(F.Blocks[Reached[Done++]].*Edges, Visit);
  return Reached;
}

std::optional<BlockId> successorIfExecEmpty(const Function &F, const Block &B) {
  if (B.Successors.size() != 2)
    return std::nullopt;
  for (const Instruction &I : llvm::reverse(F.body(B.Id))) {
    const Operand *Target = I.find(Operand::Kind::Block);
    if (Target && I.is(Role::BranchExecZero))
      return Target->Value;
    if (Target && I.is(Role::BranchExecNonZero))
      return B.Successors[B.Successors[0] == Target->Value];
    if (!I.is(Role::Branch) && !I.is(Unit::Meta))
      break;
  }
  return std::nullopt;
}

Loops::Loops(Context &Ctx) {
  const Function &F = Ctx.function();
  size_t Count = F.Blocks.size();
  Parents.assign(Count, NoBlock);
  IsHeader.resize(Count);
  Bodies.resize(Count);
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
      if (F.isBackEdge(From, Header))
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
  for (B = innermost(B); B != NoBlock; B = Parents[B])
    Headers.push_back(B);
  return Headers;
}

bool Loops::contains(BlockId Header, BlockId B) const {
  while (B != NoBlock && B != Header)
    B = Parents[B];
  return B == Header;
}

} // namespace amdgpulint
