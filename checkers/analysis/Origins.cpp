#include "checkers/analysis/Origins.h"

#include "checkers/analysis/Calls.h"

#include "llvm/Support/MathExtras.h"

namespace amdgpulint {
namespace {

using Kind = ValueOrigin::Kind;

/// What \p I writes to \p At, if that is a register plus a constant.
std::optional<ValueOrigin> sumOf(const Instruction &I, Home At) {
  static const OpcodeTable<int> Signs([](const Opcode &Op) {
    return Op.matches("S_ADD_I32 S_ADD_U32 S_ADDK_I32 S_ADD_U64") -
           Op.matches("S_SUB_I32 S_SUB_U32");
  });
  llvm::ArrayRef<Operand> Terms = I.sources();
  int Sign = Signs[*I.Op];
  if (!Sign || Terms.size() != 2 || I.Operands.front().Reg.First != At.Where)
    return std::nullopt;
  bool IsSwapped = Sign > 0 && Terms[0].isImmediate();
  const Operand &Base = Terms[IsSwapped], &Constant = Terms[!IsSwapped];
  if (!Base.isRead() || !Constant.isImmediate())
    return std::nullopt;
  ValueOrigin Sum = ValueOrigin::in(Base.Reg.First);
  Sum.add(Sign * llvm::SignExtend64(Constant.Value, I.Op->Stem == "S_ADDK_I32" ? 16 : 32));
  return Sum;
}

} // namespace

ValueOrigin ValueOrigin::before(const Function &F, const Instruction &I,
                                llvm::ArrayRef<Move> Moves) const {
  if (!isHeld())
    return *this;
  if (std::optional<Move> M = moveInto(At, Moves))
    return M->Is == Move::Kind::Copy       ? ValueOrigin{Kind::Held, M->From}
           : M->Is == Move::Kind::Constant ? ValueOrigin{Kind::Constant, {}, 0, M->Constant}
                                           : ValueOrigin{Kind::Undefined};
  bool IsAnotherLane = I.is(Role::WriteLane) && At.Lane != Home::AllLanes && !Moves.empty();
  if (IsAnotherLane || !overwrites(I, Moves, At.Where, F.Chip))
    return *this;
  return {Kind::Computed, At, F.idOf(I)};
}

Origins::Origins(Context &Ctx, Through Follows) : Ctx(Ctx), F(Ctx.function()), Follows(Follows) {
  if (Follows != Through::Additions)
    llvm::copy_if(F.ids(), std::back_inserter(CallSites),
                  [&](InstrId I) { return F[I].is(Role::Call); });
}

Origins::Set Origins::before(const Instruction &I, Home At) {
  uint32_t Next = Nodes.size(), Asked = nodeBefore(I.Block, F.idOf(I), At);
  while (Next < Nodes.size())
    expand(Next++);
  return Nodes[Asked].Known;
}

llvm::ArrayRef<InstrId> Origins::writersOf(Cell C) {
  bool IsScalar = C < cell::Vgpr;
  if (!std::exchange(IsIndexed[IsScalar], true))
    for (const Instruction &I : F.Instructions) {
      for (const Operand &O : I.Operands)
        if (O.IsDef && (O.Reg.First < cell::Vgpr) == IsScalar)
          for (Cell Written : accessOf(I, O, F.Chip).cells())
            Writers[Written].push_back(F.idOf(I));
      if (!IsScalar && Follows == Through::Moves && (I.has(Trait::Store) || I.is(Role::Spill)))
        for (const Move &M : movesOf(Ctx, I))
          Writers[M.To.Where].push_back(F.idOf(I));
    }
  auto Found = Writers.find(C);
  return Found == Writers.end() ? llvm::ArrayRef<InstrId>() : Found->second;
}

/// The node for the last instruction of \p B ahead of \p End that may write \p At.
uint32_t Origins::nodeBefore(BlockId B, InstrId End, Home At) {
  std::optional<InstrId> Last;
  for (llvm::ArrayRef<InstrId> Candidates : {writersOf(At.Where), llvm::ArrayRef(CallSites)})
    if (const InstrId *After = llvm::lower_bound(Candidates, End);
        After != Candidates.begin() && After[-1] >= F.Blocks[B].Begin)
      Last = std::max(Last.value_or(0), After[-1]);
  uint32_t Point = Last.value_or(F.Instructions.size() + B);
  auto [Entry, IsNew] = NodeAt.try_emplace({Point, At.Where, At.Lane}, Nodes.size());
  if (IsNew)
    Nodes.push_back({Point, At});
  return Entry->second;
}

ValueOrigin Origins::stepBack(const Instruction &I, Home At) {
  ValueOrigin Now{Kind::Held, At};
  if (Follows == Through::Additions) {
    Now = sumOf(I, At).value_or(Now.before(F, I, registerMovesOf(I)));
    Now.By = F.idOf(I);
    return Now;
  }
  Now = Now.before(F, I, Follows == Through::Moves ? movesOf(Ctx, I) : MoveList());
  if (I.is(Role::Call) && Now.isHeld() && Ctx.get<Calls>().fateOf(I, At.Where) != Calls::Fate::Kept)
    return {Kind::Computed, At, F.idOf(I)};
  return Now;
}

void Origins::expand(uint32_t N) {
  uint32_t Point = Nodes[N].Point;
  Home At = Nodes[N].At;
  if (Point < F.Instructions.size()) {
    ValueOrigin Earlier = stepBack(F[Point], At);
    if (!Earlier.isHeld())
      return add(N, Earlier);
    return link(nodeBefore(F[Point].Block, Point, Earlier.At), N, Earlier.Offset);
  }
  const Block &B = F.Blocks[Point - F.Instructions.size()];
  if (B.Id == 0)
    add(N, {Kind::Held, At});
  for (BlockId From : B.Predecessors)
    if (F.Blocks[From].isReached())
      link(nodeBefore(From, F.Blocks[From].End, At), N, 0);
}

void Origins::link(uint32_t From, uint32_t To, int32_t Added) {
  Nodes[From].Users.emplace_back(To, Added);
  for (ValueOrigin Each : Set(Nodes[From].Known)) {
    Each.add(Added);
    add(To, Each);
  }
}

void Origins::add(uint32_t To, ValueOrigin New) {
  llvm::SmallVector<std::pair<uint32_t, ValueOrigin>> Pending = {{To, New}};
  while (!Pending.empty()) {
    auto [N, Arrived] = Pending.pop_back_val();
    if (isPartial(Nodes[N].Known) || llvm::is_contained(Nodes[N].Known, Arrived))
      continue;
    Nodes[N].Known.push_back(Arrived);
    for (auto [User, Added] : Nodes[N].Users)
      Pending.emplace_back(User, Arrived).second.add(Added);
  }
}

} // namespace amdgpulint
