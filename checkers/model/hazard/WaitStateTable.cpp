/// \file
/// The hazards of gfx6 to gfx9, MFMA apart.
#include "checkers/model/WaveEffects.h"
#include "checkers/model/hazard/Hazard.h"
#include "checkers/model/hazard/Sources.h"

namespace amdgpulint::hazard {
namespace {

using enum Port;

bool sameHardwareRegister(const Encounter &E) {
  return hardwareRegisterOf(E.producer()) == hardwareRegisterOf(E.consumer());
}

bool setsTrapStatus(const Encounter &E) {
  return hardwareRegisterOf(E.producer()) == hwreg::TrapStatus;
}

bool getsMode(const Encounter &E) { return hardwareRegisterOf(E.consumer()) == hwreg::Mode; }

bool testsThatMask(const Encounter &E) {
  return E.consumer().reads(E.Produced->Reg.overlaps(Vcc) ? cell::VccZero : cell::ExecZero);
}

/// A short encoding writes VCC by its name, and a source reads it by its number.
bool mixesNamesOfVcc(const Encounter &E) { return E.Produced->IsImplicit; }

bool otherOpcode(const Encounter &E) { return !E.sameOperation(); }

/// A chain of one dot product is forwarded through the sum, its third source.
bool outsideDotChain(const Encounter &E) {
  return otherOpcode(E) || !passes(Accumulator, E.consumer(), *E.Consumed, E.F.Chip);
}

/// The consumer takes the value of a SALU that has written the register since.
constexpr Window afterScalarResult(Hazard About, Step Consumer, Register File, Distance Needs,
                                   bool (*Only)(const Encounter &) = nullptr) {
  Classes Producer = File == Exec ? ValuWritesExec : ValuWritesScalar;
  return {About, {Producer, Write}, Consumer, File, Needs, Only, 0, SaluWritesScalar};
}

constexpr Families Early = Gfx6 | Gfx7, Gcn = Gfx8 | Gfx9;
constexpr Classes LaneAccess = ReadLane | WriteLane;
constexpr Classes AnyVector = Valu | VectorMemory;
constexpr Step SaluWrite{SaluWritesScalar, Write};

constexpr Evidence ShippedWithout =
    cautious("LLVM pads it, but AMD's table does not list it and shipped kernels omit it");
constexpr Evidence CompiledWithout =
    cautious("AMD's table of wait states lists it, but LLVM has never padded it");

// clang-format off
constexpr Window Rows[] = {
    afterScalarResult({Gfx6, "valu-sgpr-smem", LlvmPads,
                       "a VALU writes {0}, then a scalar load reads it"},
                      {Smem, Read}, Scalars, 4),
    {{Gfx6, "salu-sgpr-smem", LlvmPads, "a SALU writes {0}, then a scalar buffer load reads it"},
     SaluWrite, {ScalarBufferLoad, Read}, Scalars, 4},
    afterScalarResult({Gcn, "valu-sgpr-vmem", WaitStateTable,
                       "a VALU writes {0}, then a vector memory instruction reads it"},
                      {Vmem, Read}, Scalars, 5),
    afterScalarResult({Gcn, "valu-exec-vmem", ShippedWithout,
                       "a VALU writes exec, then a vector memory instruction runs"},
                      {Vmem}, Exec, 5),
    afterScalarResult({Early | Gcn, "valu-sgpr-lane-select", WaitStateTable,
                       "a VALU writes {0}, then it selects a lane"},
                      {LaneAccess, LaneSelect}, Scalars, 4),
    afterScalarResult({Early | Gcn, "valu-vcc-div-fmas", WaitStateTable,
                       "a VALU writes {0}, then v_div_fmas reads it"},
                      {DivFmas, LaneMask}, Vcc, 4),
    afterScalarResult({Gcn, "valu-mask-zero-flag", WaitStateTable,
                       "a VALU writes {0}, then a VALU reads whether it is zero"},
                      {ReadsZeroFlag}, Vcc, 5, testsThatMask),
    afterScalarResult({Gcn, "valu-mask-zero-flag", WaitStateTable,
                       "a VALU writes {0}, then a VALU reads whether it is zero"},
                      {ReadsZeroFlag}, Exec, 5, testsThatMask),
    afterScalarResult({Gcn & ~Gfx942Up, "valu-vcc-by-number", CompiledWithout,
                       "a VALU writes {0} by its name, then a VALU reads it as a constant"},
                      {ValuReadsSgprOrVcc, Read, MaskReader}, Vcc, 1, mixesNamesOfVcc),
    {{Gcn, "valu-write-dpp", WaitStateTable, "a VALU writes {0}, then a DPP instruction reads it"},
     {Valu, Write}, {Dpp, DppSource}, Vgprs, 2},
    {{Gcn, "any-write-dpp",
      cautious("LLVM pads loads and the operands that stay in their lane too; shipped kernels do not"),
      "{0} is written, then a DPP instruction uses it"},
     {Valu | Vmem | Ds, Write}, {Dpp, Read}, Vgprs, 2},
    afterScalarResult({Gcn, "valu-exec-dpp", WaitStateTable,
                       "a VALU writes exec, then a DPP instruction runs"},
                      {Dpp}, Exec, 5),

    {{Gcn, "setreg", WaitStateTable,
      "s_setreg writes a hardware register, then it is read or written"},
     {SetReg}, {SetReg | GetReg}, {}, 2, sameHardwareRegister},
    {{Early, "setreg", WaitStateTable, "s_setreg writes a hardware register, then it is read"},
     {SetReg}, {GetReg}, {}, 2, sameHardwareRegister},
    {{Early, "setreg", WaitStateTable,
      "s_setreg writes a hardware register, then it is written again"},
     {SetReg}, {SetReg}, {}, 1, sameHardwareRegister},
    {{Gcn, "setreg-rfe", WaitStateTable, "s_setreg writes TRAPSTS, then s_rfe returns"},
     {SetReg}, {Rfe}, {}, 1, setsTrapStatus},
    {{Gcn, "setvskip-getreg", WaitStateTable, "s_setvskip runs, then s_getreg reads MODE"},
     {SetVskip}, {GetReg}, {}, 2, getsMode},
    {{Gcn, "setreg-vskip", WaitStateTable,
      "s_setreg writes MODE.vskip, then a vector instruction runs"},
     {SetRegVskip}, {AnyVector}, {}, 2},
    {{Gcn, "m0-message", WaitStateTable, "a SALU writes {0}, then a message or GDS sends it"},
     SaluWrite, {SendsM0}, M0, 1},
    {{Gfx9, "m0-index", WaitStateTable,
      "a SALU writes {0}, then it is used as an index or an LDS address"},
     SaluWrite, {IndexesByM0}, M0, 1},
    {{Gfx9, "m0-buffer-load-lds", ShippedWithout,
      "a SALU writes {0}, then a buffer load takes its LDS address from it"},
     SaluWrite, {LdsDma, None, IndexesByM0}, M0, 1},

    {{Gfx7 | (Gcn & ~Gfx942Up), "wide-store-valu", WaitStateTable,
      "a wide store reads {0}, then a VALU overwrites it"},
     {WideStore, WideData, SgprOffset}, {Valu, Write}, Vectors, 1},
    {{Gfx942Up, "wide-store-valu", WaitStateTable,
      "a wide store reads {0}, then a VALU overwrites it"},
     {WideStore, WideData, SgprOffset}, {Valu, Write}, Vectors, 2},
    {{Gfx942Up, "wide-store-sgpr-offset",
      documented("https://github.com/llvm/llvm-project/pull/197267"),
      "a wide store with an SGPR offset reads {0}, then a VALU overwrites it"},
     {WideStore, WideData}, {Valu, Write}, Vectors, 1},
    {{Gcn, "wide-store-load", CompiledWithout, "a wide store reads {0}, then a load overwrites it"},
     {WideStore, WideData, SgprOffset}, {Vmem | Ds, Write}, Vectors, 1},

    {{Gfx942Up, "trans-result", WaitStateTable,
      "a transcendental writes {0}, then another kind of VALU reads it"},
     {Trans, Write}, {Valu, Read, Trans}, Vgprs, 1},
    {{Gfx942Up, "partial-write", WaitStateTable, "a VALU writes part of {0}, then a VALU uses it"},
     {PartialWrite, Write}, {Valu, Read}, Vgprs, 1},
    // It keeps the other part, whether or not its operands say so.
    {{Gfx942Up, "partial-write", WaitStateTable, "a VALU writes part of {0}, then a VALU uses it"},
     {PartialWrite, Write}, {PartialWrite | MixedHalf, Write}, Vgprs, 1},
    {{Gfx942Up, "partial-write-overwritten",
      believed("https://github.com/llvm/llvm-project/pull/100276"),
      "a VALU writes part of {0}, then a VALU overwrites it"},
     {PartialWrite, Write}, {Valu, Write}, Vgprs, 1},
    {{Gfx942Up, "fma-mix-half", NewerLlvmPads,
      "v_fma_mix writes half of {0}, then a VALU uses it"},
     {MixedHalf, Write}, {Valu, ReadOrWrite}, Vgprs, 1},
    // A lane mask leaves no room for another scalar source.
    afterScalarResult({Gfx942Up, "valu-sgpr-valu", WaitStateTable,
                       "a VALU writes {0}, then a VALU reads it"},
                      {Valu, Read, MaskReader}, Scalars, 2),
    afterScalarResult({Gfx942Up, "valu-sgpr-select", ShippedWithout,
                       "a VALU writes {0}, then v_cndmask selects by it"},
                      {MaskReader, LaneMask, CarryReader | DivFmas}, Scalars, 2),
    afterScalarResult({Gfx942Up, "valu-sgpr-carry",
                       cautious("LLVM pads it, but AMD's table of wait states gives it 0"),
                       "a VALU writes {0}, then a VALU takes it as a carry"},
                      {CarryReader, LaneMask}, Scalars, 2),
    afterScalarResult({Gfx942Up, "valu-exec-lane", WaitStateTable,
                       "a VALU writes exec, then a single lane is read or written"},
                      {LaneAccess}, Exec, 4),
    {{Gfx942Up, "valu-write-readlane", WaitStateTable,
      "a VALU writes {0}, then one lane of it is read"},
     {Valu, Write}, {ReadLane, Read}, Vgprs, 1},
    afterScalarResult({Gfx950, "cmpx-permlane", WaitStateTable,
                       "v_cmpx writes exec, then lanes are swapped"},
                      {Permlane}, Exec, 4),
    {{Gfx950, "valu-write-permlane", WaitStateTable,
      "a VALU writes {0}, then its lanes are swapped"},
     {Valu, Write}, {Permlane, Read}, Vgprs, 2},

    {{Gfx90aUp, "dot-result-read", MatrixTable, "a dot product writes {0}, then it is read"},
     {Dot, Write}, {AnyVector, Read}, Vgprs, 3, outsideDotChain, 0, Dot},
    {{Gfx90aUp, "dot-result-overwritten", MatrixTable,
      "a dot product writes {0}, then another opcode overwrites it"},
     {Dot, Write}, {AnyVector, Write}, Vgprs, 3, otherOpcode, 0, Dot},
};

constexpr Evidence LlvmRewritesVcc = believed("LLVM's SIInsertWaitcnts.cpp");
constexpr Hazard SmemSpoilsVccz{
    Early, "smem-vccz", LlvmRewritesVcc, "a scalar load may spoil vccz, then a branch tests it",
    Cure::WaitAndRewriteVcc, WritesAllOfVcc, "", WaitPass};

constexpr Latch Latches[] = {
    {{Early | Gcn, "half-vcc-vccz", LlvmRewritesVcc,
      "{0} is written alone, which leaves vccz as it was, then a branch tests that",
      Cure::RewriteVcc, WritesAllOfVcc, "", WaitPass},
     {}, {WritesHalfOfVcc, Write}, {BranchOnVcc}, Vcc},
    {SmemSpoilsVccz, {}, {Smem}, {BranchOnVcc}, {}},
    {SmemSpoilsVccz, {Smem}, {WritesAllOfVcc}, {BranchOnVcc}, {}, LgkmcntZero | Opaque},
};
// clang-format on

} // namespace

llvm::ArrayRef<Window> waitStateWindows() { return Rows; }
llvm::ArrayRef<Latch> vcczLatches() { return Latches; }

} // namespace amdgpulint::hazard
