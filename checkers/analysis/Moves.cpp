#include "checkers/analysis/Moves.h"

#include "llvm/Support/MathExtras.h"

namespace amdgpulint {
namespace {

using MoveList = llvm::SmallVector<Move, 4>;

/// The moves that an opcode's role does not give away.
enum class Shape : uint8_t {
  None,
  StackAccess,
  PackedMove,
  FirstOfDual,
  SecondOfDual,
  Reverse,
  Not
};

const OpcodeTable<Shape> Shapes([](const Opcode &Op) {
  if (Op.has(Trait::Dpp) || Op.has(Trait::Sdwa) || Op.matches("*_LDS* *_TFE*"))
    return Shape::None;
  if ((Op.matches("BUFFER_LOAD_DWORD* BUFFER_STORE_DWORD*") && Op.matches("*_OFFSET")) ||
      (Op.matches("SCRATCH_LOAD_DWORD* SCRATCH_STORE_DWORD*") && Op.matches("*_SADDR *_ST")))
    return Shape::StackAccess;
  if (Op.has(Trait::Dual))
    return Op.matches("V_DUAL_MOV_B32_*") ? Shape::FirstOfDual
           : Op.matches("*_X_MOV_B32")    ? Shape::SecondOfDual
                                          : Shape::None;
  // The last two are how LLVM spells some constants without a literal.
  return Op.matches("V_PK_MOV_B32")             ? Shape::PackedMove
         : Op.matches("V_BFREV_B32 S_BREV_B32") ? Shape::Reverse
         : Op.matches("V_NOT_B32")              ? Shape::Not
                                                : Shape::None;
});

void addCopy(MoveList &Moves, Register To, const Operand &From) {
  if (To.Part != Half::Both || From.Reg.Part != Half::Both)
    return;
  for (unsigned N : llvm::seq<unsigned>(To.Count)) {
    Home Cell{To.First + N};
    if (From.IsUndef)
      Moves.push_back({Cell, Move::Kind::Undefined});
    else if (From.isImmediate() && N < 2)
      Moves.push_back({Cell, Move::Kind::Constant, {}, static_cast<int32_t>(From.Value >> 32 * N)});
    else if (N < From.Reg.Count && From.Reg.First != cell::Other)
      Moves.push_back({Cell, Move::Kind::Copy, {From.Reg.First + N}});
  }
}

Cell frameObjectCell(int64_t Object) {
  return cell::Stack | 1U << 30 | (static_cast<uint32_t>(Object) & 0xffffff) << 6;
}

struct StackAddress {
  Register Base;
  int64_t Bytes = 0;
};

/// A frame too large for an instruction's offset is reached through a register set just before.
StackAddress resolveBase(const Function &F, const Instruction &Access, Register Base, int Scale) {
  constexpr Cell StackPointer = 32, BasePointer = 34;
  constexpr size_t LongestSpill = 80;
  if (!Base.Count || (Base.First >= StackPointer && Base.First <= BasePointer))
    return {Base};
  auto Before = F.body(Access.Block).take_front(F.idOf(Access) - F.Blocks[Access.Block].Begin);
  for (const Instruction &I : llvm::reverse(Before.take_back(LongestSpill))) {
    if (!I.writes(Base.First))
      continue;
    llvm::ArrayRef<Operand> From = I.sources();
    if (I.is(Role::Copy) && From.size() == 1 && From[0].isImmediate())
      return {{}, From[0].Value / Scale};
    if (From.size() == 2 && From[1].isImmediate() && From[0].Reg != Base &&
        I.Op->Stem.starts_with("S_ADD_"))
      return {From[0].Reg, From[1].Value / Scale};
    break;
  }
  return {Base};
}

/// \p Address is `descriptor, soffset, offset` for a buffer, and `[saddr,] offset` for scratch.
std::optional<Cell> addressedCell(const Function &F, const Instruction &I,
                                  llvm::ArrayRef<Operand> Address) {
  bool IsBuffer = I.is(Unit::Buffer);
  if ((I.AddressSpaces && !I.accesses(AddressSpace::Private)) ||
      Address.size() < (IsBuffer ? 3 : 2) || I.find(Operand::Kind::StackSlot))
    return std::nullopt;
  Cell Descriptor = IsBuffer ? Address.consume_front().Reg.First / 4 : 0;
  StackAddress At;
  // A buffer's soffset counts the bytes of the whole wave.
  if (IsBuffer || Address.front().isRegister())
    At = resolveBase(F, I, Address.consume_front().Reg, IsBuffer ? F.Chip.WaveSize : 1);
  At.Bytes += Address.front().Value;
  if (At.Base.First >= cell::Vcc || Descriptor >= 32 || At.Bytes % 4)
    return std::nullopt;
  return cell::Stack | Descriptor << 25 | (At.Base.First + At.Base.Count) << 18 |
         (static_cast<uint32_t>(At.Bytes / 4) & 0x3ffff);
}

void addStackAccess(MoveList &Moves, const Function &F, const Instruction &I) {
  if (I.Operands.empty())
    return;
  const Operand &Data = I.Operands.front();
  const Operand *Slot = I.is(Unit::Pseudo) ? I.find(Operand::Kind::StackSlot) : nullptr;
  std::optional<Cell> First = Slot                 ? frameObjectCell(Slot->Value)
                              : I.is(Unit::Pseudo) ? std::nullopt
                                                   : addressedCell(F, I, I.Operands.drop_front());
  if (!First)
    return;
  Register OnStack{*First, Data.Reg.Count};
  if (Data.IsDef)
    addCopy(Moves, Data.Reg, Operand::use(OnStack));
  else
    addCopy(Moves, OnStack, Data);
}

void addLaneMove(MoveList &Moves, const Instruction &I, Register To, llvm::ArrayRef<Operand> From) {
  if (From.size() < 2 || !From[1].isImmediate())
    return;
  addCopy(Moves, To, From[0]);
  for (Move &M : Moves)
    (I.is(Role::WriteLane) ? M.To : M.From).Lane = From[1].Value & 63;
}

/// Each source follows its modifiers, in which bit 2 picks the high dword.
void addPackedMove(MoveList &Moves, Register To, llvm::ArrayRef<Operand> From) {
  for (unsigned N = 0; N < To.Count && 2 * N + 1 < From.size(); ++N) {
    Operand Source = From[2 * N + 1];
    Source.Reg.First += From[2 * N].Value >> 2 & 1;
    addCopy(Moves, {To.First + N, 1}, Source);
  }
}

void addShaped(MoveList &Moves, Shape Kind, llvm::ArrayRef<Operand> To,
               llvm::ArrayRef<Operand> From) {
  auto Bits = static_cast<uint32_t>(From.front().Value);
  if (Kind == Shape::PackedMove)
    addPackedMove(Moves, To.front().Reg, From);
  else if (Kind == Shape::FirstOfDual)
    addCopy(Moves, To.front().Reg, From.front());
  else if (Kind == Shape::SecondOfDual)
    addCopy(Moves, To.back().Reg, From.back());
  else if (From.front().isImmediate())
    addCopy(Moves, To.front().Reg,
            Operand::of(Operand::Kind::Immediate,
                        Kind == Shape::Not ? ~Bits : llvm::reverseBits(Bits)));
}

} // namespace

MoveList movesOf(const Function &F, const Instruction &I) {
  MoveList Moves;
  Shape Kind = Shapes[*I.Op];
  if (Kind == Shape::StackAccess || I.is(Role::Spill) || I.is(Role::Reload)) {
    addStackAccess(Moves, F, I);
    return Moves;
  }
  if (Kind == Shape::None && I.is(Role::Other) && !leavesUndefined(I))
    return Moves;
  llvm::ArrayRef<Operand> To = I.results(), From = I.sources();
  if (To.empty())
    return Moves;
  if (leavesUndefined(I)) {
    for (Cell C : To.front().Reg.cells())
      Moves.push_back({{C}, Move::Kind::Undefined});
  } else if (I.is(Role::Copy)) {
    for (auto [Result, Source] : llvm::zip(To, From))
      addCopy(Moves, Result.Reg, Source);
  } else if (I.is(Role::Swap)) {
    addCopy(Moves, To.front().Reg, Operand::use(To.back().Reg));
    addCopy(Moves, To.back().Reg, Operand::use(To.front().Reg));
  } else if (I.is(Role::ReadLane) || I.is(Role::WriteLane)) {
    addLaneMove(Moves, I, To.front().Reg, From);
  } else if (Kind != Shape::None && !From.empty()) {
    addShaped(Moves, Kind, To, From);
  }
  return Moves;
}

std::optional<Move> moveInto(Home To, llvm::ArrayRef<Move> Moves) {
  for (Move M : Moves) {
    if (M.To == To)
      return M;
    if (M.To != Home{To.Where})
      continue;
    // Every lane of a copy of a scalar holds that scalar.
    M.From.Lane = M.From.Where < cell::Vgpr ? Home::AllLanes : To.Lane;
    M.To = To;
    return M;
  }
  return std::nullopt;
}

bool overwrites(const Function &F, const Instruction &I, llvm::ArrayRef<Move> Moves, Cell C) {
  if (C >= cell::Stack)
    return llvm::any_of(Moves, [C](const Move &M) { return M.To.Where == C; });
  return operandWriting(I, C, F.Chip);
}

} // namespace amdgpulint
