/// \file
/// Invariant: in a pixel shader, helper lanes compute all that a derivative or a cross-lane read
/// takes from them, and are off for all that can be seen from outside. The hardware knows them only
/// by `exec`.
#include "checkers/analysis/HelperLanes.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"
#include "checkers/model/CacheModel.h"
#include "checkers/model/CrossLane.h"
#include "checkers/model/MemoryEvent.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

constexpr FindingKind Derivative{"derivative",
                                 "a derivative's source is computed without the helper lanes"},
    CrossLaneRead{"cross-lane", "a cross-lane read's source is computed without the helper lanes"},
    SideEffect{"side-effect", "a store, an atomic or an export runs with the helper lanes"},
    GlobalStore{"global-store", "a global or generic store or atomic runs with the helper lanes",
                Evidence{Grade::Believed, "the contract at the top of LLVM's SIWholeQuadMode.cpp"}},
    LiveMask{"live-mask", "the live mask is saved before the shader sets exec"};

struct Traits {
  /// It takes its level of detail from the differences within each quad.
  bool TakesDerivatives, IsPixelOnly, EndsShader;

  static const Traits &of(const Opcode &Op) {
    static const OpcodeTable<Traits> Table([](const Opcode &Op) {
      return Traits{Op.matches("IMAGE_SAMPLE* IMAGE_GATHER4_* IMAGE_GET_LOD*") &&
                        !Op.matches("*_D_* *_CD_* *_L_* *_LZ_* *_PCK*"),
                    Op.matches("V_INTERP_* *_PARAM_LOAD"), Op.matches("SI_RETURN_TO_EPILOG")};
    });
    return Table[Op];
  }
};

/// Only pixel shaders interpolate, and export colours or depth.
bool showsPixelShader(const Instruction &I) {
  constexpr int64_t LastPixelTarget = 9;
  const Operand *Target = I.is(Unit::Export) ? I.find(Operand::Kind::Immediate) : nullptr;
  return Target ? Target->Value <= LastPixelTarget : Traits::of(*I.Op).IsPixelOnly;
}

bool isFinished(const Function &F) {
  return (F.Done.Frame && F.Done.Fences) || (F.StandsAlone && F.Done.Waits && !F.InDoubt.Waits);
}

class Judge {
public:
  Judge(Context &Ctx, Reporter &R)
      : Ctx(Ctx), F(Ctx.function()), Helpers(Ctx.get<HelperLanes>()), R(R) {}

  void derivative(const Instruction &I) {
    // The address is the vector registers ahead of the resource. Older encodings pad it to a power
    // of two.
    for (const Operand &O : I.sources().take_until([](auto &O) { return O.Reg.isScalar(); }))
      if (O.isRead())
        for (Cell C : llvm::seq(O.Reg.First, O.Reg.First + usedCellsOf(O.Reg)))
          if (std::optional<ExactWrite> Write = exactWriteBehind(I, C))
            return reportSource(I, O, *Write, Derivative,
                                "the level of detail comes from what the helper lanes held before");
  }

  void crossLane(const Instruction &I) {
    // `old` comes first, and stays in its lane.
    const Operand *First = I.sources().begin() + (I.has(Trait::Dpp) && !I.is(Role::Compare) &&
                                                  !I.is(Role::CompareExec) && !I.sources().empty());
    const Operand *O =
        std::find_if(First, I.sources().end(), [](auto &O) { return O.Reg.isPerLane(); });
    if (O != I.sources().end() && O->isRead())
      if (std::optional<ExactWrite> Write = exactWriteBehind(I, O->Reg.First))
        reportSource(I, *O, *Write, CrossLaneRead,
                     "it runs with the helper lanes, and may pick what one of them held before");
  }

