#include "checkers/analysis/ssa/LoopEscapes.h"

#include "checkers/analysis/ssa/Divergence.h"
#include "checkers/model/CrossLane.h"

#include "llvm/ADT/DenseMap.h"

#include <map>

namespace amdgpulint {
namespace {

/// What later trips make of the bit of a lane that has left.
enum class Bit : uint8_t { Zero, One, Kept, Any };

struct Fate {
  bool IsInvariant;
  Bit OfLaneThatLeft;

  bool operator==(const Fate &) const = default;
  bool isLost() const { return !IsInvariant && OfLaneThatLeft != Bit::Kept; }
};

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

/// Tries the table with a kept bit of 0 and of 1.
Bit apply(uint8_t Truth, Bit A, Bit B) {
  auto Result = [&](bool KeptValue) {
    auto ValueOf = [&](Bit In) {
      return In == Bit::Any ? std::nullopt
                            : std::optional(In == Bit::Kept ? KeptValue : In == Bit::One);
    };
    return evaluate(Truth, ValueOf(A), ValueOf(B));
  };
  std::optional<bool> IfClear = Result(false), IfSet = Result(true);
  if (IfClear && IfClear == IfSet)
    return *IfClear ? Bit::One : Bit::Zero;
  return IfClear == false && IfSet == true ? Bit::Kept : Bit::Any;
}

/// What a lane that has left a divergent loop finds in the loop's scalar registers, once the other
/// lanes have made more trips. The code is MIR in SSA form.
///
/// Two things are known of a value: whether it is the same in every trip, and what a later trip
/// makes of the bit of a lane that is off. That bit is 0 in `exec` and in the result of a compare,
/// follows the truth tables through scalar logic, and is kept by a phi at the header if it comes
/// back to that phi unchanged. The analysis starts optimistic, and two different answers meet in
/// `Any`. A register that is written more than once is assumed to do no harm.
class LoopScalars {
public:
  LoopScalars(Context &Ctx, BlockId Header)
      : F(Ctx.function()), Uses(Ctx.get<Values>()), Nest(Ctx.get<Loops>()),
        Parts(Ctx.get<Divergence>()), Header(Header) {
    for (bool Changed = true; Changed;)
      Changed = sweep();
  }

