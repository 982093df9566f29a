#include "checkers/analysis/scalar/AddressesFromLanes.h"

#include "checkers/model/Access.h"

namespace amdgpulint {
namespace {

/// Where a pixel shader keeps its live lanes as it enters whole-quad mode; empty if it does not.
Register liveMaskOf(const Function &F) {
  Register Saved;
  for (const Instruction &I : F.body(0)) {
    if (I.is(Role::WholeQuad) && I.writes(cell::Exec))
      return Saved;
    if (I.is(Role::Copy) && I.reads(cell::Exec) && !I.results().empty() &&
        I.results().front().Reg.isScalar())
      Saved = I.results().front().Reg;
  }
  return {};
}

bool isSkippedWithoutLanes(const Function &F, const Instruction &I) {
  return llvm::any_of(llvm::ArrayRef(F.Instructions).take_front(F.idOf(I)), [&](auto &Skip) {
    const Operand *Join = Skip.is(Role::BranchExecZero) ? Skip.find(Operand::Kind::Block) : nullptr;
    return Join && Join->Value > I.Block;
  });
}

/// Whether the VGPR that \p Read takes is written since `exec` last changed, in its block.
bool takesFreshValue(const Function &F, const Instruction &Read) {
  Cell Source = Read.sources().empty() ? 0 : Read.sources().front().Reg.First;
  for (InstrId Id = F.idOf(Read); Source >= cell::Vgpr && Id-- > F.Blocks[Read.Block].Begin;)
    if (F[Id].writes(cell::Exec) || F[Id].writes(Source))
      return F[Id].writes(Source) && obeysExec(F[Id]) && !F[Id].is(Unit::Meta);
  return false;
}

} // namespace

llvm::DenseMap<InstrId, InstrId> findAddressesFromLanes(const Function &F) {
  llvm::DenseMap<InstrId, InstrId> Loads;
  for (const Block &B : F.Blocks) {
    llvm::SmallDenseMap<Cell, InstrId> ComesFrom;
    for (const Instruction &I : F.body(B.Id)) {
      if (ComesFrom.empty() && !I.is(Role::ReadFirstLane))
        continue;
      std::optional<InstrId> Read;
      if (I.is(Role::ReadFirstLane))
        Read = F.idOf(I);
      else if (I.is(Unit::Salu) || I.is(Unit::Smem))
        for (const Operand &O : I.sources())
          for (Cell C : O.Reg.cells())
            if (auto Found = ComesFrom.find(C); Found != ComesFrom.end())
              Read = Found->second;
      if (Read && I.is(Unit::Smem) && I.Op->Stem.starts_with("S_LOAD_") &&
          takesFreshValue(F, F[*Read]))
        Loads.try_emplace(*Read, F.idOf(I));
      // A mask or a minimum may keep any value within bounds.
      bool MayBound = I.is(Unit::Salu) &&
                      (I.is(Role::Bitwise) || I.is(Role::Select) ||
                       I.Op->Stem.starts_with("S_MIN_") || I.Op->Stem.starts_with("S_BFE_"));
      for (const Operand &O : I.results())
        for (Cell C : O.Reg.cells())
          if (Read && !MayBound && !I.is(Unit::Smem))
            ComesFrom[C] = *Read;
          else
            ComesFrom.erase(C);
    }
  }
  return Loads;
}

std::optional<InstrId> exactRegionInArm(const Function &F, const Instruction &I) {
  InstrId Id = F.idOf(I);
  while (Id > F.Blocks[I.Block].Begin && !F[Id].writes(cell::Exec))
    --Id;
  if (!F[Id].writes(cell::Exec) || F[Id].Op->Truth != truth::And)
    return std::nullopt;
  Register Live = liveMaskOf(F);
  return Live.Count && F[Id].reads(Live.First) && isSkippedWithoutLanes(F, I) ? std::optional(Id)
                                                                              : std::nullopt;
}

} // namespace amdgpulint
