/// \file
/// Instructions that move values between registers and between lanes.
#include "checkers/analysis/values/Lowering.h"
#include "checkers/model/Modifiers.h"

namespace amdgpulint::values {
namespace {

using enum Micro;

void copy(Emitter &E, const Operand &To, const Operand &From, bool InAllLanes) {
  E.Made.CopiesLanesToScalars |= To.Reg.isScalar() && From.Reg.isPerLane();
  if (From.Reg.contains(cell::Scc))
    return E.writeAll(To, {E.read(From), slot::Zero});
  if (To.Reg.contains(cell::Scc)) {
    Slot Any = E.emit(Or, E.read(From), From.Reg.Count > 1 ? E.read(From, 1) : slot::Zero);
    return E.write(To, 0, E.emit(Below, slot::Zero, Any));
  }
  Slots Values = E.readAll(From);
  if (From.part() != Half::Both && To.part() == Half::Both)
    Values[0] = E.emit(Merge, E.constant(0xffff), Values[0], E.restOf(To));
  E.writeAll(To, Values, InAllLanes);
}

/// Puts \p Part where the subregister index \p Index says.
void insert(Emitter &E, Slots &Whole, const Operand &Part, const Operand &Index) {
  if (Index.Is != Operand::Kind::Symbol)
    return E.refuse("a subregister is given by its number");
  Register Where = Register().subregister(E.F.Symbols[Index.Value]);
  for (Cell C : Where.cells()) {
    if (C >= Whole.size())
      break;
    Slot Value = E.read(Part, C - Where.First);
    bool IsHigh = Where.Part == Half::High;
    Whole[C] = Where.Part == Half::Both ? Value : E.mergeHalf(Value, IsHigh, Whole[C]);
  }
}

void lowerSequence(Emitter &E, const Instruction &I, Behaviour Kind) {
  const Operand &Result = I.Operands.front();
  llvm::ArrayRef<Operand> Given = I.sources();
  Slots Whole;
  if (Kind == Behaviour::InsertPart)
    Whole = E.readAll(Given.consume_front());
  Whole.resize(Result.Reg.Count, slot::Undefined);
  for (; Given.size() >= 2; Given = Given.drop_front(2)) {
    E.Made.CopiesLanesToScalars |= Result.Reg.isScalar() && Given[0].Reg.isPerLane();
    insert(E, Whole, Given[0], Given[1]);
  }
  E.writeAll(Result, Whole);
}

/// Before release 20: the two values. Since then each has modifiers, and a mask follows, which
/// means something once the whole wave is on.
void lowerSetInactive(Emitter &E, const Instruction &I) {
  llvm::ArrayRef<Operand> Given = I.sources();
  if (Given.size() != 2 && Given.size() != 5)
    return E.refuse(I);
  bool IsNew = Given.size() == 5;
  bool IsEntered = IsNew && llvm::any_of(E.F.body(I.Block), [](const Instruction &Other) {
                     return Other.is(Role::EnterWholeWave);
                   });
  // The mask may keep the `undef` flag of the placeholder that it replaced.
  Slot IsActive = E.laneBit(IsEntered ? E.readMask(Operand::use(Given[4].Reg)) : E.exec());
  const Operand &Result = I.Operands.front();
  for (unsigned Index : llvm::seq<unsigned>(Result.Reg.Count))
    E.write(
        Result, Index,
        E.emit(Select, IsActive, E.read(Given[IsNew], Index), E.read(Given[1 + 2 * IsNew], Index)),
        /*InAllLanes=*/true);
}

/// The word at which a subregister of one or two words starts. MIR gives an indexed pseudo only
/// LLVM's number for it, which is the same in releases 11 to 22.
std::optional<unsigned> wordOfSubregister(int64_t Number, bool IsPair) {
  constexpr int64_t OfOneWord[] = {3,   11,  21,  31,  41,  51,  61,  71,  81,  91,  101,
                                   111, 121, 131, 141, 151, 161, 171, 180, 189, 198, 207,
                                   216, 225, 234, 243, 251, 259, 266, 272, 277, 281};
  // 1 is `sub0` where there are no halves.
  if (Number == (IsPair ? 4 : 1))
    return 0;
  const int64_t *Found = llvm::find(OfOneWord, IsPair ? Number - 3 : Number);
  return Found == std::end(OfOneWord) ? std::nullopt : std::optional<unsigned>(Found - OfOneWord);
}

/// An index past the end would be undefined in nearly every run, so it wraps round in both
/// snapshots.
class IndexedAccess {
public:
  IndexedAccess(Emitter &E, const Instruction &I) : E(E), I(I), Given(I.sources()) {}

