#include "checkers/model/Function.h"

#include "checkers/model/BlockGraph.h"

#include "llvm/ADT/PostOrderIterator.h"

namespace amdgpulint {
namespace {

/// LLVM keeps the copy that saves a mask in place with an `implicit-def $exec`. It writes nothing.
bool pinsToMask(const Operand &O) { return O.IsImplicit && O.IsDef && O.Reg.contains(cell::Exec); }

} // namespace

Progress Progress::operator|(Progress Other) const {
  return {Frame || Other.Frame, Waits || Other.Waits, WaitStates || Other.WaitStates,
          Fences || Other.Fences, SgprWaits || Other.SgprWaits};
}

Progress Progress::operator&(Progress Other) const {
  return {Frame && Other.Frame, Waits && Other.Waits, WaitStates && Other.WaitStates,
          Fences && Other.Fences, SgprWaits && Other.SgprWaits};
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
  // LLVM pins the copy that saves `exec` in place by claiming that it writes `exec` too.
  if (I.is(Role::Copy) && !I.Operands.empty())
    if (const Operand &Last = I.Operands.back();
        Last.IsImplicit && Last.IsDef && Last.Reg.contains(cell::Exec))
      I.Operands = I.Operands.drop_back();
  ++Blocks.back().End;
  if (I.is(Role::Copy) && llvm::any_of(I.Operands, pinsToMask)) {
    llvm::MutableArrayRef<Operand> Own = I.Operands.copy(*Arena);
    std::replace_if(Own.begin(), Own.end(), pinsToMask, Operand{.IsImplicit = true});
    I.Operands = Own;
  }
  return I;
}

Operand Function::callMask(const CellSet &Kept) {
  // Calls in a row mostly follow one convention.
  if (CallMasks.empty() || CallMasks.back() != Kept)
    CallMasks.push_back(Kept);
  int64_t Value = (CallMasks.size() - 1) << 8;
  for (Cell C : {cell::Vcc, cell::Vcc + 1, cell::M0, cell::Scc, cell::Sgpr + 4, cell::Vgpr})
    Value |= Kept[C] ? volatileBit(C) : 0;
  return Operand::of(Operand::Kind::CallMask, Value);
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

  for (const Instruction &I : Instructions) {
    HasStructuredControlFlow |= I.Op->isStructuredControlFlow() || I.is(Role::Phi) ||
                                (I.is(Unit::Pseudo) && I.Op->Stem.starts_with("G_"));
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
