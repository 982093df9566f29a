/// \file
/// Invariant: an atomic, a fence or a volatile access has the cache bits, the write-back and the
/// invalidates that the memory model gives for its chip and scope, and a wave writes the scalar
/// cache back before it ends. The hardware keeps none of these caches coherent by itself.
#include "checkers/analysis/LostOrderings.h"
#include "checkers/analysis/waits/FenceSites.h"
#include "checkers/core/Checker.h"
#include "checkers/model/CacheModel.h"

namespace amdgpulint {
namespace {

constexpr Evidence Model{Grade::Documented, "the memory model of AMDGPUUsage"};
constexpr FindingKind Bits{"bits", "an atomic or volatile access lacks its cache bits", Model},
    Invalidate{"invalidate", "an acquire lacks its invalidate", Model},
    WriteBack{"write-back", "a release lacks its write-back", Model},
    Order{"invalidate-order", "the inner cache is invalidated before the outer one",
          Evidence{Grade::Documented, "LLVM pull request 81450"}},
    LostScope{"lost-scope", "the code has nothing left of an ordering in the input IR", Model},
    ScalarStore{"scalar-store", "a wave ends without writing its scalar stores back",
                Evidence{Grade::Documented, "LLVM's SIInsertWaitcnts.cpp"}};

constexpr const char *Legalizer = "si-memory-legalizer";

const char *nameOf(Scope Among) {
  return Among == Scope::System    ? "system"
         : Among == Scope::Agent   ? "agent"
         : Among == Scope::Cluster ? "cluster"
                                   : "work-group";
}

class Judge {
public:
  Judge(const Function &F, Reporter &R) : F(F), R(R) {}

  void access(const Instruction &I) {
    CacheNeed Wanted = CacheNeed::of(I);
    const CacheDemands *All = demandsFor(Wanted.Among);
    if (!All)
      return;
    InstrId At = F.idOf(I);
    const CacheBits &Demanded = Wanted.bitsIn(*All);
    std::optional<unsigned> Policy = cachePolicyOf(I);
    if (Policy && (accessesCachedMemory(I) || loadsThroughScalarCache(I)) &&
        !Demanded.areIn(*Policy)) {
      Finding &Found = I.Sync.isAtomic()
                           ? R.report(At, "an atomic access at {0} scope lacks `{1}`",
                                      nameOf(Wanted.Among), Demanded.Name)
                           : R.report(At, "a volatile access lacks `{0}`", Demanded.Name);
      describe(Found, Bits, "may stop at a nearer cache",
               "other waves of that scope do not share the cache that serves it");
    }
    if (Wanted.Releases && All->WriteBack)
      writeBackBefore(At, Wanted, All->WriteBack);
    if (Wanted.Acquires)
      invalidatesAfter({.After = At}, At, Wanted, *All);
  }

  void fence(const FenceSite &Site) {
    CacheNeed Wanted(CacheNeed::Kind::Fence, Site.Order, /*IsVolatile=*/false);
    const CacheDemands *All = demandsFor(Wanted.Among);
    Place Fence = Place::earlier(Site.Fence);
    if (!All)
      return;
    if (Wanted.Releases && All->WriteBack)
      if (std::optional<InstrId> Late = await(Site, All->WriteBack).Overtaker)
        reportWriteBack(Fence, Wanted, All->WriteBack).note(*Late, "this comes first");
    if (Wanted.Acquires)
      invalidatesAfter(Site, Fence, Wanted, *All);
  }

  /// \p Outer invalidates the outer of two caches.
  void order(InstrId Outer) {
    const CacheDemands *All = CacheDemands::of(F.Chip, Scope::System);
    std::optional<InstrId> Inner = innerJustBefore(Outer);
    if (!All || !All->Invalidates[1] || !Inner)
      return;
    const CacheStep &Again = All->Invalidates[1];
    std::optional<InstrId> Late = await({.After = Outer}, Again).Overtaker;
    if (!Late)
      return;
    Finding &Found = R.report(Outer, "the inner cache is invalidated before the outer one");
    describe(Found, Order, "the outer cache is invalidated too late here",
             "between the two, another wave can fill the inner cache again with a stale line");
    Found.note(*Inner, "the inner cache is invalidated here");
    judgeHarm(Found, *Late);
    Found.Fix = {"invalidate the inner cache again after it",
                 {{CodeEdit::Kind::InsertAfter,
                   Outer,
                   {Again.str(), Again.Mnemonic.upper() + " implicit $exec"}}}};
  }

