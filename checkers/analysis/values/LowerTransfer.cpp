/// \file
/// Loads, stores, atomics and spills, one dword at a time, so that merged accesses agree.
#include "checkers/analysis/values/Lowering.h"
#include "checkers/model/Access.h"
#include "checkers/model/CacheModel.h"
#include "checkers/model/semantics/Transfer.h"

namespace amdgpulint::values {
namespace {

using enum Micro;

class Lowerer {
public:
  Lowerer(Emitter &E, const Instruction &I) : E(E), I(I), Means(*Transfer::of(*I.Op)) {}

  void run() {
    How.IsScalar = I.is(Unit::Smem);
    How.IsInvariant = I.accessesConstant();
    How.IsOrdered = isAtomicOrVolatile(I);
    llvm::ArrayRef<Operand> Given = I.sources();
    bool IsKnown = I.is(Unit::Buffer) ? readBuffer(Given) : readOther(Given);
    if (!IsKnown || (isLoad() ? I.results().empty() : Data.empty()))
      return E.refuse(I);
    if (isLoad())
      load();
    else if (Means.Does == Transfer::Kind::Store)
      store();
    else
      modify();
  }

private:
  bool isLoad() const { return Means.Does == Transfer::Kind::Load; }

  Slot unscaled(const Operand &WaveOffset) {
    return E.emit(Shr, E.read(WaveOffset), E.constant(E.Stack.scaleShift()));
  }

  /// With gfx1250's `scale_offset`, the register counts in units of the access.
  Slot offsetIn(const Operand &Offset) {
    if (!IsScaled)
      return E.read(Offset);
    unsigned Cells = Data.empty() ? 1 : Data.front().Reg.Count;
    if (I.Op->Stem.contains("_CMPSWAP"))
      Cells /= 2;
    return E.emit(Mul, E.read(Offset), E.constant(Means.Bytes ? Means.Bytes : 4 * Cells));
  }

  /// Data, vector address, descriptor, scalar offset, offset.
  bool readBuffer(llvm::ArrayRef<Operand> Given) {
    bool HasVector = Means.HasIndex || Means.HasOffset || Means.HasPointer;
    if (Given.size() < 3U + !isLoad() + HasVector)
      return false;
    if (!isLoad())
      Data = Given.take_front();
    Given = Given.drop_front(Data.size());
    const Operand &Vector = Given.front(), &Descriptor = Given[HasVector];
    const Operand &Scalar = Given[HasVector + 1];
    Offsets = {Given[HasVector + 2].Value};
    Slot Offset = Means.HasOffset ? E.read(Vector, Means.HasIndex) : slot::Zero;
    bool NamesObject = HasVector && Vector.Is == Operand::Kind::StackSlot;
    if (I.accesses(AddressSpace::Private) || NamesObject) {
      How.In = Space::Private;
      Address.Low = NamesObject ? Offset : E.emit(Add, Offset, unscaled(Scalar));
      return true;
    }
    Address = E.add(baseOf(Descriptor), {E.emit(Add, Offset, E.read(Scalar))});
    if (Means.HasPointer)
      Address = E.add(Address, E.readPair(Vector));
    if (Means.HasIndex)
      Address.High = E.emit(Hash, Address.High, E.read(Vector));
    return true;
  }

  SlotPair baseOf(const Operand &Descriptor) {
    How.In = Space::Buffer;
    SlotPair Base = E.readPair(Descriptor);
    // Before gfx8 a pointer goes into a descriptor or beside it, as it suits the compiler.
    if (!E.F.Chip.has(feature::BufferPointers) && !Means.HasPointer)
      Base.High = E.emit(Hash, Base.High, E.read(Descriptor, 2), E.read(Descriptor, 3));
    else
      How.In = Space::Global;
    return Base;
  }

  /// Addresses and data, and then offsets.
  bool readOther(llvm::ArrayRef<Operand> Given) {
    auto Values = Given.take_until(std::mem_fn(&Operand::isImmediate));
    for (const Operand &O : Given.drop_front(Values.size()).take_front(Means.PairStride ? 2 : 1))
      // Older releases print the offsets of LDS as signed.
      Offsets.push_back(Means.PairStride  ? (O.Value & 0xff) * Means.PairStride
                        : I.is(Unit::Lds) ? O.Value & 0xffff
                                          : O.Value);
    size_t DataAt = I.is(Unit::Scratch) ? 0 : 1;
    if (Offsets.size() <= (Means.PairStride != 0) || Values.size() < DataAt + !isLoad())
      return false;
    if (!isLoad())
      Data = Values.slice(DataAt, I.is(Unit::Lds) ? Values.size() - 1 : 1);
    IsScaled = E.F.Chip.has(feature::VgprBanks) && !I.is(Unit::Lds) &&
               cachePolicyOf(I).value_or(0) & policy::ScaleOffset;
    if (How.IsScalar)
      return readScalar(Values);
    How.In = I.is(Unit::Lds)       ? (usesGds(I, E.F.Chip) ? Space::Region : Space::Local)
             : I.is(Unit::Scratch) ? Space::Private
             : I.is(Unit::Flat)    ? Space::Generic
                                   : Space::Global;
    bool IsFirst = true;
    for (const Operand &O : Values) {
      if (&O >= Data.begin() && &O < Data.end())
        continue;
      SlotPair Part{O.Reg.isPerLane() ? offsetIn(O) : E.read(O),
                    O.Reg.Count > 1 ? E.read(O, 1) : slot::Zero};
      Address = std::exchange(IsFirst, false) ? Part
                : How.In == Space::Private    ? SlotPair{E.emit(Add, Address.Low, Part.Low)}
                                              : E.add(Address, Part);
    }
    return true;
  }