  void sideEffect(const Instruction &I) {
    bool IsEnd = I.is(Unit::Export) || Traits::of(*I.Op).EndsShader;
    bool Writes = !I.has(Trait::Load) && accessesCachedMemory(I);
    bool IsEncoded = F.WrittenAs == Form::Encoded;
    if (!IsEnd && (!Writes || (IsEncoded && mayBeStack(I))))
      return;
    bool IsGlobal = I.is(Unit::Flat) || I.is(Unit::Global) || I.accesses(AddressSpace::Global);
    Finding &Found = R.report(F.idOf(I), "{0} runs with the helper lanes",
                              I.is(Unit::Export)     ? "an export"
                              : IsEnd                ? "the shader's epilog"
                              : I.has(Trait::Atomic) ? "an atomic"
                                                     : "a store");
    describe(Found, IsGlobal ? GlobalStore : SideEffect, "is still in whole-quad mode",
             IsEnd ? "a pixel that was killed, and is kept on as a helper, counts as live"
                   : "pixels that are not covered, or were killed, write memory too");
    if (IsEncoded && I.is(Unit::Export)) {
      Found.Severity = Level::Warning;
      Found.Why += "; but the shader may kill none";
    }
    CodePath Path = shortestPathTo(F, F.idOf(I), [](const Instruction &Earlier) {
      return entersWholeQuadMode(Earlier) ? Search::Found : Search::Continue;
    });
    if (!Path.empty())
      Found.note(Path.front(), "the helper lanes are switched on here");
  }

  void outdatedMask(InstrId At, const Operand &Mask) {
    Finding &Found =
        R.report(placeOf(F, At, &Mask), "the live mask is saved before the shader sets `exec`");
    describe(Found, LiveMask, "holds `exec` as it was at the launch",
             "the lanes that the shader switched on are lost from here on");
    for (const ValueOrigin &Saved : Ctx.get<LastWrites>().before(F[At], {Mask.Reg.First}))
      if (Saved.isComputed())
        Found.note(Saved.By, "saved here");
  }

private:
  struct ExactWrite {
    InstrId At;
    /// Some register on the way has several writes, of which this one may not be meant.
    bool IsBehindJoin;
  };

  static unsigned usedCellsOf(Register R) { return R.Count == 8 ? 5 : R.Count == 16 ? 9 : R.Count; }

  /// The write without helper lanes that the value of \p C before \p Reader is computed from.
  std::optional<ExactWrite> exactWriteBehind(const Instruction &Reader, Cell C) {
    llvm::SmallVector<std::tuple<const Instruction *, Cell, bool>> Pending = {{&Reader, C, false}};
    while (!Pending.empty()) {
      auto [User, Where, MetJoin] = Pending.pop_back_val();
      // A value that was found sound, or was reported, is not walked again.
      if (!Visited.insert({F.idOf(*User), Where}).second)
        continue;
      Origins::Set Writes = Ctx.get<LastWrites>().before(*User, {Where});
      MetJoin |= Writes.size() > 1;
      for (const ValueOrigin &Write : Writes) {
        // The helper lanes of an atomic's result are undefined by the source.
        if (!Write.isComputed() || !obeysExec(F[Write.By]) || F[Write.By].has(Trait::Atomic) ||
            F[Write.By].is(Unit::Meta) || F[Write.By].is(Unit::InlineAsm))
          continue;
        if (Helpers.runsWithoutHelpers(Write.By))
          return ExactWrite{Write.By, MetJoin};
        if (!Helpers.runsWithHelpers(Write.By))
          continue;
        if (auto Spill = spillBehind(Write.By, Where)) {
          if (Helpers.runsWithoutHelpers(Spill->first))
            return ExactWrite{Spill->first, MetJoin};
          if (Helpers.runsWithHelpers(Spill->first))
            Pending.emplace_back(&F[Spill->first], Spill->second, MetJoin);
        }
        for (Cell Source : sourcesOf(F[Write.By], Where))
          Pending.emplace_back(&F[Write.By], Source, MetJoin);
      }
    }
    return std::nullopt;
  }

  /// If \p Reload fills \p C from the stack, the nearest store there, and the register that it
  /// takes.
  std::optional<std::pair<InstrId, Cell>> spillBehind(InstrId Reload, Cell C) const {
    std::optional<Move> Back = moveInto({C}, movesOf(Ctx, F[Reload])), Out;
    if (!Back || Back->From.Where < cell::Stack)
      return std::nullopt;
    CodePath Path = shortestPathTo(F, Reload, [&](const Instruction &I) {
      Out = I.has(Trait::Store) ? moveInto(Back->From, movesOf(Ctx, I)) : std::nullopt;
      return Out ? Search::Found : Search::Continue;
    });
    return Path.empty() || !Out ? std::nullopt
                                : std::optional(std::pair(Path.front(), Out->From.Where));
  }

