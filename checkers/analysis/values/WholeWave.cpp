#include "checkers/analysis/values/WholeWave.h"

#include "checkers/model/semantics/Behaviour.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::values {

llvm::BitVector awaitsWholeWave(const Function &F) {
  std::vector<InstrId> Work;
  for (InstrId I : F.ids()) {
    Behaviour Kind = behaviourOf(*F[I].Op);
    if (F[I].is(Role::EnterWholeWave))
      return {};
    if (Kind == Behaviour::WholeWaveResult || Kind == Behaviour::SetInactive)
      Work.push_back(I);
  }
  if (Work.empty())
    return {};
  llvm::DenseMap<unsigned, llvm::SmallVector<InstrId, 1>> Writers;
  for (InstrId I : F.ids())
    for (const Operand &O : F[I].writes())
      if (O.Reg.isVirtual())
        Writers[O.Reg.virtualNumber()].push_back(I);
  llvm::BitVector Marked(F.Instructions.size());
  while (!Work.empty()) {
    const Instruction &I = F[Work.back()];
    Work.pop_back();
    llvm::ArrayRef<Operand> Sources = I.Operands;
    // Its first value is for the active lanes alone.
    if (behaviourOf(*I.Op) == Behaviour::SetInactive)
      Sources = I.sources().drop_front(I.sources().size() / 2).take_front(2);
    auto Follow = [&](InstrId Writer) {
      if (!Marked[Writer] && !F[Writer].Op->isStructuredControlFlow()) {
        Marked.set(Writer);
        Work.push_back(Writer);
      }
    };
    for (const Operand &O : Sources)
      if (O.isRead() && O.Reg.isVirtual())
        llvm::for_each(Writers.lookup(O.Reg.virtualNumber()), Follow);
      else if (O.isRead() && !O.Reg.contains(cell::Exec) && !O.Reg.contains(cell::Mode))
        for (const Instruction &Earlier : llvm::reverse(F.before(I)))
          if (Earlier.writes(O.Reg.First)) {
            Follow(F.idOf(Earlier));
            break;
          }
  }
  return Marked;
}

} // namespace amdgpulint::values
