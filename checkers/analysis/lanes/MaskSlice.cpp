#include "checkers/analysis/lanes/MaskSlice.h"

#include "llvm/ADT/BitVector.h"

namespace amdgpulint {
namespace {

using HomeSet = llvm::SmallVector<Home, 4>;

bool insert(HomeSet &Set, Home H) {
  Home *At = llvm::lower_bound(Set, H);
  bool IsNew = At == Set.end() || *At != H;
  if (IsNew)
    Set.insert(At, H);
  return IsNew;
}

void addLiveIn(const HomeSet &Live, Cell First, Cell End, HomeSet &Into) {
  for (const Home *H = llvm::lower_bound(Live, Home{First, 0}); H != Live.end() && H->Where < End;
       ++H)
    insert(Into, *H);
}

HomeSet liveHomesWritten(const Function &F, const Instruction &I, llvm::ArrayRef<Move> Moves,
                         const HomeSet &Live) {
  HomeSet Written;
  for (const Operand &O : I.writes())
    if (Register R = accessOf(I, O, F.Chip); R.Count)
      addLiveIn(Live, R.First, R.end(), Written);
  for (const Move &M : Moves)
    addLiveIn(Live, M.To.Where, M.To.Where + 1, Written);
  if (I.is(Role::WriteLane))
    llvm::erase_if(Written, [&](Home H) { return Moves.empty() || Moves.front().To != H; });
  return Written;
}

/// Turns what is live after \p B into what is live before it. Returns its operations, last first.
std::vector<MaskOp> walkBack(Context &Ctx, BlockId B, const RememberedConditions &Remembered,
                             HomeSet &Live) {
  const Function &F = Ctx.function();
  std::vector<MaskOp> Reversed;
  for (const Instruction &I : llvm::reverse(F.body(B))) {
    MoveList Moves = movesOf(Ctx, I);
    llvm::SmallVector<MaskOp, 4> Ops;
    if (!Live.empty())
      for (Home Written : liveHomesWritten(F, I, Moves, Live))
        addMaskOps(F, I, Moves, Written, Ops);
    if (I.writes(cell::Exec) && !I.is(Unit::Meta))
      addMaskOps(F, I, Moves, ExecHome, Ops);
    for (MaskOp &Op : llvm::reverse(Ops)) {
      llvm::erase(Live, Op.To);
      for (MaskInput *In : {&Op.A, &Op.B})
        In->LivesOn = In->At == ExecHome || llvm::binary_search(Live, In->At);
      for (const MaskInput &In : {Op.A, Op.B})
        if (In.Is == MaskInput::Kind::Stored && In.At != ExecHome &&
            (!In.Narrows || Remembered.All || Remembered.At.contains(Op.Instr)))
          insert(Live, In.At);
      Reversed.push_back(Op);
    }
  }
  return Reversed;
}

} // namespace

MaskSlice::MaskSlice(Context &Ctx, const RememberedConditions &Remembered)
    : LiveIn(Ctx.function().Blocks.size()) {
  const Function &F = Ctx.function();
  std::vector<std::vector<MaskOp>> OpsOfBlock(F.Blocks.size());
  llvm::BitVector Stale(F.Blocks.size(), true);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BlockId B : llvm::reverse(F.Order)) {
      if (!Stale[B])
        continue;
      Stale.reset(B);
      HomeSet Live;
      for (BlockId Next : F.Blocks[B].Successors)
        for (Home H : LiveIn[Next])
          insert(Live, H);
      OpsOfBlock[B] = walkBack(Ctx, B, Remembered, Live);
      if (Live == LiveIn[B])
        continue;
      LiveIn[B] = std::move(Live);
      Changed = true;
      for (BlockId Previous : F.Blocks[B].Predecessors)
        Stale.set(Previous);
    }
  for (const std::vector<MaskOp> &Reversed : OpsOfBlock)
    llvm::append_range(Ops, llvm::reverse(Reversed));
}

llvm::ArrayRef<MaskOp> MaskSlice::ops(InstrId Begin, InstrId End) const {
  auto From = [&](InstrId I) {
    return llvm::partition_point(Ops, [I](const MaskOp &Op) { return Op.Instr < I; }) - Ops.begin();
  };
  return llvm::ArrayRef(Ops).take_front(From(End)).drop_front(From(Begin));
}

} // namespace amdgpulint
