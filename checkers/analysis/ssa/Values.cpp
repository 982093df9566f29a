#include "checkers/analysis/ssa/Values.h"

#include <numeric>

namespace amdgpulint {
namespace {

/// A copy, or a phi with one way in.
bool passesOn(const Instruction &I) {
  return (I.is(Role::Copy) || (I.is(Role::Phi) && I.Operands.size() == 3)) &&
         I.Operands.size() > 1 && I.Operands[1].Reg.isVirtual();
}

} // namespace

Values::Values(Context &Ctx)
    : F(Ctx.function()), Writers(F.VirtualRegisterCount, Never),
      FirstUser(F.VirtualRegisterCount + 1) {
  for (InstrId Id : F.ids())
    for (const Operand &O : F[Id].Operands) {
      if (!O.Reg.isVirtual())
        continue;
      unsigned Number = O.Reg.virtualNumber();
      if (O.IsDef)
        Writers[Number] = Writers[Number] == Never ? Id : Several;
      else
        ++FirstUser[Number];
    }
  std::partial_sum(FirstUser.begin(), FirstUser.end(), FirstUser.begin());
  Users.resize(FirstUser.back());
  for (InstrId Id : llvm::reverse(F.ids()))
    for (const Operand &O : virtualReads(F[Id]))
      Users[--FirstUser[O.Reg.virtualNumber()]] = Id;
}

const Instruction *Values::originOf(Register R) const {
  llvm::SmallVector<InstrId> Chain;
  const Instruction *Origin = definitionOf(R);
  while (Origin && passesOn(*Origin)) {
    // Input is not verified, so copies may go round in a circle. Such a value has no origin.
    auto [Known, IsNew] = OriginOfCopy.try_emplace(F.idOf(*Origin));
    if (IsNew)
      Chain.push_back(F.idOf(*Origin));
    Origin = IsNew ? definitionOf(Origin->Operands[1].Reg) : Known->second;
  }
  for (InstrId Copy : Chain)
    OriginOfCopy[Copy] = Origin;
  return Origin;
}

llvm::ArrayRef<InstrId> Values::usersOf(Register R) const {
  if (!R.isVirtual())
    return {};
  unsigned Number = R.virtualNumber();
  return llvm::ArrayRef(Users).slice(FirstUser[Number], FirstUser[Number + 1] - FirstUser[Number]);
}

std::vector<bool>
Values::markBackwards(std::vector<const Instruction *> Pending,
                      llvm::function_ref<bool(const Instruction &)> LooksBehind) const {
  std::vector<bool> Marked(F.Instructions.size());
  while (!Pending.empty()) {
    const Instruction *I = Pending.back();
    Pending.pop_back();
    if (!I || Marked[F.idOf(*I)])
      continue;
    Marked[F.idOf(*I)] = true;
    if (LooksBehind(*I))
      for (const Operand &O : virtualReads(*I))
        Pending.push_back(definitionOf(O.Reg));
  }
  return Marked;
}

bool Values::isUsed(const Instruction &I) const {
  return llvm::any_of(virtualWrites(I), [&](const Operand &O) { return !usersOf(O.Reg).empty(); });
}

} // namespace amdgpulint
