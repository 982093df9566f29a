#include "checkers/analysis/lanes/LaneUses.h"

namespace amdgpulint {
namespace {

/// LLVM does 32-bit arithmetic with `v_mad_u64_u32`, and leaves rubbish in the high half of the
/// addend. That reaches only the high half of the result.
std::optional<Cell> highHalfResult(const Function &F, const Instruction &I, Cell Holder) {
  static const OpcodeTable<bool> IsWideMad(
      [](const Opcode &Op) { return Op.matches("V_MAD_U64_U32 V_MAD_I64_I32 V_MAD_CO_*"); });
  if (!IsWideMad[*I.Op] || I.results().empty())
    return std::nullopt;
  const Operand *First = operandReading(I, Holder, F.Chip);
  if (!First || First->Reg.Count != 2 || First->Reg.First == Holder)
    return std::nullopt;
  return I.results().front().Reg.First + 1;
}

} // namespace

std::optional<LaneUse> LaneUses::find(LanePoint From, Cell C) {
  Queue.clear();
  if (Seen.insert({From.Node, From.Instr, C}).second)
    Queue.push_back({From, C, 0});
  for (size_t Index = 0; Index < Queue.size(); ++Index)
    if (std::optional<LaneUse> Use = scan(Index)) {
      for (const Item &Live : Queue)
        Seen.erase({Live.At.Node, Live.At.Instr, Live.Holder});
      return Use;
    }
  return std::nullopt;
}

std::optional<LaneUse> LaneUses::scan(size_t Index) {
  const Function &F = Search.graph().function();
  auto [At, Holder, Parent] = Queue[Index];
  const LaneNode &N = Search.graph()[At.Node];
  auto Enqueue = [&](LanePoint Next, Cell C) {
    if (Seen.insert({Next.Node, Next.Instr, C}).second)
      Queue.push_back({Next, C, Index});
  };
  if (!Search.spend(1 + N.End - At.Instr))
    return std::nullopt;

  for (InstrId Id : llvm::seq(At.Instr, N.End)) {
    const Instruction &I = F[Id];
    MoveList Moves = movesOf(Search.graph().context(), I);
    bool Runs = (N.Active || !obeysExec(I)) && !I.is(Role::WriteLane);
    bool IsCarried = false;
    auto Carry = [&](Cell To) {
      IsCarried = true;
      if (Runs && (Whose == Of::AnyReader || N.Awake))
        Enqueue({At.Node, Id + 1}, To);
    };
    for (const Move &M : Moves)
      if (M.Is == Move::Kind::Copy && M.From == Home{Holder})
        Carry(M.To.Where);
    if (std::optional<Cell> To = highHalfResult(F, I, Holder))
      Carry(*To);
    if (!IsCarried && isUse(N, I, Holder))
      return describe(Index, I);
    bool IsResultOfCall = I.is(Role::Call) && N.Active && F.WrittenAs == Form::Encoded &&
                          Holder - cell::Vgpr < abi::ArgumentVgprs;
    if (IsResultOfCall || (Runs && overwrites(I, Moves, Holder, F.Chip)))
      return std::nullopt;
  }
  for (NodeId Next : N.Successors)
    Enqueue({Next, Search.graph()[Next].Begin}, Holder);
  return std::nullopt;
}

bool LaneUses::isUse(const LaneNode &N, const Instruction &I, Cell Holder) const {
  const Function &F = Search.graph().function();
  if (I.is(Role::ReadLane))
    return Whose == Of::AnyReader && operandReading(I, Holder, F.Chip);
  if (!N.Active || !N.Awake || I.is(Role::WriteLane) ||
      (Whose == Of::TheLaneAlone && I.readsOneLane()))
    return false;
  // Encoded code does not list arguments and results, but the first of them is in v0.
  if (F.WrittenAs == Form::Encoded && (I.is(Role::Call) || F.leaves(I)))
    return Whose == Of::AnyReader && Holder == cell::Vgpr;
  return operandReading(I, Holder, F.Chip);
}

LaneUse LaneUses::describe(size_t Index, const Instruction &Reader) const {
  const Function &F = Search.graph().function();
  LaneUse Use{placeOf(F, F.idOf(Reader), operandReading(Reader, Queue[Index].Holder, F.Chip))};
  for (; Index; Index = Queue[Index].Parent) {
    LanePoint At = Queue[Index].At;
    if (At.Instr == Search.graph()[At.Node].Begin)
      Use.Path.push_back(At.Node);
    else
      Use.Carriers.push_back(At.Instr - 1);
  }
  Use.Path.push_back(Queue.front().At.Node);
  std::reverse(Use.Path.begin(), Use.Path.end());
  std::reverse(Use.Carriers.begin(), Use.Carriers.end());
  return Use;
}

} // namespace amdgpulint