  void lower(bool Writes) {
    bool IsPseudo = I.Op->Stem.contains("_INDIRECT_REG_") || takesOffset();
    if (!(IsPseudo ? readPseudo(Writes) : readReal(Writes)))
      return E.refuse(I);
    Slots Cells = E.readAll(*Tuple);
    Slot Count = E.constant(Cells.size());
    Slot Byte = E.emit(And, E.emit(Add, Index, E.constant(Base)), E.constant(0xff));
    Slot Wrapped =
        E.emit(Shr, E.emit(Mul, Byte, E.constant(0x10000 / Cells.size() + 1)), E.constant(16));
    Slot Position = E.emit(Sub, Byte, E.emit(Mul, Wrapped, Count));
    unsigned Width = I.Op->Stem.contains("_B64") ? 2 : 1;
    for (unsigned Part : llvm::seq(Width)) {
      Slot Picked = Writes ? E.read(*Value, Part) : slot::Undefined;
      for (size_t At = Part; At < Cells.size(); ++At) {
        Slot IsHere = E.emit(Equal, Position, E.constant(At - Part));
        if (Writes)
          Cells[At] = E.emit(Select, IsHere, Picked, Cells[At]);
        else
          Picked = E.emit(Select, IsHere, Cells[At], Picked);
      }
      if (!Writes)
        E.write(I.Operands.front(), Part, Picked);
    }
    if (Writes)
      E.writeAll(*Written, Cells);
  }

private:
  /// Release 10 has this pseudo, with an offset in place of the subregister.
  bool takesOffset() const { return I.Op->Stem.starts_with("V_MOVRELD_B32_V"); }

  /// The tuple, the value to write, the index unless it is in M0, and a subregister.
  bool readPseudo(bool Writes) {
    bool NamesIndex = I.Op->Stem.contains("_GPR_IDX_");
    if (I.results().empty() || Given.size() != 2U + Writes + NamesIndex)
      return false;
    Tuple = &Given[0];
    Value = &Given[1];
    Written = &I.Operands.front();
    Index = NamesIndex ? E.read(Given[1 + Writes]) : E.slotOf(cell::M0);
    std::optional<unsigned> Offset =
        takesOffset() ? Given.back().Value
                      : wordOfSubregister(Given.back().Value, I.Op->Stem.contains("_B64"));
    Base = Offset.value_or(0);
    return Tuple->Reg.Count && Offset;
  }

  /// The register that the index counts from, the value, and the tuple as an implicit operand.
  bool readReal(bool Writes) {
    if (I.Operands.size() < 2 || (!Writes && I.results().empty()))
      return false;
    Register First = I.Operands[!Writes].Reg;
    Value = &I.Operands[1];
    for (const Operand &O : I.Operands)
      if (O.IsImplicit && (O.Reg.overlaps(First) || (O.IsDef && O.Reg.isVirtual())))
        (O.IsDef ? Written : Tuple) = &O;
    Base = Tuple ? First.First - Tuple->Reg.First : 0;
    Index = E.slotOf(cell::M0);
    return Tuple && (Written || !Writes);
  }

