#include "checkers/analysis/values/StackLayout.h"

namespace amdgpulint::values {
namespace {

/// Aligned for any object, so that a prologue which realigns the stack leaves it where it is.
constexpr uint32_t CallersStackPointer = 0x1370000, LargestFrame = 0x1000000;
constexpr uint32_t Gap = 0x1000;

bool namesObjects(const Function &F) {
  return llvm::any_of(F.Instructions, [](const Instruction &I) {
    return !I.is(Unit::Meta) && I.find(Operand::Kind::StackSlot);
  });
}

bool isStackRegister(const Operand &O) {
  return O.Reg.Count == 1 && O.Reg.First >= abi::StackPointer && O.Reg.First <= abi::BasePointer;
}

/// Only the code tells, since this is an option of the compile.
bool addressesByWave(const Function &Before, const Function &After) {
  static const OpcodeTable<bool> ShiftsRight(
      [](const Opcode &Op) { return Op.matches("S_LSHR_B32 V_LSHRREV_B32 V_LSHR_B32"); });
  bool Unscales = false;
  for (const Function *F : {&Before, &After})
    for (const Instruction &I : F->Instructions) {
      if (I.is(Unit::Scratch) || (I.is(Unit::Buffer) && I.accesses(AddressSpace::Private)))
        return I.is(Unit::Buffer);
      Unscales |= ShiftsRight[*I.Op] && llvm::any_of(I.sources(), isStackRegister);
    }
  return Unscales || After.VirtualRegisterCount || !After.Done.Frame;
}

/// The constant of the first instruction that sets the stack pointer or adds to it.
std::optional<uint32_t> growthInPrologue(const Function &F) {
  for (BlockId B : llvm::ArrayRef(F.Order).take_front(2))
    for (const Instruction &I : F.body(B))
      if (I.is(Unit::Salu) && !I.IsFromInlineAsm && I.writes(abi::StackPointer)) {
        const Operand *Amount = I.find(Operand::Kind::Immediate);
        return Amount ? std::optional<uint32_t>(Amount->Value) : std::nullopt;
      }
  return std::nullopt;
}

uint32_t sizeOf(const FrameObject &O) { return std::min<uint64_t>(O.Size, LargestFrame); }

} // namespace

StackLayout::StackLayout(const Function &Before, const Function &After, uint32_t Shift)
    : Before(Before), After(After), HasCaller(Before.CalledAs == Convention::Callable),
      Base(HasCaller ? CallersStackPointer : 0), ArgumentsEnd(Base), FrameEnd(Base),
      ScaleShift(addressesByWave(Before, After) ? llvm::Log2_32(Before.Chip.WaveSize) : 0) {
  for (const FrameObject &O : Before.Frame)
    if (O.isFixed())
      ArgumentsEnd = std::max<int64_t>(ArgumentsEnd, Base + O.Offset + sizeOf(O));
  bool IsLaidOut = !After.VirtualRegisterCount && !namesObjects(After);
  ChecksBounds = namesObjects(Before);
  if (IsLaidOut && (ChecksBounds || Before.VirtualRegisterCount || !Before.Done.Frame))
    Growth = growthInPrologue(After);
  for (const FrameObject &O : After.Frame)
    if (!O.IsInLanes)
      FrameEnd = std::max<int64_t>(FrameEnd, Base + O.Offset + sizeOf(O));
  // Without a layout, the objects go where no dynamic allocation and no argument can reach them.
  NextFree = Base + LargestFrame / 2;
  placeEarlier(IsLaidOut, Shift);
  placeLater();
  llvm::stable_sort(Objects, [](auto &A, auto &B) { return A.Address < B.Address; });
}

void StackLayout::placeEarlier(bool IsLaidOut, uint32_t Shift) {
  llvm::DenseMap<int64_t, const FrameObject *> Survivors;
  for (const FrameObject &O : After.Frame)
    Survivors[O.Number] = &O;
  uint32_t LocalBlock = Base + LargestFrame / 4, Unplaced = UnplacedStart + Shift;
  auto Take = [](uint32_t &Next, uint32_t Size) {
    return std::exchange(Next, llvm::alignTo(Next + Size + Gap, Gap));
  };
  for (const FrameObject &O : Before.Frame) {
    const FrameObject *Same = Survivors.lookup(O.Number);
    Object Placed{.Size = sizeOf(O), .IsVariable = !O.isFixed()};
    if (O.isFixed()) {
      Placed.Address = Base + O.Offset;
    } else if (!Same || Same->IsInLanes || O.IsInLanes || Same->Size < O.Size) {
      HasUnplaced |= Placed.Size != 0;
      Placed.Address = Take(Unplaced, Placed.Size);
    } else if (IsLaidOut) {
      Placed.Address = Base + Same->Offset;
    } else {
      Placed.Address =
          Same->LocalOffset ? LocalBlock + *Same->LocalOffset : Take(NextFree, Placed.Size);
    }
    Earlier[O.Number] = Placed.Address;
    if (Placed.Size)
      Objects.push_back(Placed);
  }
}

void StackLayout::placeLater() {
  for (const FrameObject &O : After.Frame) {
    auto Same = Earlier.find(O.Number);
    if (O.isFixed())
      Later[O.Number] = Base + O.Offset;
    else if (Same != Earlier.end() && Same->second < UnplacedStart)
      Later[O.Number] = Same->second;
    else
      Later[O.Number] = std::exchange(NextFree, llvm::alignTo(NextFree + sizeOf(O) + Gap, Gap));
  }
}

std::optional<uint32_t> StackLayout::addressOf(const Function &F, int64_t Number) const {
  const auto &Addresses = &F == &Before ? Earlier : Later;
  auto Found = Addresses.find(Number);
  return Found == Addresses.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<unsigned> StackLayout::objectAt(uint32_t Address) const {
  auto Next = llvm::partition_point(Objects, [&](auto &O) { return O.Address <= Address; });
  if (Next == Objects.begin() || Address - Next[-1].Address >= Next[-1].Size)
    return std::nullopt;
  return Next - Objects.begin() - 1;
}

bool StackLayout::isOwn(uint32_t Address) const {
  return !HasCaller || (Address >= ArgumentsEnd && Address < Base + LargestFrame) ||
         isUnplaced(Address);
}

bool StackLayout::isOutOfBounds(uint32_t Address) const {
  bool IsNearObjects = (Address >= ArgumentsEnd && Address < FrameEnd) ||
                       (Address >= Base + LargestFrame / 4 && Address < NextFree) ||
                       (Address >= UnplacedStart - Gap && Address < UnplacedEnd);
  return (ChecksBounds || Before.VirtualRegisterCount) && IsNearObjects && !objectAt(Address);
}

std::optional<uint32_t> StackLayout::stackPointerOf(const Function &F) const {
  uint32_t AtEntry = Base << ScaleShift;
  if (&F == &Before && Growth)
    return AtEntry + *Growth;
  // A kernel's prologue sets it, and until then it stands for the end of the frame.
  bool Awaits = !After.Done.Frame || After.VirtualRegisterCount;
  return HasCaller || Awaits ? std::optional(AtEntry) : std::nullopt;
}

} // namespace amdgpulint::values