  bool readScalar(llvm::ArrayRef<Operand> Values) {
    Address = Values.front().Reg.Count > 2 ? baseOf(Values.front()) : E.readPair(Values.front());
    if (Values.size() > 1)
      Address = E.add(Address, {offsetIn(Values[1])});
    if (Values.size() > 1 && !I.Op->Stem.ends_with("_IMM"))
      Offsets = {0};
    if (E.F.Chip.has(feature::BufferPointers))
      Offsets.front() *= 4;
    return true;
  }

  /// The step for dword \p Index of \p Count.
  Step piece(unsigned Index, unsigned Count) {
    unsigned PerAddress = std::max<unsigned>(Count / Offsets.size(), 1);
    Access Part = How;
    Part.Bytes = Means.Bytes && Means.Bytes < 4 ? Means.Bytes : 4;
    return {.Detail = std::bit_cast<uint16_t>(Part),
            .A = Address.Low,
            .B = Address.High,
            .Constant = static_cast<uint32_t>(Offsets[Index / PerAddress % Offsets.size()] +
                                              4 * (Index % PerAddress))};
  }

  unsigned cellsMoved(unsigned Otherwise) const {
    return Means.Bytes ? (Means.Bytes + 3) / 4 * Offsets.size() : Otherwise;
  }

  void load() {
    const Operand &Result = I.results().front();
    unsigned Count = cellsMoved(Result.Reg.Count);
    Slots Values;
    for (unsigned Index : llvm::seq(Count))
      Values.push_back(E.emit(Action::Load, piece(Index, Count)));
    if (Means.SignExtends && Means.Bytes < 4)
      Values[0] = E.emit(SignedField, Values[0], slot::Zero, E.constant(8 * Means.Bytes));
    if (Means.Part != Half::Both && Result.part() == Half::Both) {
      bool IsHigh = Means.Part == Half::High;
      const Operand &Last = I.sources().back();
      Values[0] =
          E.mergeHalf(Values[0], IsHigh, Last.Reg.isPerLane() ? E.read(Last) : E.restOf(Result));
    }
    E.writeAll(Result, Values);
  }

  void store() {
    unsigned Count = cellsMoved(Data.front().Reg.Count);
    unsigned PerOperand = std::max<unsigned>(Count / Data.size(), 1);
    for (unsigned Index : llvm::seq(Count)) {
      Step S = piece(Index, Count);
      S.C = E.read(Data[Index / PerOperand % Data.size()], Index % PerOperand);
      if (Means.Part == Half::High)
        S.C = E.emit(Shr, S.C, E.constant(16));
      E.act(Action::Store, S);
    }
  }

  void modify() {
    Slot Change = slot::Zero;
    for (const Operand &O : Data)
      Change = E.emit(Hash, Change, E.digest(O));
    // An exchange takes two values, and may return both.
    unsigned Count = std::max(Data.front().Reg.Count / (I.Op->Stem.contains("CMPSWAP") ? 2 : 1), 1);
    Slots Found;
    for (unsigned Index : llvm::seq(Count)) {
      Step S = piece(Index, Count);
      Found.push_back(E.emit(Action::Load, S));
      S.C = E.emit(Hash, Found.back(), Change, slot::Zero, Means.Seed);
      E.act(Action::Store, S);
      // Another wave got there first, so a run can choose whether a loop has to try again.
      if (I.Op->matches("*CMPSWAP* DS_CMPST*"))
        Found.back() = E.emit(Hash, Found.back(), slot::Zero);
    }
    if (!I.results().empty())
      E.writeAll(I.results().front(), Found);
  }

  Emitter &E;
  const Instruction &I;
  const Transfer &Means;
  Access How;
  SlotPair Address;
  llvm::SmallVector<int64_t, 2> Offsets;
  llvm::ArrayRef<Operand> Data;
  bool IsScaled = false;
};

} // namespace

void lowerTransfer(Emitter &E, const Instruction &I) { Lowerer(E, I).run(); }

void lowerSpill(Emitter &E, const Instruction &I) {
  const Operand *Object = I.find(Operand::Kind::StackSlot);
  if (!Object || !I.Operands.front().Reg.Count)
    return E.refuse(I);
  const Operand &Data = I.Operands.front();
  // These do not depend on the mask.
  bool InAllLanes = Data.Reg.isScalar() || I.has(Trait::WholeWave);
  std::optional<SlotPair> Saved;
  if (InAllLanes)
    Saved = E.enableAllLanes();
  for (unsigned Index : llvm::seq<unsigned>(Data.Reg.Count)) {
    Step S{.Detail = std::bit_cast<uint16_t>(Access{.In = Space::Private}),
           .A = E.read(*Object),
           .Constant = 4 * Index};
    if (I.is(Role::Reload)) {
      E.write(Data, Index, E.emit(Action::Load, S));
    } else {
      S.C = E.read(Data, Index);
      E.act(Action::Store, S);
    }
  }
  E.commit();
  if (Saved)
    E.writeExec(*Saved);
}

} // namespace amdgpulint::values
