/// \file
/// The hazards of gfx10 to gfx12. These chips stall on plain dependencies; what is left are errata,
/// each with a cure of its own.
#include "checkers/model/hazard/Hazard.h"
#include "checkers/model/hazard/Sources.h"

namespace amdgpulint::hazard {
namespace {

using enum Port;

/// A transcendental runs beside the other VALUs, so with one in flight their number says nothing.
bool mayStillBeInFlight(const Encounter &E) {
  unsigned Allowed = valusLeftInFlight(E.consumer(), E.F.Chip);
  bool OutOfOrder = E.Profiles[E.Path.front()].Is & Trans || E.countBetween(Trans);
  return Allowed > (OutOfOrder ? 0 : E.Has);
}

bool atMostOneTrans(const Encounter &E) { return E.countBetween(Trans) <= 1; }

bool writesSourceOf(const Instruction &Writer, const Instruction &Reader) {
  return llvm::any_of(Writer.results(), [&](const Operand &Result) {
    return Result.Reg.isPerLane() && llvm::any_of(Reader.sources(), [&](const Operand &Source) {
             return Source.isRead() && shareBits(Source.Reg, Result.Reg);
           });
  });
}

/// Whether the consumer takes a second source from the other side of a change of EXEC, with at most
/// 2 VALUs between the two writes and 4 after the last.
bool forwardsAcrossExec(const Encounter &E) {
  bool ExecChanged = false;
  unsigned Valus = 0;
  std::optional<unsigned> BeforeSecond;
  for (InstrId At : E.between()) {
    const Instruction &I = E.F[At];
    if (!I.is(Unit::Valu)) {
      ExecChanged |= I.is(Unit::Salu) && (I.writes(cell::Exec) || I.writes(cell::Exec + 1));
      continue;
    }
    if (ExecChanged && writesSourceOf(I, E.consumer())) {
      // The consumer reads one operand from a single writer.
      if (llvm::any_of(I.results(), [&](auto &O) { return O.Reg.overlaps(E.Consumed->Reg); }))
        return false;
      BeforeSecond = Valus;
    }
    ++Valus;
  }
  return BeforeSecond && *BeforeSecond <= 2 && Valus - *BeforeSecond - 1 <= 4;
}

constexpr Families Gfx11Up = Gfx11 | Gfx120x;
constexpr Classes Alu = Valu | Salu;
constexpr Classes ValusDone = VaVdst | VectorMemory;
constexpr Classes Segmented = BufferOrImage | GlobalOrScratch;
constexpr Classes ScalarWaits = SaSdst | VaSdst | VaVcc;
constexpr Classes ScalarsDone = Smem | BufferOrImage;
constexpr Cure Depctr = Cure::DependencyWait;

constexpr Evidence SaluErratum = documented("https://github.com/llvm/llvm-project/pull/100067");
constexpr Evidence ValuPadding = believed("https://github.com/llvm/llvm-project/pull/118750");

// clang-format off
constexpr Window Windows[] = {
    {{Gfx101x, "nsa-buffer", documented("nsa-to-vmem-bug in LLVM's AMDGPU.td"),
      "a long image instruction runs, then a buffer instruction with bit 1 or 2 of its offset set"},
     {LongImage}, {SkewedOffset}, {}, 1},
    {{Gfx10, "atomic-denorm-mode", LlvmPads,
      "a floating-point atomic runs, then s_denorm_mode", Cure::WaitStates, Valu | CounterWait},
     {FloatAtomic}, {DenormMode}, {}, 3},
    {{Gfx11Up, "valu-param-load", MesaErrata,
      "a VALU uses {0}, then a parameter load overwrites it", Depctr, ValusDone},
     {Valu, ReadOrWrite}, {ParamLoad, Write}, Vgprs, 15, mayStillBeInFlight, Valu, Valu},
    {{Gfx110x, "trans-result", MesaErrata,
      "a transcendental writes {0}, then a VALU reads it", Depctr, ValusDone},
     {Trans, Write}, {Valu, Read}, Vgprs, 6, atMostOneTrans, Valu},
    {{Gfx11 | Wave64Only, "partial-forwarding", MesaErrata,
      "a VALU writes {0}, exec changes, then a VALU reads it together with a newer result", Depctr,
      ValusDone},
     {Valu, Write}, {Valu, Read}, Vgprs, 8, forwardsAcrossExec, Valu, Valu},
};

/// gfx11 may go on using a lane mask that it has cached.
constexpr Latch maskRewritten(Classes Writer, Classes Reader, Register File, Classes ClearedBy) {
  bool BySalu = Writer == SaluWritesScalar;
  return {{Gfx11 | Wave64Only, BySalu ? "mask-rewritten-salu" : "mask-rewritten-valu",
           BySalu ? MesaErrata : believed("https://github.com/llvm/llvm-project/pull/138663"),
           "a VALU reads {0} as a lane mask, it is rewritten, then read again", Depctr, ClearedBy},
          {MaskReader, LaneMask}, {Writer, Write, MaskReader}, {Reader, Read}, File,
          ScalarWaits | ValuReadsSgprOrVcc | Opaque, BySalu ? Classes{0} : SaluWritesScalar};
}

/// gfx12 may go on using any pair of SGPRs that a VALU has ever read.
constexpr Latch sgprRewritten(Classes Writer, Classes Reader, Register File, Classes ClearedBy) {
  bool BySalu = Writer == SaluWritesScalar;
  return {{Gfx120x, BySalu ? "sgpr-rewritten-salu" : "sgpr-rewritten-valu",
           BySalu ? SaluErratum : ValuPadding,
           "a VALU has read {0} or its neighbour, it is rewritten, then read again", Depctr,
           ClearedBy | ScalarsDone | ForgetsSgprs, "", SgprWaitPass},
          {ValuReadsSgprOrVcc, Read}, {Writer, Write, Opaque}, {Reader, Read}, File, ForgetsSgprs,
          (SaluWritesScalar | ValuWritesScalar) & ~Writer, true};
}

constexpr Latch leftToOtherFunction(Latch Row) {
  Row.About.Trigger = "a VALU has read {0} or its neighbour, it is rewritten, then control leaves "
                      "the function";
  Row.About.Doubt = "that the other function reads it before anything clears the hazard";
  Row.Trip = {CallOrReturn};
  return Row;
}

constexpr Latch SaluRewrites = sgprRewritten(SaluWritesScalar, Alu, SgprsAndVcc, SaSdst);
constexpr Latch ValuRewrites =
    sgprRewritten(ValuWritesScalar, ValuReadsSgprOrVcc, Sgprs, VaSdst | SaluReadsSgpr);
constexpr Latch ValuRewritesVcc =
    sgprRewritten(ValuWritesScalar, ValuReadsSgprOrVcc, Vcc, VaVcc | SaluReadsVcc);

/// One of \p First, a branch, then one of \p Second.
constexpr Latch acrossBranch(llvm::StringRef Name, Evidence Ground, llvm::StringRef Trigger,
                             Step First, Step Second) {
  return {{Gfx101x, Name, Ground, Trigger, Cure::StoreWait, VscntZero | Vmem | Ds},
          First, {Branch}, Second, {}, VscntZero | Opaque | ((Vmem | Ds) & ~First.AnyOf)};
}

constexpr Step NotIntoLds{Segmented, None, LdsDma};

constexpr Latch Latches[] = {
    {{Gfx101x, "vmem-scalar-write", MesaErrata,
      "a vector memory instruction reads {0}, then a scalar one overwrites it", Depctr,
      VmVsrc | Valu},
     {}, {Vmem | Ds, ReadOrMask}, {Salu | Smem, NamedWrite}, Scalars},
    {{Gfx101x, "smem-valu-write", MesaErrata, "a scalar load reads {0}, then a VALU overwrites it",
      Cure::ScalarMove, IssuedSalu | LgkmcntZero},
     {}, {Smem, Read}, {ValuWritesScalar, Write}, Scalars},
    {{Gfx101x, "exec-read-cmpx", MesaErrata,
      "a scalar or memory instruction reads {0}, then a VALU overwrites it", Depctr,
      SaSdst | ValuWritesScalar},
     {}, {Salu | Smem | VectorMemory, ReadOrMask}, {ValuWritesExec, Write}, Exec},

    acrossBranch("lds-branch-vmem", MesaErrata,
                 "LDS is accessed, a branch follows, then vector memory is accessed",
                 {Ds}, {Segmented}),
    acrossBranch("lds-branch-vmem", MesaErrata,
                 "vector memory is accessed, a branch follows, then LDS is accessed",
                 {Segmented}, {Ds}),
    acrossBranch("lds-branch-flat", LlvmPads,
                 "LDS is accessed, a branch follows, then a generic address is accessed",
                 {Ds}, {GenericFlat}),
    acrossBranch("lds-branch-flat", LlvmPads,
                 "a generic address is accessed, a branch follows, then LDS is accessed",
                 {GenericFlat}, {Ds}),
    acrossBranch("dma-branch-vmem", NewerLlvmPads,
                 "a load into LDS runs, a branch follows, then vector memory is accessed",
                 {LdsDma}, NotIntoLds),
    acrossBranch("dma-branch-vmem", NewerLlvmPads,
                 "vector memory is accessed, a branch follows, then a load into LDS runs",
                 NotIntoLds, {LdsDma}),

    {{Gfx101x | Gfx11Up, "cmpx-permlane", MesaErrata, "v_cmpx writes exec, then lanes are permuted",
      Cure::VectorMove, IssuedValu},
     {}, {Cmpx}, {Permlane}, {}},
    {{Gfx11Up, "vmem-param-load", MesaErrata,
      "a vector memory instruction uses {0}, then a parameter load overwrites it", Depctr,
      VmVsrc | Valu | Export},
     {}, {Vmem | Ds, ReadOrWrite}, {ParamLoad, Write, VmVsrc}, Vgprs},
    {{Gfx11Up, "wmma-result-factor", documented("AMD's RDNA3.5 and RDNA4 ISA manuals, on WMMA"),
      "a WMMA writes {0}, then the next multiplies by it", Cure::VectorNop, Valu},
     {}, {Wmma, Write}, {Wmma, Factor}, Vgprs},

    maskRewritten(SaluWritesScalar, Alu,  SgprsAndVcc, SaSdst),
    maskRewritten(ValuWritesScalar, Valu, Sgprs,       VaSdst | SaluReadsSgpr),
    maskRewritten(ValuWritesScalar, Valu, Vcc,         VaVcc | SaluReadsVcc),

    SaluRewrites,    leftToOtherFunction(SaluRewrites),
    ValuRewrites,    leftToOtherFunction(ValuRewrites),
    ValuRewritesVcc, leftToOtherFunction(ValuRewritesVcc),
};
// clang-format on

} // namespace

llvm::ArrayRef<Window> rdnaWindows() { return Windows; }
llvm::ArrayRef<Latch> rdnaLatches() { return Latches; }

} // namespace amdgpulint::hazard
