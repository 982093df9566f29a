#include "checkers/analysis/LostOrderings.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/model/CacheModel.h"
#include "checkers/model/MemoryEvent.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

class InputOrderings {
public:
  InputOrderings(Context &Input, const Function &F) : Ir(Input.function()), Chip(F.Chip) {
    const Reconvergence &Joins = Input.get<Reconvergence>();
    for (BlockId B = 0; B != NoBlock; B = Joins.after(B))
      Survivors.insert(Ir.Blocks[B].IrName);
    for (const Block &B : F.Blocks)
      Survivors.insert(B.IrName);
    for (const Instruction &I : F.Instructions)
      if (I.Op->isVmem() || I.is(Unit::Smem) || I.is(Unit::Lds))
        Accesses.push_back(&I);
    auto Fences = llvm::make_filter_range(Ir.Instructions, [](const Instruction &I) {
      return I.Sync.isAtomic() && !I.AddressSpaces;
    });
    MayMergeFences =
        llvm::any_of(Fences, [&](const Instruction &I) { return I.Sync != Fences.begin()->Sync; });
    MayNarrowGeneric = llvm::any_of(Ir.Instructions, [](const Instruction &I) {
      return I.Op->Name == "alloca" || I.Op->Name == "addrspacecast";
    });
  }

  std::vector<LostOrdering> findLost() {
    std::vector<LostOrdering> Lost;
    for (const Instruction &I : Ir.Instructions) {
      if (!isAtomicOrVolatile(I) || !Survivors.contains(Ir.Blocks[I.Block].IrName))
        continue;
      CacheNeed Wanted = CacheNeed::of(I);
      bool IsCached = I.AddressSpaces ? isCached(llvm::countr_zero(I.AddressSpaces))
                                      : Wanted.Among > Scope::Workgroup && MayMergeFences;
      const CacheDemands *All = IsCached ? CacheDemands::of(Chip, Wanted.Among) : nullptr;
      if (!All)
        continue;
      // Like accesses get the same answer, so a function costs no more than a few walks.
      auto [Entry, IsNew] = Lacks.try_emplace(
          {I.AddressSpaces, Wanted.Is, Wanted.Among, Wanted.Acquires, Wanted.Releases});
      if (IsNew)
        Entry->second = lackOf(I, Wanted, *All);
      if (!Entry->second.empty())
        Lost.push_back({Ir.idOf(I), Entry->second});
    }
    return Lost;
  }

private:
  /// Whether \p Final may be what \p Input was compiled to.
  static bool mayBe(const Instruction &Final, const Instruction &Input, const CacheNeed &Wanted) {
    CacheNeed::Kind Is = CacheNeed::of(Final).Is;
    bool IsBuffer = Final.is(Unit::Buffer) && !Final.accesses(AddressSpace::Global);
    return (accessesCachedMemory(Final) || loadsThroughScalarCache(Final)) &&
           IsBuffer == isFatPointer(Input) &&
           (Is == Wanted.Is || (Final.Sync.isAtomic() && (Is == CacheNeed::Kind::Update ||
                                                          Wanted.Is == CacheNeed::Kind::Update)));
  }

  /// Empty if nothing is lacking, or if the final code states the ordering and so is judged itself.
  std::string lackOf(const Instruction &Input, const CacheNeed &Wanted,
                     const CacheDemands &All) const {
    auto Any = [&](auto Test) { return llvm::any_of(llvm::make_pointee_range(Accesses), Test); };
    auto IsNarrow = [](const Instruction &I) {
      return I.is(Unit::Lds) || reachOf(I) < Reach::Shared;
    };
    auto MayBeIt = [&](const Instruction &I) { return mayBe(I, Input, Wanted); };
    auto StatesScope = [&](const Instruction &I) {
      return MayBeIt(I) &&
             (Input.Sync.isAtomic() ? I.Sync.Among >= Wanted.Among : isAtomicOrVolatile(I));
    };
    if (Wanted.Is != CacheNeed::Kind::Fence) {
      bool MayBeUncached = Input.accesses(AddressSpace::Generic) &&
                           (MayNarrowGeneric || Any([&](const Instruction &I) {
                              return isAtomicOrVolatile(I) && IsNarrow(I);
                            }));
      if (MayBeUncached || !Any(MayBeIt))
        return "";
      const CacheBits &Demanded = Wanted.bitsIn(All);
      if (!Any(StatesScope) && !Any([&](const Instruction &I) {
            return MayBeIt(I) && Demanded.areIn(cachePolicyOf(I).value_or(~0U));
          }))
        return Demanded.Name.str();
    }
    auto IsLost = [&](const CacheStep &Step, bool Acquires) {
      return Step && !Any([&](const Instruction &I) {
               return Step.isDoneBy(I) ||
                      (StatesScope(I) && (Acquires ? I.Sync.Acquires : I.Sync.Releases));
             });
    };
    if (Wanted.Releases && IsLost(All.WriteBack, /*Acquires=*/false))
      return All.WriteBack.str();
    if (Wanted.Acquires && IsLost(All.Invalidates[0], /*Acquires=*/true))
      return All.Invalidates[0].str();
    return "";
  }

  const Function &Ir;
  const Target &Chip;
  /// The names of the blocks that are known not to have been removed as dead.
  llvm::DenseSet<llvm::StringRef> Survivors;
  std::vector<const Instruction *> Accesses;
  /// A generic address may have been found to lie in LDS, in scratch or in constant memory.
  bool MayNarrowGeneric;
  /// One fence may have taken the place of another kind. Otherwise the machine code has them all.
  bool MayMergeFences;
  std::map<std::tuple<uint16_t, CacheNeed::Kind, Scope, bool, bool>, std::string> Lacks;
};

} // namespace

std::vector<LostOrdering> findLostOrderings(Context &Input, const Function &Final) {
  if (llvm::none_of(Input.function().Instructions, isAtomicOrVolatile))
    return {};
  return InputOrderings(Input, Final).findLost();
}

} // namespace amdgpulint