  /// \p Definition is in the loop.
  Fate fateOf(const Instruction &Definition) const { return Fates.at(&Definition); }

private:
  bool sweep() {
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

  Fate transfer(const Instruction &I, bool IsSccInvariant) const {
    llvm::ArrayRef<Operand> Sources = I.sources();
    auto Source = [&](const Operand &O) { return fateOf(O).value_or(Fate{true, Bit::Kept}); };
    bool IsInvariant =
        llvm::all_of(Sources, [&](const Operand &O) { return Source(O).IsInvariant; });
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

  Fate transferPhi(const Instruction &Phi) const {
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

  /// Empty for what comes round a back edge in the first sweep, or is undefined.
  std::optional<Fate> fateOf(const Operand &Source) const {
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

  const Function &F;
  const Values &Uses;
  const Loops &Nest;
  const Divergence &Parts;
  BlockId Header;
  llvm::DenseMap<const Instruction *, Fate> Fates;
};

/// These take masks that only say which lanes to wake or to park.
bool isBookkeeping(const Instruction &User, const Operand &Source) {
  if (User.is(Role::IfBreak))
    return &Source != User.sources().begin();
  if (User.is(Role::Copy) || User.is(Role::Bitwise))
    return User.writes(cell::Exec);
  return User.is(Role::EndIf) || User.is(Role::Loop) || User.is(Role::Else) || User.is(Unit::Meta);
}

bool readsPerLane(const Instruction &User, const Operand &Source) {
  return User.Op->isVector() || readsAsLaneMask(User, Source) ||
         llvm::any_of(User.results(), [](const Operand &O) { return O.Reg.isPerLane(); });
}

/// A phi of vector registers takes its copy at the end of the block that the value comes from.
BlockId placeOfRead(const Instruction &User, const Operand &Source) {
  const Operand *From = &Source + 1;
  bool CopiesEarly = User.is(Role::Phi) && resultOf(User).isPerLane() &&
                     From != User.Operands.end() && From->Is == Operand::Kind::Block;
  return CopiesEarly ? From->Value : User.Block;
}

class EscapeFinder {
public:
  explicit EscapeFinder(Context &Ctx)
      : Ctx(Ctx), F(Ctx.function()), Uses(Ctx.get<Values>()), Nest(Ctx.get<Loops>()),
        Followed(F.Instructions.size()) {}

  std::optional<LoopEscape> escapeOf(const Instruction &Definition, Register Value,
                                     llvm::ArrayRef<BlockId> Around) {
    for (InstrId User : Uses.usersOf(Value))
      for (BlockId Header : Around) {
        if (readsOutside(User, Value, Header).empty())
          break;
        std::optional<InstrId> Exit = Ctx.get<Divergence>().exitOf(Header);
        IsComplete = Ctx.get<Divergence>().isComplete();
        if (!Exit)
          continue;
        Fate Later = Scalars.try_emplace(Header, Ctx, Header).first->second.fateOf(Definition);
        std::optional<Place> Found =
            Later.isLost() ? firstReadPerLane(User, Value, Header) : std::nullopt;
        if (!Found)
          continue;
        bool IsMask = Later.OfLaneThatLeft == Bit::Zero;
        return LoopEscape{IsMask ? LoopEscape::Kind::Mask : LoopEscape::Kind::Value, Value,
                          F.idOf(Definition), *Exit, *Found};
      }
    return std::nullopt;
  }

  bool IsComplete = true;

private:
  /// The indexes of the operands by which \p User reads \p Value outside the loop.
  llvm::SmallVector<unsigned> readsOutside(InstrId User, Register Value, BlockId Header) const {
    llvm::SmallVector<unsigned> Indexes;
    if (!Nest.contains(Header, F[User].Block))
      for (auto [Index, O] : llvm::enumerate(F[User].Operands))
        if (O.isRead() && O.Reg.overlaps(Value) && !isBookkeeping(F[User], O) &&
            !Nest.contains(Header, placeOfRead(F[User], O)))
          Indexes.push_back(Index);
    return Indexes;
  }

  /// Follows the value through the scalar instructions after the loop.
  std::optional<Place> firstReadPerLane(InstrId First, Register Value, BlockId Header) {
    llvm::SmallVector<std::pair<InstrId, Register>> Pending = {{First, Value}};
    while (!Pending.empty()) {
      auto [Id, Source] = Pending.pop_back_val();
      for (unsigned Index : readsOutside(Id, Source, Header)) {
        if (readsPerLane(F[Id], F[Id].Operands[Index]))
          return Place(Id, Index);
        if (Followed[Id])
          continue;
        Followed[Id] = true;
        for (const Operand &Result : virtualWrites(F[Id]))
          for (InstrId User : Uses.usersOf(Result.Reg))
            Pending.emplace_back(User, Result.Reg);
      }
    }
    return std::nullopt;
  }

  Context &Ctx;
  const Function &F;
  const Values &Uses;
  const Loops &Nest;
  std::map<BlockId, LoopScalars> Scalars;
  std::vector<bool> Followed;
};

} // namespace

std::optional<std::vector<LoopEscape>> escapesInSsaForm(Context &Ctx) {
  const Function &F = Ctx.function();
  EscapeFinder Finder(Ctx);
  std::vector<LoopEscape> Escapes;
  for (BlockId B : F.Order) {
    llvm::SmallVector<BlockId, 4> Around = Ctx.get<Loops>().around(B);
    if (Around.empty())
      continue;
    for (const Instruction &I : F.body(B))
      for (const Operand &Result : virtualWrites(I))
        if (Result.Reg.isScalar() && Ctx.get<Values>().definitionOf(Result.Reg))
          if (std::optional<LoopEscape> Found = Finder.escapeOf(I, Result.Reg, Around))
            Escapes.push_back(*Found);
  }
  return Finder.IsComplete ? std::optional(Escapes) : std::nullopt;
}

} // namespace amdgpulint
