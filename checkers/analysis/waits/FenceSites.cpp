#include "checkers/analysis/waits/FenceSites.h"

#include "checkers/analysis/Pairing.h"

namespace amdgpulint {
namespace {

std::optional<Unit> keyOfLandmark(const Instruction &I) {
  bool IsOne = accessesSharedMemory(I) || MemoryTraits::of(*I.Op).IsBarrier ||
               I.is(Unit::InlineAsm) || I.isCall();
  return IsOne && !I.IsFromInlineAsm ? std::optional(I.Op->RunsOn) : std::nullopt;
}

/// The code between two landmarks. The ends of the function stand in where there is none.
struct Gap {
  std::optional<InstrId> Start, End;
  BlockId First, Last;

  Gap(const Function &F, llvm::ArrayRef<const Instruction *> Landmarks, size_t Index) {
    if (Index > 0)
      Start = F.idOf(*Landmarks[Index - 1]);
    while (Start && *Start + 1 < F.Instructions.size() && F[*Start + 1].IsFromInlineAsm)
      ++*Start;
    if (Index < Landmarks.size())
      End = F.idOf(*Landmarks[Index]);
    First = Start ? F[*Start].Block : 0;
    Last = End ? F[*End].Block : F.Blocks.size() - 1;
  }
};

FenceSite unplaced(const Function &F, InstrId Id) {
  if (F[Id].is(Role::Fence))
    return {Id, F[Id].Sync, Wait::forAll(F.Chip)};
  return {
      Id, {.Among = Scope::System, .Acquires = true, .Releases = true}, Wait::of(F[Id], F.Chip)};
}

/// Returns false if the place of \p Home cannot be told.
bool place(FenceSite &Site, BlockId Home, const Gap &Was, const Gap &Is) {
  if (Was.Start && Home == Was.First)
    Site.After = Is.Start;
  else if (Was.End && Home == Was.Last)
    Site.Block = Is.Last;
  else if (Home == 0 || Is.Last - Is.First == Was.Last - Was.First)
    Site.Block = Is.First + (Home - Was.First);
  else
    return false;
  return true;
}

} // namespace

bool ordersWaves(const Instruction &I) {
  return I.is(Role::Fence) ? I.Sync.Among > Scope::Wave : I.is(Role::Wait) && I.has(Trait::Soft);
}

std::optional<std::vector<FenceSite>> findFenceSites(const Function &Earlier,
                                                     const Function &Later) {
  std::optional<Peers> Landmarks = pairInOrder(Earlier, Later, keyOfLandmark);
  if (!Landmarks)
    return std::nullopt;
  const auto &[Was, Is] = *Landmarks;
  std::vector<FenceSite> Sites;
  for (InstrId Id : Earlier.ids()) {
    if (!ordersWaves(Earlier[Id]))
      continue;
    size_t Index = llvm::lower_bound(Was, &Earlier[Id]) - Was.begin();
    if (!place(Sites.emplace_back(unplaced(Earlier, Id)), Earlier[Id].Block,
               Gap(Earlier, Was, Index), Gap(Later, Is, Index)))
      return std::nullopt;
  }
  return Sites;
}

} // namespace amdgpulint