  /// \p End ends the program.
  void scalarStoresBefore(InstrId End) {
    CodePath Path = shortestPathTo(F, End, [](const Instruction &I) {
      if (cacheOperationOf(*I.Op) == CacheOperation::WriteBackScalar || I.isCall() || aborts(I))
        return Search::DeadEnd;
      return dirtiesScalarCache(I) ? Search::Found : Search::Continue;
    });
    if (Path.empty())
      return;
    Finding &Found = R.report(End, "the wave ends without writing a scalar store back");
    describe(Found, ScalarStore, "no `s_dcache_wb` comes before it",
             "the data stays in the scalar cache, where no vector load and no other unit sees it");
    Found.LikelyPass = "si-insert-waitcnts";
    Found.note(Path.front(), "stored here");
    addWitness(Found, F, Path, "stored here", "nothing on the way writes it back");
    if (F.InDoubt.Waits)
      Found.doubtStage();
    else
      Found.Fix = {"add `s_dcache_wb` before it",
                   {{CodeEdit::Kind::InsertBefore, End, {"s_dcache_wb", "S_DCACHE_WB"}}}};
  }

  /// With `glc` a scalar store writes through.
  static bool dirtiesScalarCache(const Instruction &I) {
    return I.is(Unit::Smem) && I.has(Trait::Store) && !(cachePolicyOf(I).value_or(0) & policy::Glc);
  }

private:
  struct Awaited {
    /// Where the step is done, on the ways that have it.
    llvm::SmallVector<InstrId, 1> Done;
    /// What comes first on a way that lacks it.
    std::optional<InstrId> Overtaker;
  };

  const CacheDemands *demandsFor(Scope Among) {
    const CacheDemands *All = CacheDemands::of(F.Chip, Among);
    if (!All)
      R.giveUp(F.Chip.Cpu.empty() ? "the chip is not known"
                                  : "the caches of " + F.Chip.Cpu + " are not known");
    return All;
  }

  bool synchronizes(const Instruction &I) const {
    return MemoryTraits::of(*I.Op).IsBarrier || I.isCall() || F.leaves(I);
  }

  Awaited await(const FenceSite &From, const CacheStep &Step) const {
    Awaited Result;
    auto Guide = [&](const Instruction &I) {
      if (Step.isDoneBy(I)) {
        Result.Done.push_back(F.idOf(I));
        return Search::DeadEnd;
      }
      if (I.is(Role::EndProgram) || accessesCachedMemory(I) || synchronizes(I))
        Result.Overtaker = F.idOf(I);
      if (I.is(Role::EndProgram) || aborts(I))
        return Search::DeadEnd;
      return Result.Overtaker == F.idOf(I) ? Search::Found : Search::Continue;
    };
    InstrId First = From.After.value_or(F.Blocks[From.Block].Begin);
    if (From.After || (First < F.Instructions.size() && Guide(F[First]) == Search::Continue))
      leadsTo(F, First, Guide);
    return Result;
  }

  std::optional<InstrId> innerJustBefore(InstrId Outer) const {
    for (InstrId Id : llvm::reverse(llvm::seq(F.Blocks[F[Outer].Block].Begin, Outer))) {
      if (cacheOperationOf(*F[Id].Op) == CacheOperation::InvalidateInner)
        return Id;
      if (F[Id].Op->isVmem() || synchronizes(F[Id]))
        break;
    }
    return std::nullopt;
  }

  void invalidatesAfter(const FenceSite &From, Place Acquire, const CacheNeed &Wanted,
                        const CacheDemands &All) {
    const auto &[First, Second] = All.Invalidates;
    if (!First)
      return;
    Awaited Outer = await(From, First);
    if (Outer.Overtaker)
      return reportInvalidate(Acquire, Wanted, First, *Outer.Overtaker);
    // `order` speaks for an inner invalidate that is there, but too early.
    for (InstrId Done : Outer.Done)
      if (Second && !innerJustBefore(Done))
        if (std::optional<InstrId> Late = await({.After = Done}, Second).Overtaker)
          return reportInvalidate(Acquire, Wanted, Second, *Late);
  }

  void writeBackBefore(InstrId Release, const CacheNeed &Wanted, const CacheStep &Step) {
    auto Passes = [&](const Instruction &I) {
      return Step.isDoneBy(I) ? Search::DeadEnd : Search::Continue;
    };
    CodePath Path = shortestPathTo(F, Release, [&](const Instruction &I) {
      bool Writes = accessesCachedMemory(I) && !I.has(Trait::Load);
      return Writes || synchronizes(I) ? Search::Found : Passes(I);
    });
    if (!Path.empty())
      reportWriteBack(Release, Wanted, Step)
          .note(Path.front(), "nothing is written back after this");
    else if (!shortestPathFromEntry(F, Release, Passes).empty())
      reportWriteBack(Release, Wanted, Step);
  }

