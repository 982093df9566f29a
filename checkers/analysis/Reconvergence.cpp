#include "checkers/analysis/Reconvergence.h"

#include "llvm/Support/GenericDomTreeConstruction.h"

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
           return F.isReturn(I) || I.is(Role::EndProgram) || I.is(Role::TailCall);
         });
}

std::vector<bool> blocksThatCanReturn(const Function &F) {
  std::vector<bool> CanReturn(F.Blocks.size());
  llvm::SmallVector<BlockId> Pending;
  for (const Block &B : F.Blocks)
    if (returns(F, B))
      Pending.push_back(B.Id);
  while (!Pending.empty()) {
    BlockId B = Pending.pop_back_val();
    if (!CanReturn[B])
      llvm::append_range(Pending, F.Blocks[B].Predecessors);
    CanReturn[B] = true;
  }
  return CanReturn;
}

} // namespace

Reconvergence::Reconvergence(Context &Ctx) {
  const Function &F = Ctx.function();
  std::vector<bool> CanReturn = blocksThatCanReturn(F);
  Graph G;
  G.Nodes.assign(F.Blocks.size(), {&G});
  for (const Block &B : F.Blocks)
    for (BlockId To : B.Successors)
      if (CanReturn[To] == CanReturn[B.Id]) {
        G.Nodes[B.Id].Successors.push_back(&G.Nodes[To]);
        G.Nodes[To].Predecessors.push_back(&G.Nodes[B.Id]);
      }
  llvm::PostDomTreeBase<Node> Tree;
  Tree.recalculate(G);
  for (const Node &N : G.Nodes) {
    const Node *Parent = Tree.getNode(&N)->getIDom()->getBlock();
    PostDominators.push_back(Parent ? Parent - G.Nodes.data() : NoBlock);
  }
}

} // namespace amdgpulint
