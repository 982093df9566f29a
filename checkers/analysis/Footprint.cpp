#include "checkers/analysis/Footprint.h"

#include "checkers/analysis/Calls.h"
#include "checkers/analysis/StackAccess.h"
#include "checkers/model/KernelDescriptor.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace amdgpulint {
namespace {

class Survey {
public:
  Survey(Context &Ctx, Footprint &Into) : Ctx(Ctx), F(Ctx.function()), Into(Into) {}

  void run() {
    std::vector<const Instruction *> OnStack;
    std::vector<InstrId> PointerWrites;
    bool MayBufferStack = !F.Descriptor || F.Descriptor->HasScratchBuffer;
    for (BlockId B : F.Order)
      for (const Instruction &I : F.body(B)) {
        addRegisters(I);
        CountsLanes |= I.is(Unit::Scratch);
        HasGenericAddress |= I.is(Unit::Flat);
        if (I.isCall() || I.is(Unit::Scratch) || (MayBufferStack && I.is(Unit::Buffer)))
          OnStack.push_back(&I);
        else if (I.is(Unit::Salu) && !I.Operands.empty() && I.Operands[0].IsDef &&
                 I.Operands[0].Reg.First == abi::StackPointer)
          PointerWrites.push_back(F.idOf(I));
      }
    for (const Instruction *I : OnStack)
      I->isCall() ? addCall(*I) : addAccess(*I);
    for (InstrId Write : PointerWrites)
      addPointerMove(Write);
  }

private:
  void addRegisters(const Instruction &I) {
    for (const Operand &O : I.Operands) {
      Cell First = O.Reg.First;
      auto [Of, Base] = First >= cell::Agpr   ? std::pair(&Into.Agprs, cell::Agpr)
                        : First >= cell::Vgpr ? std::pair(&Into.Vgprs, cell::Vgpr)
                                              : std::pair(&Into.Sgprs, cell::Sgpr);
      if (O.Reg.end() - Base <= Of->Amount || First == cell::Exec || O.Reg.isVirtual())
        continue;
      if (First >= cell::Vcc && First < cell::Vgpr)
        addSpecial(I, O);
      else if (accessOf(I, O, F.Chip, Touch::Indirect).Count)
        *Of = {O.Reg.end() - Base, F.idOf(I)};
    }
  }

  void addSpecial(const Instruction &I, const Operand &O) {
    // Every flat instruction lists flat scratch, though few reach the stack.
    if (O.Reg.First - cell::FlatScratch < 2 && O.IsDef)
      Into.FlatScratch.raise({1, F.idOf(I)});
    else if (O.Reg.First < cell::Ttmp && !Into.Vcc.Amount &&
             accessOf(I, O, F.Chip, Touch::Direct).Count)
      Into.Vcc = {1, F.idOf(I)};
  }

  /// Whether an address that comes from \p From counts from the start of the function's stack.
  bool isStart(const ValueOrigin &From) const {
    if (F.CalledAs != Convention::Entry)
      return F.CalledAs != Convention::Unknown && From.isHeld() &&
             From.At.Where == abi::StackPointer;
    // Release 10 adds the wave's offset to the stack pointer, and not to the buffer.
    return From.Is == ValueOrigin::Kind::Constant ||
           (From.isHeld() && F.Descriptor &&
            From.At.Where + 1 == F.Descriptor->UserSgprs + F.Descriptor->SystemSgprs);
  }

  bool isStackBuffer(const Instruction &I) {
    if (I.AddressSpaces)
      return I.accesses(AddressSpace::Private);
    // A kernel changes the address in the first two words.
    constexpr Cell Word = 2;
    const Operand *Resource =
        llvm::find_if(I.Operands, [](auto &O) { return O.Reg.isScalar() && O.Reg.Count == 4; });
    return Resource != I.Operands.end() && !LaunchFacts(F.Chip).SetsFlatScratch &&
           Ctx.get<AddressOrigins>().before(I, {Resource->Reg.First + Word}) ==
               Origins::Set{ValueOrigin::in(cell::Sgpr + Word)};
  }

  void addAccess(const Instruction &I) {
    if (I.is(Unit::Buffer) && !isStackBuffer(I))
      return;
    // The source may give any address, but the compiler answers for its own objects.
    if (!std::exchange(HasAddedFrame, true))
      addFrame(I);
    if (I.Access.NamesValue && !HasVariableObject)
      return;
    // A compiler adds an arm for a generic address that is private, whether or not it can be.
    if (F.WrittenAs == Form::Encoded && F.CalledAs == Convention::Entry &&
        (F.IsHandWritten || !HasGenericAddress))
      Into.Stack.raise({1, F.idOf(I)});
    std::optional<StackAccess> Access = stackAccessOf(Ctx, I);
    if (Access && Access->Base.size() == 1 && isStart(Access->Base[0]) && Access->Offset >= 0)
      Into.Stack.raise({static_cast<uint64_t>(Access->Offset) + Access->Size, F.idOf(I)});
  }

  void addFrame(const Instruction &User) {
    for (const FrameObject &Object : F.Frame)
      if (!Object.isFixed() && !Object.IsInLanes && Object.Size && Object.Offset >= 0)
        Into.Stack.raise({Object.Offset + Object.Size, F.idOf(User)});
  }