  Finding &reportWriteBack(Place Release, const CacheNeed &Wanted, const CacheStep &Step) {
    return describe(
        R.report(Release, "a release at {0} scope lacks `{1}`", nameOf(Wanted.Among), Step.str()),
        WriteBack, "releases here",
        "earlier stores may stay in a cache that other waves of that scope do not share");
  }

  void reportInvalidate(Place Acquire, const CacheNeed &Wanted, const CacheStep &Step,
                        InstrId Late) {
    Finding &Found =
        R.report(Acquire, "an acquire at {0} scope lacks `{1}`", nameOf(Wanted.Among), Step.str());
    describe(Found, Invalidate, "acquires here",
             "later loads may hit lines that were cached before the matching release");
    judgeHarm(Found, Late);
  }

  void judgeHarm(Finding &Found, InstrId Late) const {
    if (!F[Late].is(Role::EndProgram)) {
      Found.note(Late, "this may rely on it");
      return;
    }
    Found.Severity = Level::Warning;
    Found.Why += "; but this wave accesses nothing more";
  }

  static Finding &describe(Finding &Found, const FindingKind &Kind, const char *Label,
                           const char *Why) {
    Found.Label = Label;
    Found.Why = Why;
    Found.LikelyPass = Legalizer;
    return Found.ofKind(Kind);
  }

  const Function &F;
  Reporter &R;
};

void reportLost(const Function &Input, const LostOrdering &Lost, Reporter &R) {
  const Instruction &I = Input[Lost.At];
  Place At = Place::earlier(Lost.At);
  Finding &Found = I.Sync.isAtomic()
                       ? R.report(At, "{0} at {1} scope is compiled without `{2}`",
                                  I.AddressSpaces ? "an atomic access" : "a fence",
                                  nameOf(I.Sync.Among), Lost.Lack)
                       : R.report(At, "a volatile access is compiled without `{0}`", Lost.Lack);
  Found.Label = "the input asks for it here";
  Found.Why = "nothing in the final code has it, so this takes effect in a cache that other "
              "waves of that scope do not share";
  Found.LikelyPass = isFatPointer(I)   ? "amdgpu-lower-buffer-fat-pointers"
                     : I.AddressSpaces ? "amdgpu-isel"
                                       : "branch-folder";
  Found.ofKind(LostScope);
}

struct CacheControl final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::Final}, {Stage::Final, Stage::BeforeFences}, {Stage::Final, Stage::InputIr}};
  }

  std::vector<FindingKind> kinds() const override {
    return {Bits, Invalidate, WriteBack, Order, LostScope, ScalarStore};
  }

  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && (F.Done.Fences || F.Done.Waits);
  }

  /// A MIR file does not say so, but one that has its waits is past the memory legalizer.
  static bool isLegalized(const Function &F) {
    return F.Done.Fences || (F.StandsAlone && F.Done.Waits && !F.InDoubt.Waits);
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    Judge Final(F, R);
    bool StoresScalars = false;
    for (const Instruction &I : F.Instructions) {
      if (!I.Op->isVmem() && !I.is(Unit::Smem) && !I.is(Unit::Lds))
        continue;
      if (isAtomicOrVolatile(I) && isLegalized(F) &&
          (loadsThroughScalarCache(I) || accessesSharedMemory(I)))
        Final.access(I);
      else if (cacheOperationOf(*I.Op) == CacheOperation::InvalidateOuter)
        Final.order(F.idOf(I));
      StoresScalars |= Judge::dirtiesScalarCache(I);
    }
    if (StoresScalars && F.Done.Waits)
      for (const Instruction &I : F.Instructions)
        if (I.is(Role::EndProgram))
          Final.scalarStoresBefore(F.idOf(I));
  }

  void compare(Context &Before, Context &After, Reporter &R) const override {
    const Function &Earlier = Before.function(), &F = After.function();
    Judge Final(F, R);
    if (!isLegalized(F))
      return;
    if (Earlier.WrittenAs == Form::Ir) {
      for (const LostOrdering &Lost : findLostOrderings(Before, F))
        reportLost(Earlier, Lost, R);
      return;
    }
    auto Demands = [&](const Instruction &I) {
      if (!I.is(Role::Fence))
        return false;
      const CacheDemands *All = CacheDemands::of(F.Chip, I.Sync.Among);
      return !All || All->Invalidates[0];
    };
    if (Earlier.VirtualRegisterCount || llvm::none_of(Earlier.Instructions, Demands))
      return;
    std::optional<std::vector<FenceSite>> Sites = findFenceSites(Earlier, F);
    if (!Sites)
      return R.giveUp("the code around a fence changed too much to tell where it stood");
    for (const FenceSite &Site : *Sites)
      if (Earlier[Site.Fence].is(Role::Fence))
        Final.fence(Site);
  }
};

RegisterChecker<CacheControl> Registration("cache-control");

} // namespace
} // namespace amdgpulint