  /// The vector cells that \p I computes \p Result from.
  llvm::SmallVector<Cell> sourcesOf(const Instruction &I, Cell Result) const {
    if (std::optional<Move> M = moveInto({Result}, registerMovesOf(I)))
      return llvm::SmallVector<Cell>(M->Is == Move::Kind::Copy && M->From.Where >= cell::Vgpr,
                                     M->From.Where);
    llvm::SmallVector<Cell> Cells;
    for (const Operand &O : I.Operands)
      if (Register Read = accessOf(I, O, F.Chip, Touch::Direct); !O.IsDef && Read.isPerLane())
        llvm::append_range(
            Cells, llvm::seq(Read.First,
                             Read.First + (I.is(Unit::Image) ? usedCellsOf(Read) : Read.Count)));
    return Cells;
  }

  /// Encoded code has no address spaces. A shader adds its wave's offset to the stack's resource.
  bool mayBeStack(const Instruction &I) const {
    const Operand *Resource = llvm::find_if(I.sources(), [](auto &O) { return O.Reg.isScalar(); });
    if (!I.is(Unit::Buffer) || I.has(Trait::Atomic) || Resource == I.sources().end())
      return false;
    return llvm::any_of(
        Ctx.get<Origins>().before(I, {Resource->Reg.First + 1}),
        [&](const ValueOrigin &From) { return From.isComputed() && takesCarry(*F[From.By].Op); });
  }

  void reportSource(const Instruction &I, const Operand &O, ExactWrite Write,
                    const FindingKind &Kind, const char *Why) {
    Finding &Found = R.report(placeOf(F, F.idOf(I), &O),
                              "the source of {0} is computed without the helper lanes",
                              Kind.Name == Derivative.Name ? "a derivative" : "a cross-lane read");
    describe(Found, Kind, "is read from the helper lanes too", Why);
    Found.note(Write.At, "only the live lanes run this");
    if (Write.IsBehindJoin && F.WrittenAs == Form::Encoded) {
      Found.Severity = Level::Warning;
      Found.Why += "; but the source may leave the value undefined on that way";
    }
  }

  static void describe(Finding &Found, const FindingKind &Kind, const char *Label,
                       const char *Why) {
    Found.Label = Label;
    Found.Why = Why;
    Found.LikelyPass = "si-wqm";
    Found.ofKind(Kind);
  }

  Context &Ctx;
  const Function &F;
  const HelperLanes &Helpers;
  Reporter &R;
  llvm::DenseSet<std::pair<InstrId, Cell>> Visited;
};

struct WqmMask final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  std::vector<FindingKind> kinds() const override {
    return {Derivative, CrossLaneRead, SideEffect, GlobalStore, LiveMask};
  }

  /// Code that neither is finished nor has whole-quad mode may not have been through `si-wqm`.
  bool appliesTo(const Function &F) const override {
    return F.hasExplicitMasks() &&
           (isFinished(F) || llvm::any_of(F.Instructions, entersWholeQuadMode));
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (llvm::none_of(F.Instructions, [](const Instruction &I) {
          return entersWholeQuadMode(I) ||
                 (I.is(Unit::Image) && Traits::of(*I.Op).TakesDerivatives);
        }))
      return;
    // The chips that have no graphics have no levels of detail either.
    bool HasDerivatives = !(F.Chip.Hazards & Gfx90aUp) &&
                          (F.IsPixelShader || (F.WrittenAs == Form::Encoded &&
                                               llvm::any_of(F.Instructions, showsPixelShader)));
    if (!HasDerivatives && llvm::none_of(F.Instructions, entersWholeQuadMode))
      return;
    const HelperLanes &Helpers = Now.get<HelperLanes>();
    Judge Shader(Now, R);
    if (!Helpers.OutdatedUses.empty())
      return Shader.outdatedMask(Helpers.OutdatedUses[0].first, *Helpers.OutdatedUses[0].second);
    for (const Instruction &I : F.Instructions)
      if (HasDerivatives && Traits::of(*I.Op).TakesDerivatives)
        Shader.derivative(I);
      else if (!Helpers.runsWithHelpers(F.idOf(I)))
        continue;
      else if (I.is(Role::ReadFirstLane) || I.has(Trait::Dpp) ||
               (I.is(Unit::Lds) && crossLaneOf(*I.Op) && !I.has(Trait::Load)))
        Shader.crossLane(I);
      else
        Shader.sideEffect(I);
  }
};

RegisterChecker<WqmMask> Registration("wqm-mask");

} // namespace
} // namespace amdgpulint
