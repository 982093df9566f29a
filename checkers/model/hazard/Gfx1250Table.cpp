/// \file
/// The hazards of gfx1250 and gfx1251. A WMMA or a transcendental runs beside the VALUs that follow
/// it, and the hardware does not look at what they share. Only VALUs put distance between them.
#include "checkers/model/WaveEffects.h"
#include "checkers/model/hazard/Hazard.h"
#include "checkers/model/hazard/Sources.h"

namespace amdgpulint::hazard {
namespace {

using enum Port;

constexpr Evidence WmmaTable =
    documented("AMD's CDNA5 ISA guide, 7.12.1: Requirements for WMMA data hazards");
constexpr Evidence Dependencies = documented("AMD's CDNA5 ISA guide, 5.7.2");

constexpr Register AnyRegister{0, cell::PhysicalEnd};
constexpr Register ScratchBaseTwins{cell::Sgpr + 102, 2};

/// The scales follow A and B, and are narrower. The index of an SWMMAC is narrow too.
bool isScale(const Encounter &E) {
  return E.Produced->Reg.Count <= 2 && !E.producer().Op->Stem.starts_with("V_SWMMAC_");
}
bool isNoScale(const Encounter &E) { return !isScale(E); }

bool writesOtherHalf(const Encounter &E) {
  Register Written = E.Produced->Reg;
  return llvm::any_of(E.consumer().results(), [&](const Operand &O) {
    return O.Reg.overlaps(Written) && !shareBits(O.Reg, Written);
  });
}

bool readsTwinOfScratchBase(const Encounter &E) {
  return llvm::any_of(llvm::seq(2U), [&](unsigned Word) {
    bool Gets = E.Profiles[E.Path.back()].Is & GetReg &&
                hardwareRegisterOf(E.consumer()) == hwreg::ScratchBase + Word;
    return E.Produced->Reg.contains(ScratchBaseTwins.First + Word) &&
           (Gets || E.consumer().reads(ScratchBase.First + Word));
  });
}

bool setsModeToLiteral(const Encounter &E) {
  return immediateAt(E.producer(), 0) && hardwareRegisterOf(E.producer()) == hwreg::Mode;
}

/// LLVM pads no other field.
bool setsFirstBitOfMode(const Encounter &E) {
  return hardwareWriteOf(E.consumer(), hwreg::Mode).value_or(HardwareWrite()).Bits == 1;
}

constexpr Window inValus(Hazard About, Step Producer, Step Consumer, Distance Needs,
                         bool (*Only)(const Encounter &) = nullptr, Register File = Vectors) {
  About.CuredBy = Cure::Valus;
  return {About, Producer, Consumer, File, Needs, Only, Valu};
}

constexpr Window afterTrans(llvm::StringRef Name, llvm::StringRef Trigger, Port Gives, Port Takes,
                            Register File) {
  Hazard About{Gfx125x, Name, Dependencies, Trigger};
  About.Doubt = "that this revision of the chip lacks the interlock that AMD's own kernels rely on";
  return inValus(About, {Trans, Gives}, {Valu, Takes, Trans}, 1, nullptr, File);
}

/// The VALUs that can run beside each `WmmaSpeed`.
struct Slots {
  Families On;
  Evidence Ground;
  std::array<uint8_t, 7> BySpeed;
};
constexpr Slots SlotRows[] = {
    {Gfx125x, WmmaTable, {4, 1, 3, 3, 8, 2, 4}},
    {Gfx1250Strict, NewerLlvmPads, {0, 4, 4, 8, 0, 0, 0}},
    {Gfx1251, NewerLlvmPads, {8, 8, 16, 16, 16, 8, 0}},
};

// clang-format off
void addWmmaRows(const Slots &Row, std::vector<Window> &Table) {
  constexpr Step Result{WmmaXdl, Write}, Reader{Valu, Read, Wmma}, Writer{Valu, Write, Wmma};
  Distance ToValu(Row.BySpeed), ToWmma = ToValu;
  for (uint8_t &Count : ToWmma.BySpeed)
    Count += Count != 0;
  Evidence OfSum = Row.Ground.Strength != Grade::Documented ? Row.Ground
      : documented("https://github.com/llvm/llvm-project/issues/222932");
  Table.insert(Table.end(), {
      inValus({Row.On, "wmma-result-read", Row.Ground, "a WMMA writes {0}, then a VALU reads it"},
              Result, Reader, ToValu),
      inValus({Row.On, "wmma-result-overwritten", Row.Ground,
               "a WMMA writes {0}, then a VALU overwrites it"},
              Result, Writer, ToValu),
      inValus({Row.On, "wmma-factor-overwritten", Row.Ground,
               "a WMMA multiplies by {0}, then a VALU overwrites it"},
              {WmmaXdl, Factor}, Writer, ToValu, isNoScale),
      inValus({Row.On, "wmma-sum-overwritten", OfSum,
               "a WMMA accumulates onto {0}, then a VALU overwrites it"},
              {WmmaXdl, Accumulator}, Writer, ToValu),
      inValus({Row.On, "wmma-result-factor", Row.Ground,
               "a WMMA writes {0}, then a WMMA multiplies by it"},
              Result, {WmmaXdl, Factor}, ToWmma),
  });
}

constexpr Window scratchBase(Classes Writer, Classes ClearedBy) {
  return {{Gfx125x, "scratch-base", LlvmPads, "{0} is written, then the base of scratch is read",
           Cure::DependencyWait, ClearedBy},
          {Writer, Write}, {ReadsScratchBase}, ScratchBaseTwins, 10, readsTwinOfScratchBase,
          SaluWritesScalar | ValuWritesScalar};
}

constexpr Window Windows[] = {
    inValus({Gfx125x, "wmma-result-factor", WmmaTable,
             "a WMMA writes {0}, then a WMMA multiplies by it"},
            {Wmma, Write}, {Wmma, Factor}, 1),
    inValus({Gfx1250Strict, "wmma-scale-overwritten", NewerLlvmPads,
             "a WMMA is scaled by {0}, then a VALU overwrites it"},
            {WmmaXdl, Factor}, {Valu, Write, Wmma}, Distance({0, 4, 4, 8, 0, 0, 0}), isScale),
    afterTrans("trans-result", "a transcendental writes {0}, then another kind of VALU reads it",
               Write, Read, AnyRegister),
    afterTrans("trans-source-overwritten",
               "a transcendental reads {0}, then another kind of VALU overwrites it",
               Read, Write, Vectors),
    {{Gfx125x, "trans-other-half", cautious("a branch of LLVM cures it, on chips that it does not name"),
      "a transcendental writes {0}, then a VALU writes the other half", Cure::DependencyWait, VaVdst},
     {Trans, Write}, {Valu}, Vectors, 4, writesOtherHalf, Valu},
    inValus({Gfx125x, "perm-pk16", NewerLlvmPads, "v_perm_pk16 runs, and no VALU follows it"},
            {PermPk16}, {IssuedSalu | Branch | Smem | VectorMemory}, 1),
    inValus({Gfx125x, "valu-setreg-mode", LlvmPads, "a VALU runs, then s_setreg writes bit 0 of MODE"},
            {IssuedValu}, {SetReg}, 2, setsFirstBitOfMode),
    {{.On = Gfx1250, .Name = "setreg-vgpr-msb",
      .Ground = documented("https://github.com/llvm/llvm-project/pull/184904"),
      .Trigger = "s_setreg writes MODE, then the hardware drops an s_set_vgpr_msb",
      .Pass = "amdgpu-lower-vgpr-encoding"},
     {SetReg}, {SetBanks}, {}, 1, setsModeToLiteral},
    scratchBase(SaluWritesScalar, SaSdst),
    scratchBase(ValuWritesScalar, VaSdst),
};

constexpr Latch Latches[] = {
    {{Gfx125x, "cmpx-permlane", documented("AMD's CDNA5 ISA guide, 7.2.7"),
      "v_cmpx writes exec, then lanes are permuted", Cure::VectorNop, Valu},
     {}, {Cmpx}, {Permlane}, {}},
    {{Gfx125x, "getreg-status", Dependencies,
      "a VALU may be in flight, then s_getreg reads the wave's status", Cure::AluIdle, AluIdle},
     {}, {IssuedValu}, {GetStatus}, {}},
    {{Gfx125x, "async-barrier-arrive", LlvmPads,
      "ds_atomic_async_barrier_arrive_b64 meets another vector instruction", Cure::DependencyWait,
      VmVsrc},
     {}, {AsyncArrive}, {Valu | VectorMemory}, {}},
    {{Gfx125x, "async-barrier-arrive", LlvmPads,
      "a memory instruction runs, then ds_atomic_async_barrier_arrive_b64", Cure::DependencyWait,
      VmVsrc},
     {}, {VectorMemory}, {AsyncArrive}, {}},
    {{Gfx125x, "tensor-depth",
      cautious("newer LLVM waits there, but release 22 and shipped kernels do not"),
      "one tensor operation follows another", Cure::TensorWait, TensorWait},
     {}, {Tensor}, {Tensor}, {}},
};
// clang-format on

} // namespace

llvm::ArrayRef<Window> gfx1250Windows() {
  static const std::vector<Window> All = [] {
    std::vector<Window> Table(std::begin(Windows), std::end(Windows));
    for (const Slots &Row : SlotRows)
      addWmmaRows(Row, Table);
    return Table;
  }();
  return All;
}

llvm::ArrayRef<Latch> gfx1250Latches() { return Latches; }

} // namespace amdgpulint::hazard