  Emitter &E;
  const Instruction &I;
  llvm::ArrayRef<Operand> Given;
  const Operand *Tuple = nullptr, *Written = nullptr, *Value = nullptr;
  Slot Index = slot::Zero;
  unsigned Base = 0;
};

/// The program counter is 0, and a symbol's offset is taken without the distance to it.
void lowerSymbolAddress(Emitter &E, const Instruction &I) {
  llvm::ArrayRef<Operand> Given = I.sources();
  SlotPair Address = E.readPair(Given[0]);
  if (Given.size() > 1)
    Address.High = E.read(Given[1]);
  E.writeAll(I.Operands.front(), {Address.Low, Address.High});
}

} // namespace

void lowerMove(Emitter &E, const Instruction &I, Behaviour Kind) {
  llvm::ArrayRef<Operand> Given = I.sources();
  if (Kind == Behaviour::IndexedRead || Kind == Behaviour::IndexedWrite)
    return IndexedAccess(E, I).lower(Kind == Behaviour::IndexedWrite);
  if (Kind == Behaviour::ProgramCounter && !I.results().empty())
    return E.writeAll(I.Operands.front(), {slot::Zero, slot::Zero});
  if ((Kind == Behaviour::SetIndex || Kind == Behaviour::SetM0) && !Given.empty())
    return E.writeSlot(E.slotOf(cell::M0), E.read(Given[0]));
  if (Given.empty() || I.results().empty())
    return E.refuse(I);
  const Operand &Result = I.Operands.front();
  switch (Kind) {
  case Behaviour::Sequence:
  case Behaviour::InsertPart:
    return lowerSequence(E, I, Kind);
  case Behaviour::SetInactive:
    return lowerSetInactive(E, I);
  case Behaviour::SymbolAddress:
    return lowerSymbolAddress(E, I);
  case Behaviour::SwapHalves: {
    const Operand &Other = I.results().back();
    Slot First = E.digest(Operand::use(Result.Reg)), Second = E.digest(Operand::use(Other.Reg));
    // They may be the halves of one register.
    E.write(Result, 0, Second);
    E.commit();
    return E.write(Other, 0, First);
  }
  case Behaviour::PackedMove: {
    if (Given.size() < 4)
      return E.refuse(I);
    auto Pick = [&](size_t At) {
      return E.read(Given[At + 1], Given[At + 1].isRegister() && Given[At].Value & modifier::OpSel);
    };
    return E.writeAll(Result, {Pick(0), Pick(2)});
  }
  case Behaviour::ConditionalMove:
    for (unsigned Index : llvm::seq<unsigned>(Result.Reg.Count))
      E.write(Result, Index,
              E.emit(Select, E.slotOf(cell::Scc), E.read(Given[0], Index),
                     E.slotOf(Result.Reg.First + Index)));
    return;
  case Behaviour::Gather: {
    if (Given.size() < 3)
      return E.refuse(I);
    Slot Lane = E.emit(Field, E.emit(Add, E.read(Given[0]), E.read(Given[2])), E.constant(2),
                       E.constant(llvm::Log2_32(E.Shape.Size)));
    // Most numbers lead to one of the eight, so the number has to count by itself.
    Slot Value = E.emit(Action::Gather, {.A = E.read(Given[1]), .B = Lane});
    return E.write(Result, 0, E.emit(Xor, Value, Lane));
  }
  default:
    return copy(E, Result, Given[0], I.has(Trait::WholeWave));
  }
}

void lowerLaneMove(Emitter &E, const Instruction &I) {
  llvm::ArrayRef<Operand> Given = I.sources(), Results = I.results();
  bool IsSwap = I.is(Role::Swap);
  if (Results.size() < 1U + IsSwap || Given.size() < 1U + !I.is(Role::ReadFirstLane))
    return E.refuse(I);
  if (IsSwap) {
    E.write(Results[0], 0, E.read(Operand::use(Results[1].Reg)));
    return E.write(Results[1], 0, E.read(Operand::use(Results[0].Reg)));
  }
  if (I.is(Role::ReadFirstLane))
    return E.write(Results[0], 0, E.emit(Action::ReadFirstLane, {.A = E.read(Given[0])}));
  // A pass may copy a register under any mask, unless it holds spills.
  bool IsWrite = I.is(Role::WriteLane);
  Register Vector = IsWrite ? Results[0].Reg : Given[0].Reg;
  Step S{.Detail = E.isEarlier() && Vector.isVirtual() && I.Op->Stem.starts_with("V_"),
         .A = E.read(Given[0]),
         .B = E.read(Given[1])};
  if (!IsWrite)
    return E.write(Results[0], 0, E.emit(Action::ReadLane, S));
  if (!Vector.Count)
    return E.refuse(I);
  S.C = Vector.isVirtual() && Given.size() > 2 ? E.read(Given[2]) : E.slotOf(Vector.First);
  E.write(Results[0], 0, E.emit(Action::WriteLane, S), /*InAllLanes=*/true);
}

} // namespace amdgpulint::values
