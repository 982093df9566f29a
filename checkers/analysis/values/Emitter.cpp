#include "checkers/analysis/values/Emitter.h"

#include "checkers/analysis/values/CounterDistance.h"
#include "checkers/model/semantics/Arithmetic.h"
#include "checkers/model/semantics/Behaviour.h"

namespace amdgpulint::values {
namespace {

enum Written : uint32_t { Never, OnlyConstants, Otherwise };

bool reads(const Step &S, Slot Wanted) {
  return S.A == Wanted || S.B == Wanted || S.C == Wanted || S.D == Wanted;
}

} // namespace

Emitter::Emitter(const Function &F, const Snapshots &Both)
    : F(F), Earlier(Both.Earlier), Later(Both.Later), Stack(Both.Stack),
      Shape(Earlier.Chip.WaveSize), OfPhysical(cell::PhysicalEnd),
      OfVirtual(F.VirtualRegisterCount) {
  Made.Code = &F;
  Made.Steps.reserve(2 * F.Instructions.size());
  Made.Origins.reserve(2 * F.Instructions.size());
  constant(0);
  while (Made.Cells.size() < slot::FixedCount)
    variable();
  for (auto [C, S] : {std::pair(cell::Exec, slot::ExecLow),
                      {cell::Exec + 1, slot::ExecHigh},
                      {abi::StackPointer, slot::StackPointer}}) {
    OfPhysical[C] = S;
    Made.Cells[S] = C;
  }
  Made.Inputs.push_back(slot::StackPointer);
  measureRegisters();
}

void Emitter::measureRegisters() {
  CellSet IsNamed;
  for (const Instruction &I : F.Instructions)
    for (const Operand &O : I.Operands) {
      if (O.Reg.isVirtual()) {
        uint8_t &Width = OfVirtual[O.Reg.virtualNumber()].second;
        Width = std::max<unsigned>(Width, O.Reg.First % cell::PerVirtual + O.Reg.Count);
        continue;
      }
      for (Cell C : O.Reg.cells())
        if (!IsNamed[C]) {
          IsNamed[C] = true;
          Named.push_back(C);
        }
    }
}

void Emitter::refuse(const llvm::Twine &Reason) {
  if (Made.Obstacle.empty())
    Made.Obstacle = Reason.str();
}

void Emitter::begin(InstrId I) {
  Current = I;
  FirstStep = Made.Steps.size();
  TemporariesUsed = 0;
  UsesMode = false;
}

Slot Emitter::newSlot(Cell Stands) {
  Made.Cells.push_back(Stands);
  Notes.push_back(Never);
  return Made.Cells.size() - 1;
}

Slot Emitter::constant(uint32_t Value) {
  auto [Entry, IsNew] = OfValue.try_emplace(Value, Made.Cells.size());
  if (IsNew) {
    Notes[newSlot(Program::Literal)] = Made.Constants.size();
    Made.Constants.emplace_back(Entry->second, Lanes::all(Value));
  }
  return Entry->second;
}

Slot Emitter::constant(const Lanes &Values) {
  if (llvm::all_equal(Values))
    return constant(Values[0]);
  auto [Entry, IsNew] = OfValues.try_emplace(Values, Made.Cells.size());
  if (IsNew)
    Made.Constants.emplace_back(variable(), Values);
  return Entry->second;
}

std::optional<uint32_t> Emitter::valueOf(Slot S) const {
  if (Made.Cells[S] != Program::Literal)
    return std::nullopt;
  return Made.Constants[Notes[S]].second[0];
}

bool Emitter::holdsConstant(Slot S) const {
  Cell Stands = Made.Cells[S];
  return Stands == Program::Literal ||
         (Stands != Program::Temporary && Stands >= cell::Virtual && Notes[S] == OnlyConstants);
}

Register Emitter::wholeOf(Register R) const {
  return Register::makeVirtual(R.virtualNumber(), OfVirtual[R.virtualNumber()].second, R.File);
}

Slot Emitter::slotOf(Cell C) {
  if (C < cell::Virtual) {
    if (!OfPhysical[C])
      Made.Inputs.push_back(OfPhysical[C] = newSlot(C));
    return OfPhysical[C];
  }
  Cell Offset = C % cell::PerVirtual;
  auto &[First, Width] = OfVirtual[(C - cell::Virtual) / cell::PerVirtual];
  if (!First) {
    First = Made.Cells.size();
    for (unsigned Index : llvm::seq<unsigned>(Width))
      newSlot(C - Offset + Index);
  }
  return First + Offset;
}

Slot Emitter::append(Step S) {
  if (TemporariesUsed == Temporaries.size())
    Temporaries.push_back(newSlot(Program::Temporary));
  S.To = Temporaries[TemporariesUsed++];
  Made.Steps.push_back(S);
  Made.Origins.push_back(Current);
  return S.To;
}

Slot Emitter::emit(Micro Op, Slot A, Slot B, Slot C, uint32_t Seed) {
  using enum Micro;
  bool IsHash = Op >= Hash;
  if (B == slot::Zero && llvm::is_contained({Add, Sub, Or, Xor, AndNot, Shl, Shr, Sar}, Op))
    return A;
  if (A == slot::Zero && llvm::is_contained({Add, Or, Xor}, Op))
    return B;
  if (Op == And && (A == slot::Zero || B == slot::Zero))
    return slot::Zero;
  auto IsLiteral = [&](Slot S) { return Made.Cells[S] == Program::Literal; };
  if (IsLiteral(A) && IsLiteral(B) && IsLiteral(C) && !(IsHash && UsesMode))
    return constant(evaluate(Op, *valueOf(A), *valueOf(B), *valueOf(C), Seed));
  return append({.Code = static_cast<uint8_t>(Op),
                 .Detail = IsHash && UsesMode,
                 .A = A,
                 .B = B,
                 .C = C,
                 .Constant = IsHash ? Seed : 0});
}

Slot Emitter::emit(Action Op, Step S) {
  S.Code = static_cast<uint8_t>(Op);
  return append(S);
}

void Emitter::act(Action Op, Step S) {
  S.Code = static_cast<uint8_t>(Op);
  Made.Steps.push_back(S);
  Made.Origins.push_back(Current);
}

Slot Emitter::readSpecial(Cell C) {
  switch (C) {
  case cell::PrivateBase:
  case cell::SharedBase:
    return slot::Zero;
  case cell::PrivateBase + 1:
    return constant(PrivateAperture);
  case cell::SharedBase + 1:
    return constant(SharedAperture);
  case cell::VccZero:
  case cell::ExecZero: {
    SlotPair Mask = readMask(maskRegister(C == cell::VccZero ? cell::Vcc : cell::Exec));
    return emit(Micro::Equal, emit(Micro::Or, Mask.Low, Mask.High));
  }
  default:
    return slot::Undefined;
  }
}

Slot Emitter::readSymbol(const Operand &O, unsigned Index) {
  const Relocation &Which = F.Relocations[O.Value];
  uint32_t Name = seedOf(F.Symbols[O.Value]) + Which.IsTableEntry;
  // The low half leaves room for any offset, so that no sum carries.
  if (Which.IsHigh || Index)
    return constant(scramble(Name));
  bool IsPseudo = behaviourOf(*F[Current].Op) == Behaviour::SymbolAddress;
  if (IsPseudo && !PseudoDistance)
    PseudoDistance = distanceInPseudos(Earlier, Later);
  int64_t Distance = IsPseudo ? *PseudoDistance : distanceFromCounter(F, Current);
  return constant((Name & 0x3fff0000) + 0x60000000 + Which.Offset - Distance);
}

Slot Emitter::read(const Operand &O, unsigned Index) {
  switch (O.Is) {
  case Operand::Kind::Immediate:
    return constant(Index ? O.Value >> 32 : O.Value);
  case Operand::Kind::Symbol:
    return readSymbol(O, Index);
  case Operand::Kind::StackSlot:
    if (std::optional<uint32_t> Address = Stack.addressOf(F, O.Value))
      return constant(Index ? 0 : *Address);
    refuse("it uses a stack object that is not declared");
    return slot::Undefined;
  case Operand::Kind::Register:
    break;
  default:
    return slot::Undefined;
  }
  if (!O.Reg.Count)
    return slot::Zero;
  // Passes that cure hazards call a register undefined that is in use.
  if (Index >= O.Reg.Count || (O.IsUndef && !O.IsDef && (isEarlier() || O.Reg.isVirtual())))
    return slot::Undefined;
  Cell C = O.Reg.First + Index;
  Slot Whole = C >= cell::Other && C < cell::Vgpr ? readSpecial(C) : slotOf(C);
  return O.part() == Half::High ? emit(Micro::Shr, Whole, constant(16)) : Whole;
}

Slots Emitter::readAll(const Operand &O) {
  Slots Parts;
  for (unsigned Index : llvm::seq<unsigned>(std::max<unsigned>(O.Reg.Count, 1)))
    Parts.push_back(read(O, Index));
  return Parts;
}

Slot Emitter::digest(llvm::ArrayRef<Slot> Parts) {
  Slot All = Parts.front();
  // Each is set against the last but one, so that a pair which repeats is as good as the pair.
  for (size_t Index = 1; Index < Parts.size(); ++Index)
    All =
        emit(Micro::HashGap, All, Parts[Index], Parts[Index < 2 ? 0 : Index - 2], scramble(Index));
  return All;
}

Slot Emitter::digest(const Operand &O) {
  if (O.isImmediate() && !llvm::isInt<32>(O.Value) && !llvm::isUInt<32>(O.Value))
    return digest({read(O, 0), read(O, 1)});
  if (O.part() != Half::Both)
    return emit(Micro::And, read(O), constant(0xffff));
  return digest(readAll(O));
}

Slot Emitter::mergeHalf(Slot Value, bool ToHigh, Slot Rest) {
  Slot Moved = emit(Micro::Shl, Value, constant(ToHigh ? 16 : 0));
  return emit(Micro::Merge, constant(ToHigh ? 0xffff0000 : 0xffff), Moved, Rest);
}

SlotPair Emitter::add(SlotPair A, SlotPair B) {
  if (B.Low == slot::Zero && B.High == slot::Zero)
    return A;
  Slot Low = emit(Micro::Add, A.Low, B.Low);
  return {Low, emit(Micro::Add, emit(Micro::Add, A.High, B.High), emit(Micro::Below, Low, A.Low))};
}

Operand Emitter::maskRegister(Cell First) const {
  return Operand::use(Register::physical(First, Shape.Size / 32));
}

SlotPair Emitter::ballot(Slot Bit) {
  return {emit(Action::Ballot, {.A = Bit}),
          isWave64() ? emit(Action::Ballot, {.Detail = 1, .A = Bit}) : slot::Zero};
}

Slot Emitter::restOf(const Operand &Result) {
  return isEarlier() || !Result.Reg.Count ? slot::Undefined : slotOf(Result.Reg.First);
}

void Emitter::write(const Operand &O, unsigned Index, Slot Value, bool InAllLanes) {
  Cell C = O.Reg.First + Index;
  if (Index >= O.Reg.Count || (C >= cell::Other && C < cell::Vgpr))
    return;
  bool IsMasked = O.Reg.isPerLane() && !InAllLanes, DropsRest = O.IsUndef && O.Reg.isVirtual();
  if (DropsRest && !Index)
    for (Cell Rest : wholeOf(O.Reg).cells())
      if (!O.Reg.contains(Rest))
        // First, since another result of the instruction may go there.
        Writes.insert(Writes.begin(), {slotOf(Rest), slot::Undefined, IsMasked});
  if (O.part() != Half::Both) {
    bool IsHigh = O.part() == Half::High;
    Value = mergeHalf(Value, IsHigh, DropsRest || O.IsNarrow ? slot::Undefined : slotOf(C));
  }
  writeSlot(slotOf(C), Value, IsMasked);
}

void Emitter::writeAll(const Operand &O, llvm::ArrayRef<Slot> Values, bool InAllLanes) {
  for (unsigned Index : llvm::seq<unsigned>(O.Reg.Count))
    write(O, Index, Index < Values.size() ? Values[Index] : slot::Undefined, InAllLanes);
}

void Emitter::writeMask(const Operand &O, SlotPair Mask) {
  write(O, 0, Mask.Low);
  if (isWave64())
    write(O, 1, Mask.High);
}

SlotPair Emitter::enableAllLanes() {
  SlotPair Saved{append({.A = slot::ExecLow}), append({.A = slot::ExecHigh})};
  writeExec({constant(~0U), constant(~0U)});
  commit();
  return Saved;
}

void Emitter::writeSlot(Slot To, Slot Value, bool IsMasked) {
  Notes[To] = Notes[To] != Otherwise && holdsConstant(Value) ? OnlyConstants : Otherwise;
  if (To != Value)
    Writes.push_back({To, Value, IsMasked});
}

void Emitter::writeHashes(llvm::ArrayRef<Operand> Results, Slot Value) {
  unsigned Number = 0;
  for (const Operand &O : Results)
    for (unsigned Index : llvm::seq<unsigned>(O.Reg.Count))
      write(O, Index, emit(Micro::Hash, Value, slot::Zero, slot::Zero, ++Number));
}

/// Lets the step that makes a value put it where it is to go, if no later step would notice.
bool Emitter::writeInPlace(size_t Index) {
  const Write &W = Writes[Index];
  constexpr size_t Reach = 40;
  if (Made.Cells[W.Value] != Program::Temporary || W.To == slot::ExecLow || W.To == slot::ExecHigh)
    return false;
  for (size_t Other = 0; Other < Writes.size(); ++Other)
    if (Other != Index &&
        (Writes[Other].Value == W.To || Writes[Other].Value == W.Value || Writes[Other].To == W.To))
      return false;
  for (Step &S :
       llvm::reverse(llvm::MutableArrayRef(Made.Steps).drop_front(FirstStep).take_back(Reach))) {
    if (S.To == W.Value) {
      S.To = W.To;
      S.IsMasked = W.IsMasked;
      return true;
    }
    if (reads(S, W.To) || reads(S, W.Value))
      return false;
  }
  return false;
}

void Emitter::commit() {
  bool WritesExec = false;
  for (size_t Index = Writes.size(); Index--;) {
    WritesExec |= Writes[Index].To == slot::ExecLow || Writes[Index].To == slot::ExecHigh;
    if (writeInPlace(Index))
      Writes.erase(Writes.begin() + Index);
  }
  // A source that an earlier write would destroy is set aside first.
  for (size_t Index = 1; Index < Writes.size(); ++Index)
    if (Slot &Value = Writes[Index].Value;
        Made.Cells[Value] != Program::Literal && Value != slot::Undefined &&
        llvm::any_of(llvm::ArrayRef(Writes).take_front(Index),
                     [&](const Write &W) { return W.To == Value; }))
      Value = append({.A = Value});
  for (const Write &W : Writes) {
    Made.Steps.push_back({.IsMasked = W.IsMasked, .To = W.To, .A = W.Value});
    Made.Origins.push_back(Current);
  }
  Writes.clear();
  if (WritesExec)
    act(Action::Refresh);
  FirstStep = Made.Steps.size();
}

} // namespace amdgpulint::values
