#include "checkers/analysis/waits/FenceSites.h"

#include "checkers/model/MemoryEvent.h"

namespace amdgpulint {
namespace {

std::vector<InstrId> landmarksOf(const Function &F) {
  std::vector<InstrId> Landmarks;
  for (const Instruction &I : F.Instructions)
    if (accessesSharedMemory(I) || MemoryTraits::of(*I.Op).IsBarrier || I.is(Unit::InlineAsm) ||
        I.isCall())
      Landmarks.push_back(F.idOf(I));
  return Landmarks;
}

/// The code between two landmarks. The ends of the function stand in where there is none.
struct Gap {
  std::optional<InstrId> Start, End;
  BlockId First, Last;

  Gap(const Function &F, llvm::ArrayRef<InstrId> Landmarks, size_t Index) {
    if (Index > 0)
      Start = Landmarks[Index - 1];
    if (Index < Landmarks.size())
      End = Landmarks[Index];
    First = Start ? F[*Start].Block : 0;
    Last = End ? F[*End].Block : F.Blocks.size() - 1;
  }
};

FenceSite unplaced(const Function &F, InstrId Id) {
  if (F[Id].is(Role::Fence))
    return {Id, F[Id].Sync, Wait::forAll(F.Chip)};
  return {
      Id, {.Among = Scope::Device, .Acquires = true, .Releases = true}, Wait::of(F[Id], F.Chip)};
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

std::optional<std::vector<FenceSite>> findFenceSites(const Function &Earlier,
                                                     const Function &Later) {
  std::vector<InstrId> Was = landmarksOf(Earlier), Is = landmarksOf(Later);
  if (!llvm::equal(Was, Is, [&](InstrId A, InstrId B) {
        return Earlier[A].Op->RunsOn == Later[B].Op->RunsOn;
      }))
    return std::nullopt;
  std::vector<FenceSite> Sites;
  for (InstrId Id : Earlier.ids()) {
    if (!ordersWaves(Earlier[Id]))
      continue;
    size_t Index = llvm::lower_bound(Was, Id) - Was.begin();
    if (!place(Sites.emplace_back(unplaced(Earlier, Id)), Earlier[Id].Block,
               Gap(Earlier, Was, Index), Gap(Later, Is, Index)))
      return std::nullopt;
  }
  return Sites;
}

std::optional<std::vector<FenceSite>> assumeFenceSites(const Function &Final) {
  if (!Final.ReleasesOnlyAtBarriers)
    return std::nullopt;
  std::vector<FenceSite> Sites;
  for (const Instruction &I : Final.Instructions) {
    // An acquire concerns only atomics. A workgroup of one wave loses its barriers.
    if (I.Sync.isAtomic() || (I.is(Unit::Meta) && I.Op->Stem == "WAVE_BARRIER"))
      return std::nullopt;
    if (!MemoryTraits::of(*I.Op).IsBarrier)
      continue;
    InstrId Id = Final.idOf(I);
    Sites.push_back({Id,
                     {.Among = Scope::Workgroup, .Releases = true},
                     Wait::forAll(Final.Chip),
                     Id == Final.Blocks[I.Block].Begin ? std::nullopt : std::optional(Id - 1),
                     I.Block});
  }
  return Sites;
}

} // namespace amdgpulint
