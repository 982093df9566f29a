#include "checkers/analysis/Calls.h"

#include "checkers/analysis/Footprint.h"
#include "checkers/analysis/Origins.h"

namespace amdgpulint {
namespace {

CellSet writtenBy(const Function &F) {
  CellSet Written;
  for (const Instruction &I : F.Instructions)
    for (const Operand &O : I.writes())
      for (Cell C : accessOf(I, O, F.Chip).cells())
        if (C < cell::PhysicalEnd)
          Written.set(C);
  return Written;
}

} // namespace

Calls::Fate Calls::fateOf(const Instruction &Call, Cell C) {
  if (C >= cell::PhysicalEnd)
    return Fate::Kept;
  if (const CellSet *Kept = F.keptBy(Call))
    return (*Kept)[C] ? Fate::Kept : Fate::Changed;
  // The callee need not be looked up for what every callee keeps.
  const CallEffect &Any = CallEffect::ofForeignCallee();
  if (!Any.Changes[C] && !Any.MayChange[C])
    return Fate::Kept;
  const CallEffect &Effect = effectOf(Call);
  if (!Effect.Changes[C])
    return Effect.MayChange[C] ? Fate::InDoubt : Fate::Kept;
  if (C < cell::Vgpr)
    return Fate::Changed;
  // Hand-written code may have a convention of its own.
  return mayFollowOldConvention(C)           ? Fate::Kept
         : F.CalledAs == Convention::Unknown ? Fate::InDoubt
                                             : Fate::Changed;
}

/// Under LLVM 10 a callee keeps every VGPR from v32 up, and a caller takes the lowest that is free.
bool Calls::mayFollowOldConvention(Cell C) {
  constexpr Cell First = cell::Vgpr + 32;
  if (C < First || C >= cell::Agpr || !F.Chip.has(feature::OldConvention))
    return false;
  if (!Written)
    Written = writtenBy(F);
  return llvm::all_of(llvm::seq(First, C), [&](Cell Lower) { return Written->test(Lower); });
}

const CallEffect &Calls::effectOf(const Instruction &Call) {
  if (const CallEffect *Known = Effects.lookup(&Call))
    return *Known;
  auto Find = [&]() -> const CallEffect & {
    // This one names its callee by a distance in dwords.
    if (const Operand *Distance = Call.find(Operand::Kind::Immediate);
        Distance && F.FindCallee && Call.Op->Stem == "S_CALL_B64")
      return F.FindCallee(Call.Origin, 4 * static_cast<int16_t>(Distance->Value));
    if (!F.FindCallee || Call.sources().empty() || !Call.sources().front().isRead())
      return CallEffect::ofUntracedCallee();
    auto &Addresses = Ctx.get<AddressOrigins>();
    Origins::Set Target = Addresses.before(Call, {Call.sources().front().Reg.First});
    // The address may be loaded from the global offset table.
    if (Target.size() == 1 && Target[0].isComputed() && F[Target[0].By].has(Trait::Load)) {
      const Instruction &Load = F[Target[0].By];
      if (Load.is(Unit::Smem) && !Load.sources().empty())
        Target = Addresses.before(Load, {Load.sources().front().Reg.First});
    }
    if (Target.size() != 1)
      return CallEffect::ofUntracedCallee();
    if (Target[0].isHeld())
      return CallEffect::ofForeignCallee();
    const Instruction &Source = F[Target[0].By];
    if (Target[0].Is == ValueOrigin::Kind::Constant || Source.Op->Stem == "S_GETPC_B64")
      return F.FindCallee(Source.Origin, Target[0].Offset);
    // The address of a known callee may have been spilled.
    return Source.Op->isVmem() ? CallEffect::ofUntracedCallee() : CallEffect::ofForeignCallee();
  };
  const CallEffect &Found = Find();
  return *(Effects[&Call] = &Found);
}

CellSet Calls::changedByCode() {
  if (!Written)
    Written = writtenBy(F);
  CellSet Changed = *Written;
  for (const Instruction &I : F.Instructions)
    if (const CellSet *Kept = I.is(Role::Call) ? F.keptBy(I) : nullptr)
      Changed |= ~*Kept;
  return Changed;
}

CallEffect Calls::ofFunction() {
  CallEffect All{.Changes = writtenBy(F),
                 .Needs = std::make_shared<Footprint>(wholeFootprint(Ctx))};
  for (const Instruction &I : F.Instructions)
    if (I.isCall()) {
      const CallEffect &Inner = effectOf(I);
      All.Changes |= Inner.Changes;
      All.MayChange |= Inner.MayChange;
    }
  // A function that is called like a shader's saves these before it writes them.
  for (Cell C : llvm::seq(cell::Sgpr + 4, abi::ReturnAddress))
    if (All.Changes[C]) {
      All.Changes.reset(C);
      All.MayChange.set(C);
    }
  return All;
}

} // namespace amdgpulint
