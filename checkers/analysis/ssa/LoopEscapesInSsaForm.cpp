#include "checkers/analysis/ssa/LoopEscapes.h"

#include "checkers/analysis/ssa/LoopScalars.h"
#include "checkers/model/CrossLane.h"

#include <map>

namespace amdgpulint {
namespace {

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
        LoopScalars::Fate Fate =
            Scalars.try_emplace(Header, Ctx, Header).first->second.fateOf(Definition);
        std::optional<Read> Found =
            Fate.isLost() ? firstReadPerLane(User, Value, Header) : std::nullopt;
        if (!Found)
          continue;
        bool IsMask = Fate.OfLaneThatLeft == LoopScalars::Bit::Zero;
        return LoopEscape{IsMask ? LoopEscape::Kind::Mask : LoopEscape::Kind::Value,
                          Value,
                          F.idOf(Definition),
                          *Exit,
                          Found->first,
                          Found->second};
      }
    return std::nullopt;
  }

  bool IsComplete = true;

private:
  using Read = std::pair<InstrId, unsigned>;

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
  std::optional<Read> firstReadPerLane(InstrId First, Register Value, BlockId Header) {
    llvm::SmallVector<std::pair<InstrId, Register>> Pending = {{First, Value}};
    while (!Pending.empty()) {
      auto [Id, Source] = Pending.pop_back_val();
      for (unsigned Index : readsOutside(Id, Source, Header)) {
        if (readsPerLane(F[Id], F[Id].Operands[Index]))
          return Read(Id, Index);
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
