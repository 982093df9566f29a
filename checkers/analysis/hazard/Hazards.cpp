#include "checkers/analysis/hazard/Hazards.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::hazard {
namespace {

/// One missing `s_nop` exposes all the instructions behind it; only the first is worth a report.
std::vector<Breach> withoutFollowOns(std::vector<Breach> All) {
  llvm::stable_sort(All, [](const Breach &A, const Breach &B) {
    return std::tuple(A.consumer(), B.isCertain(), B.missing()) <
           std::tuple(B.consumer(), A.isCertain(), A.missing());
  });
  std::vector<Breach> Kept;
  llvm::DenseMap<InstrId, unsigned> Padding;
  for (Breach &Next : All) {
    unsigned Gained = 0;
    for (InstrId At : llvm::drop_begin(Next.Path))
      Gained += Padding.lookup(At);
    if (Next.missing() && Gained >= Next.missing())
      continue;
    auto SameConsumer =
        llvm::make_range(llvm::partition_point(
                             Kept, [&](const Breach &B) { return B.consumer() < Next.consumer(); }),
                         Kept.end());
    if (llvm::any_of(SameConsumer, [&](const Breach &B) {
          return B.Of->CuredBy == Next.Of->CuredBy &&
                 (Next.missing() || B.Of->ClearedBy == Next.Of->ClearedBy);
        }))
      continue;
    if (Next.missing() && Next.isCertain())
      Padding[Next.consumer()] = Next.missing();
    Kept.push_back(std::move(Next));
  }
  return Kept;
}

} // namespace

ProfiledCode::ProfiledCode(const Function &F) : F(F), Profiles(F.Instructions.size()) {
  for (BlockId B : F.Order)
    for (InstrId I : F.Blocks[B].ids()) {
      Profiles[I] = Profile::of(F[I], F);
      Present |= Profiles[I].Is;
    }
}

Hazards::Hazards(Context &Ctx) {
  ProfiledCode Code(Ctx.function());
  std::vector<Breach> All;
  Complete = findOpenWindows(Code, All);
  findTrippedLatches(Code, All);
  findBadSequences(Code, All);
  Breaches = withoutFollowOns(std::move(All));
}

} // namespace amdgpulint::hazard
