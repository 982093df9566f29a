#include "checkers/analysis/ssa/LoopScalars.h"

namespace amdgpulint {
namespace {

using Bit = LoopScalars::Bit;
using Fate = LoopScalars::Fate;

constexpr Fate Lost = {false, Bit::Any}, Kept = {false, Bit::Kept}, Cleared = {false, Bit::Zero};

Fate meet(Fate A, Fate B) {
  return {A.IsInvariant && B.IsInvariant,
          A.OfLaneThatLeft == B.OfLaneThatLeft ? A.OfLaneThatLeft : Bit::Any};
}

Fate fateOfConstant(const Operand &O) {
  if (!O.isImmediate() || (O.Value != 0 && O.Value != -1))
    return {true, Bit::Any};
  return {true, O.Value ? Bit::One : Bit::Zero};
}

/// Tries the table with a kept bit of 0 and of 1, and with each value that an unknown bit can have.
Bit apply(uint8_t Truth, Bit A, Bit B) {
  auto Allows = [](Bit Operand, bool Value, bool KeptValue) {
    return Operand == Bit::Any || Value == (Operand == Bit::Kept ? KeptValue : Operand == Bit::One);
  };
  bool IsZero = true, IsOne = true, IsKept = true;
  for (bool KeptValue : {false, true})
    for (unsigned Row : llvm::seq(4U))
      if (Allows(A, Row >> 1, KeptValue) && Allows(B, Row & 1, KeptValue)) {
        bool Result = Truth >> Row & 1;
        IsZero &= !Result;
        IsOne &= Result;
        IsKept &= Result == KeptValue;
      }
  return IsZero ? Bit::Zero : IsOne ? Bit::One : IsKept ? Bit::Kept : Bit::Any;
}

} // namespace

LoopScalars::LoopScalars(Context &Ctx, BlockId Header)
    : F(Ctx.function()), Uses(Ctx.get<Values>()), Nest(Ctx.get<Loops>()),
      Parts(Ctx.get<Divergence>()), Header(Header) {
  for (bool Changed = true; Changed;)
    Changed = sweep();
}

bool LoopScalars::sweep() {
  bool Changed = false;
  for (BlockId B : Nest.blocksOf(Header)) {
    bool IsSccInvariant = true;
    for (const Instruction &I : F.body(B)) {
      Fate Now = I.is(Role::Phi) ? transferPhi(I) : transfer(I, IsSccInvariant);
      auto [Known, IsNew] = Fates.try_emplace(&I, Now);
      Now = meet(Now, Known->second);
      Changed |= IsNew || Now != Known->second;
      Known->second = Now;
      if (I.writes(cell::Scc))
        IsSccInvariant = Now.IsInvariant;
    }
  }
  return Changed;
}

Fate LoopScalars::transfer(const Instruction &I, bool IsSccInvariant) const {
  llvm::ArrayRef<Operand> Sources = I.sources();
  auto Source = [&](const Operand &O) { return fateOf(O).value_or(Fate{true, Bit::Kept}); };
  bool IsInvariant = llvm::all_of(Sources, [&](const Operand &O) { return Source(O).IsInvariant; });
  if (Sources.empty())
    return {true, Bit::Any};
  if (I.is(Role::Copy))
    return Source(Sources.front());
  if (I.is(Role::IfBreak))
    return {false, Source(Sources.back()).OfLaneThatLeft};
  if (I.is(Role::Bitwise))
    return {IsInvariant, apply(I.Op->Truth, Source(Sources.front()).OfLaneThatLeft,
                               Source(Sources.back()).OfLaneThatLeft)};
  if (I.is(Role::ReadFirstLane))
    return {IsInvariant && !Parts.isDivergent(Sources.front().Reg), Bit::Any};
  bool MakesMask =
      I.is(Unit::Valu) && !I.is(Role::ReadLane) &&
      llvm::any_of(virtualWrites(I), [](const Operand &O) { return O.Reg.isScalar(); });
  if (MakesMask || I.is(Role::SaveExec) || I.Op->isStructuredControlFlow())
    return Cleared;
  if (I.Op->isVector() && !I.is(Unit::Valu))
    return Lost;
  return {IsInvariant && (IsSccInvariant || !I.reads(cell::Scc)), Bit::Any};
}

Fate LoopScalars::transferPhi(const Instruction &Phi) const {
  std::optional<Fate> Result;
  llvm::SmallVector<const Instruction *> Origins;
  llvm::ArrayRef<Operand> Ways = Phi.sources();
  for (; Ways.size() >= 2 && Ways[1].Is == Operand::Kind::Block; Ways = Ways.drop_front(2)) {
    const Instruction *Origin = Uses.originOf(Ways[0].Reg);
    if (Origin == &Phi || (Origin && Origin->is(Role::Undef)))
      continue;
    Origins.push_back(Origin);
    bool Enters = !Nest.contains(Header, Ways[1].Value);
    if (std::optional<Fate> Way = Enters ? Kept : fateOf(Ways[0]))
      Result = meet(Result.value_or(*Way), *Way);
  }
  if (llvm::all_equal(Origins) &&
      (Origins.empty() || !Origins[0] || !Nest.contains(Header, Origins[0]->Block)))
    return {true, Phi.Block == Header || !Result ? Bit::Kept : Result->OfLaneThatLeft};
  Fate Met = Result.value_or(Kept);
  if (Phi.Block == Header)
    return Met.OfLaneThatLeft == Bit::Kept ? Kept : Lost;
  return {Met.IsInvariant && llvm::all_equal(Origins), Met.OfLaneThatLeft};
}

std::optional<Fate> LoopScalars::fateOf(const Operand &Source) const {
  if (Source.Reg.overlaps(Register::physical(cell::Exec, 2)))
    return Cleared;
  if (!Source.Reg.isVirtual())
    return fateOfConstant(Source);
  const Instruction *Definition = Uses.definitionOf(Source.Reg);
  if (!Definition || Definition->is(Role::Undef))
    return std::nullopt;
  if (Nest.contains(Header, Definition->Block)) {
    auto Known = Fates.find(Definition);
    return Known == Fates.end() ? std::nullopt : std::optional(Known->second);
  }
  const Instruction *Origin = Uses.originOf(Source.Reg);
  bool IsMove = Origin && Origin->is(Role::Copy) && !Origin->sources().empty();
  return IsMove ? fateOfConstant(Origin->sources().front()) : Fate{true, Bit::Any};
}

} // namespace amdgpulint