  /// How far the stack pointer has surely moved just before \p I, in bytes for each lane.
  uint64_t stackBelow(const Instruction &I) {
    // Where the stack is a buffer, the pointer counts the bytes of the whole wave.
    unsigned Scale = CountsLanes || LaunchFacts(F.Chip).SetsFlatScratch ? 1 : F.Chip.WaveSize;
    std::optional<int32_t> Least;
    for (const ValueOrigin &From : Ctx.get<AddressOrigins>().before(I, {abi::StackPointer}))
      if (isStart(From))
        Least = std::min(Least.value_or(From.Offset), From.Offset);
    return std::max(Least.value_or(0), 0) / Scale;
  }

  void addCall(const Instruction &I) {
    uint64_t Below = stackBelow(I);
    // Hand-written code may keep anything in s32.
    if (!F.IsHandWritten)
      Into.Stack.raise({Below, F.idOf(I)});
    // An indirect call may go to any function whose address is taken here.
    const Operand *Name = I.find(Operand::Kind::Symbol);
    llvm::ArrayRef Names = Name ? llvm::ArrayRef(F.Symbols[Name->Value]) : takenAddresses();
    for (llvm::StringRef Callee : Names)
      Into.Calls.push_back({F.idOf(I), Below, Callee.str()});
    if (F.WrittenAs == Form::Encoded)
      Into.Calls.push_back({F.idOf(I), Below});
  }

  /// The symbols of MIR that no call names.
  llvm::ArrayRef<llvm::StringRef> takenAddresses() {
    if (Taken)
      return Taken->getArrayRef();
    Taken.emplace().insert_range(F.Symbols);
    for (const Instruction &I : F.Instructions)
      if (const Operand *Name = I.isCall() ? I.find(Operand::Kind::Symbol) : nullptr)
        Taken->remove(F.Symbols[Name->Value]);
    return Taken->getArrayRef();
  }

  /// A kernel that needs no stack pointer uses s32 like any other register.
  void addPointerMove(InstrId Write) {
    if (F.IsHandWritten || Write + 1 == F.Blocks[F[Write].Block].End ||
        (F.CalledAs != Convention::Callable && !HasVariableObject))
      return;
    // Past the prologue it may move further than anything is used.
    if (F.CalledAs == Convention::Callable && F[Write].Block == 0)
      Into.Stack.raise({stackBelow(F[Write + 1]), Write});
    auto IsSum = [&](const ValueOrigin &From) {
      return From.isComputed() && (HasVariableObject || F[From.By].Op->Stem.starts_with("S_ADD_"));
    };
    if (llvm::any_of(Ctx.get<AddressOrigins>().before(F[Write + 1], {abi::StackPointer}), IsSum))
      Into.DynamicStack.raise({1, Write});
  }

  Context &Ctx;
  const Function &F;
  Footprint &Into;
  const bool HasVariableObject = hasVariableObject(F);
  bool CountsLanes = false, HasGenericAddress = false, HasAddedFrame = false;
  std::optional<llvm::SetVector<llvm::StringRef>> Taken;
};

/// The functions of a compile, by name.
class NotedFootprints {
public:
  void note(llvm::StringRef Name, const Footprint &Own) { ByName.try_emplace(Name, Own); }

  /// Null for a function that was not noted, and for one that the walk is still in.
  const Footprint *wholeOf(llvm::StringRef Name) {
    auto Found = ByName.find(Name);
    if (Found == ByName.end() || llvm::is_contained(Walk, &Found->second) ||
        Walk.size() == MostDepth)
      return nullptr;
    Footprint &Whole = Found->second;
    Walk.push_back(&Whole);
    for (const Footprint::Call &Site : std::exchange(Whole.Calls, {}))
      if (const Footprint *Callee = wholeOf(Site.Callee))
        Whole.addCallee(Site, *Callee);
    return Walk.pop_back_val();
  }

private:
  /// Keeps the recursion within the stack.
  static constexpr size_t MostDepth = 256;
  llvm::StringMap<Footprint> ByName;
  llvm::SmallVector<const Footprint *> Walk;
};

} // namespace

bool hasVariableObject(const Function &F) {
  return llvm::any_of(F.Frame, [](const FrameObject &O) { return !O.isFixed() && !O.Size; });
}

void Footprint::addCallee(const Call &Site, const Footprint &Callee) {
  for (Demand Footprint::*Each :
       {&Footprint::Vgprs, &Footprint::Agprs, &Footprint::Sgprs, &Footprint::Vcc,
        &Footprint::FlatScratch, &Footprint::DynamicStack})
    (this->*Each).raise({(Callee.*Each).Amount, Site.At, /*IsOfCallee=*/true});
  if (Callee.Stack.Amount)
    Stack.raise({Site.StackBelow + Callee.Stack.Amount, Site.At, /*IsOfCallee=*/true});
}

OwnFootprint::OwnFootprint(Context &Ctx) { Survey(Ctx, *this).run(); }

Footprint wholeFootprint(Context &Ctx) {
  const Function &F = Ctx.function();
  Footprint Whole = Ctx.get<OwnFootprint>();
  for (const Footprint::Call &Site : std::exchange(Whole.Calls, {}))
    if (const Footprint *Callee = F.WrittenAs == Form::Encoded
                                      ? Ctx.get<Calls>().effectOf(F[Site.At]).Needs.get()
                                      : Ctx.module().get<NotedFootprints>().wholeOf(Site.Callee))
      Whole.addCallee(Site, *Callee);
  return Whole;
}

void noteFootprint(Context &Ctx) {
  if (const std::string &Name = Ctx.function().Name; !Name.empty())
    Ctx.module().get<NotedFootprints>().note(Name, Ctx.get<OwnFootprint>());
}

} // namespace amdgpulint
