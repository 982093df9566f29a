#include "checkers/analysis/Moves.h"

#include "checkers/analysis/StackAccess.h"
#include "checkers/model/Modifiers.h"

#include "llvm/Support/MathExtras.h"

namespace amdgpulint {
namespace {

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
    else if (N < From.Reg.Count && From.Reg.holdsValue())
      Moves.push_back({Cell, Move::Kind::Copy, {From.Reg.First + N}});
  }
}

Cell frameObjectCell(int64_t Object) {
  return cell::Stack | 1U << 30 | (static_cast<uint32_t>(Object) & 0xffffff) << 6;
}

/// The low bits of a cell that has an address count dwords, and those above number its base.
constexpr unsigned DwordBits = 18, MostBases = 1U << (30 - DwordBits);

class StackCells {
public:
  explicit StackCells(Context &Ctx) : Ctx(Ctx) {}

  std::optional<Cell> firstOf(const Instruction &I) {
    auto [Entry, IsNew] = Known.try_emplace(&I);
    if (IsNew)
      Entry->second = resolve(I);
    return Entry->second;
  }

private:
  std::optional<Cell> resolve(const Instruction &I) {
    std::optional<StackAccess> Access = stackAccessOf(Ctx, I);
    if (!Access)
      return std::nullopt;
    int64_t Bytes = Access->Offset;
    unsigned Number = Bases.try_emplace({Access->Buffer, Access->Base}, Bases.size()).first->second;
    if (Bytes % 4 || Number >= MostBases || std::abs(Bytes) >= (2 << DwordBits) - 256)
      return std::nullopt;
    return cell::Stack | Number << DwordBits | (Bytes / 4 + (1 << (DwordBits - 1)));
  }

  Context &Ctx;
  llvm::DenseMap<const Instruction *, std::optional<Cell>> Known;
  std::map<std::pair<Cell, Origins::Set>, unsigned> Bases;
};

void addStackAccess(MoveList &Moves, Context &Ctx, const Instruction &I) {
  if (I.Operands.empty())
    return;
  const Operand &Data = I.Operands.front();
  const Operand *Slot = I.is(Unit::Pseudo) ? I.find(Operand::Kind::StackSlot) : nullptr;
  std::optional<Cell> First = Slot                 ? frameObjectCell(Slot->Value)
                              : I.is(Unit::Pseudo) ? std::nullopt
                                                   : Ctx.get<StackCells>().firstOf(I);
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

/// Each source follows its modifiers, which may pick its high dword.
void addPackedMove(MoveList &Moves, Register To, llvm::ArrayRef<Operand> From) {
  for (unsigned N = 0; N < To.Count && 2 * N + 1 < From.size(); ++N) {
    Operand Source = From[2 * N + 1];
    Source.Reg.First += From[2 * N].Value & modifier::OpSel ? 1 : 0;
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

MoveList movesOf(Context &Ctx, const Instruction &I) {
  MoveList Moves;
  if (Shapes[*I.Op] != Shape::StackAccess && !I.is(Role::Spill) && !I.is(Role::Reload))
    return registerMovesOf(I);
  addStackAccess(Moves, Ctx, I);
  return Moves;
}

bool shareBase(Cell A, Cell B) { return A >> DwordBits == B >> DwordBits; }

MoveList registerMovesOf(const Instruction &I) {
  MoveList Moves;
  Shape Kind = Shapes[*I.Op];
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
  } else if (Kind > Shape::StackAccess && !From.empty()) {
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

bool overwrites(const Instruction &I, llvm::ArrayRef<Move> Moves, Cell C, const Target &Chip) {
  if (C >= cell::Stack)
    return llvm::any_of(Moves, [C](const Move &M) { return M.To.Where == C; });
  return operandWriting(I, C, Chip);
}

} // namespace amdgpulint
