#include "checkers/model/Function.h"

#include "checkers/model/Access.h"

#include "llvm/ADT/PostOrderIterator.h"

namespace amdgpulint {

/// Blocks sit in one array, so any block leads to all the others.
struct BlockWithId {
  const Block *First;
  const Block *operator()(BlockId Id) const { return First + Id; }
};

} // namespace amdgpulint

template <> struct llvm::GraphTraits<const amdgpulint::Function *> {
  using NodeRef = const amdgpulint::Block *;
  using ChildIteratorType = mapped_iterator<const amdgpulint::BlockId *, amdgpulint::BlockWithId>;

  static NodeRef getEntryNode(const amdgpulint::Function *F) { return F->Blocks.data(); }
  static ChildIteratorType child_begin(NodeRef B) { return {B->Successors.begin(), {B - B->Id}}; }
  static ChildIteratorType child_end(NodeRef B) { return {B->Successors.end(), {B - B->Id}}; }
};

namespace amdgpulint {

Progress Progress::operator|(Progress Other) const {
  return {Frame || Other.Frame, Waits || Other.Waits, WaitStates || Other.WaitStates,
          Fences || Other.Fences, SgprWaits || Other.SgprWaits};
}

Progress Progress::operator&(Progress Other) const {
  return {Frame && Other.Frame, Waits && Other.Waits, WaitStates && Other.WaitStates,
          Fences && Other.Fences, SgprWaits && Other.SgprWaits};
}

bool Function::hasPreloadProlog() const {
  return CalledAs == Convention::Entry && Blocks.size() > 2 && Blocks[1].empty() &&
         Blocks[1].Predecessors.empty() && Blocks[0].Successors == Blocks[1].Successors &&
         llvm::all_of(body(0), [](const Instruction &I) {
           return I.is(Unit::Smem) || I.is(Role::Wait) || I.is(Role::Branch);
         });
}

Block &Function::openBlock() {
  Block &B = Blocks.emplace_back();
  B.Id = Blocks.size() - 1;
  B.Begin = B.End = Instructions.size();
  return B;
}

Instruction &Function::append(const Opcode &Op, llvm::ArrayRef<Operand> Operands, uint32_t Origin) {
  return append({.Op = &Op, .Operands = Operands.copy(*Arena), .Origin = Origin});
}

Instruction &Function::append(const Instruction &Shared) {
  Instruction &I = Instructions.emplace_back(Shared);
  I.Block = Blocks.size() - 1;
  ++Blocks.back().End;
  // A decoder's operands come from the opcode already.
  if (WrittenAs == Form::Mir)
    if (auto Corrected = correctedOperands(I); !Corrected.empty())
      I.Operands = llvm::ArrayRef(Corrected).copy(*Arena);
  return I;
}

Operand Function::callMask(const CellSet &Kept) {
  // Calls in a row mostly follow one convention.
  if (CallMasks.empty() || CallMasks.back() != Kept)
    CallMasks.push_back(Kept);
  return Operand::of(Operand::Kind::CallMask, CallMasks.size() - 1);
}

Operand Function::symbol(llvm::StringRef Text, Relocation Which) {
  Relocations.push_back(Which);
  Symbols.push_back(Text.copy(*Arena));
  return Operand::of(Operand::Kind::Symbol, Symbols.size() - 1);
}

void Function::finish() {
  if (Blocks.empty())
    openBlock();
  for (BlockId B : llvm::seq<BlockId>(Blocks.size())) {
    auto &Successors = Blocks[B].Successors;
    llvm::sort(Successors);
    Successors.erase(llvm::unique(Successors), Successors.end());
    for (BlockId Successor : Successors)
      Blocks[Successor].Predecessors.push_back(B);
  }
  for (const Block *B : llvm::post_order(static_cast<const Function *>(this)))
    Order.push_back(B->Id);
  std::reverse(Order.begin(), Order.end());
  for (auto [Rank, B] : llvm::enumerate(Order))
    Blocks[B].Rank = Rank;

  for (const Instruction &I : Instructions) {
    HasStructuredControlFlow |=
        I.Op->isStructuredControlFlow() || I.is(Role::Phi) || I.Op->isGeneric();
    if (I.is(Unit::Unknown) && !FirstUnknown)
      FirstUnknown = idOf(I);
    if (WrittenAs == Form::Encoded)
      continue;
    for (const Operand &O : I.Operands)
      if (O.Reg.isVirtual())
        VirtualRegisterCount = std::max(VirtualRegisterCount, O.Reg.virtualNumber() + 1);
  }
}

} // namespace amdgpulint
