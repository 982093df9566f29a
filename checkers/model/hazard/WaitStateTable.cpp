/// \file
/// The wait states that gfx6 to gfx9 need, MFMA apart. Source: LLVM's GCNHazardRecognizer.cpp;
/// the store with an SGPR offset is from https://github.com/llvm/llvm-project/pull/197267.
#include "checkers/model/hazard/Hazard.h"

namespace amdgpulint::hazard {
namespace {

using enum Port;

/// The low bits of the last operand of `s_setreg` and `s_getreg`.
int64_t hardwareRegisterOf(const Instruction &I) { return immediateAt(I, -1).value_or(0) & 63; }

bool sameHardwareRegister(const Encounter &E) {
  return hardwareRegisterOf(E.producer()) == hardwareRegisterOf(E.consumer());
}

bool setsTrapStatus(const Encounter &E) { return hardwareRegisterOf(E.producer()) == 3; }

bool otherOpcode(const Encounter &E) { return !E.sameOperation(); }

/// A chain of one dot product is forwarded through the sum, its third source.
bool outsideDotChain(const Encounter &E) {
  return otherOpcode(E) || !passes(Accumulator, E.consumer(), *E.Consumed, E.F.Chip);
}

constexpr Families Early = Gfx6 | Gfx7, Gcn = Gfx8 | Gfx9;
constexpr Classes LaneAccess = ReadLane | WriteLane;

// clang-format off
constexpr Window Rows[] = {
    {{Gfx6, "a VALU writes {0}, then a scalar load reads it"},
     {ValuWritesScalar, Write}, {Smem, Read}, Scalars, 4},
    {{Gcn, "a VALU writes {0}, then a vector memory instruction reads it"},
     {ValuWritesScalar, Write}, {Vmem, Read}, Scalars, 5},
    {{.On = Gcn, .Trigger = "a VALU writes exec, then a vector memory instruction runs",
      .Doubt = "that the hazard of SGPRs reaches the mask too; LLVM assumes so"},
     {ValuWritesExec}, {Vmem}, {}, 5},
    {{Early | Gcn, "a VALU writes {0}, then it selects a lane"},
     {ValuWritesScalar, Write}, {LaneAccess, LaneSelect}, Scalars, 4},
    {{Early | Gcn, "a VALU writes {0}, then v_div_fmas reads it"},
     {ValuWritesScalar, Write}, {DivFmas, LaneMask}, Vcc, 4},
    {{Gcn, "a VALU writes {0}, then a DPP instruction reads it"},
     {Valu, Write}, {Dpp, DppSource}, Vgprs, 2},
    {{.On = Gcn, .Trigger = "{0} is written, then a DPP instruction uses it",
      .Doubt = "that the hazard reaches loads, and the lanes that DPP leaves as they were; LLVM "
               "assumes so"},
     {Valu | Vmem | Ds, Write}, {Dpp, Read}, Vgprs, 2},
    {{Gcn, "a VALU writes exec, then a DPP instruction runs"},
     {ValuWritesExec}, {Dpp}, {}, 5},

    {{Gcn, "s_setreg writes a hardware register, then it is read or written"},
     {SetReg}, {SetReg | GetReg}, {}, 2, sameHardwareRegister},
    {{Early, "s_setreg writes a hardware register, then it is read"},
     {SetReg}, {GetReg}, {}, 2, sameHardwareRegister},
    {{Early, "s_setreg writes a hardware register, then it is written again"},
     {SetReg}, {SetReg}, {}, 1, sameHardwareRegister},
    {{Gcn, "s_setreg writes TRAPSTS, then s_rfe returns"},
     {SetReg}, {Rfe}, {}, 1, setsTrapStatus},
    {{Gcn, "a SALU writes {0}, then a message or GDS sends it"},
     {Salu, Write}, {SendsM0}, M0, 1},
    {{Gfx9, "a SALU writes {0}, then it is used as an index or an LDS address"},
     {Salu, Write}, {IndexesByM0}, M0, 1},

    {{Gfx7 | (Gcn & ~Gfx942Up), "a wide store reads {0}, then a VALU overwrites it"},
     {WideStore, WideData, SgprOffset}, {Valu, Write}, Vectors, 1},
    {{Gfx942Up, "a wide store reads {0}, then a VALU overwrites it"},
     {WideStore, WideData, SgprOffset}, {Valu, Write}, Vectors, 2},
    {{Gfx942Up, "a wide store with an SGPR offset reads {0}, then a VALU overwrites it"},
     {WideStore, WideData}, {Valu, Write}, Vectors, 1},

    {{Gfx942Up, "a transcendental writes {0}, then another kind of VALU reads it"},
     {Trans, Write}, {Valu, Read, Trans}, Vgprs, 1},
    {{Gfx942Up, "a VALU writes part of {0}, then a VALU uses it"},
     {PartialWrite, Write}, {Valu, ReadOrWrite}, Vgprs, 1},
    {{Gfx942Up, "a VALU writes {0}, then a VALU reads it"},
     {ValuWritesScalar, Write}, {Valu, Read}, Scalars, 2},
    {{Gfx942Up, "a VALU writes exec, then a single lane is read or written"},
     {ValuWritesExec}, {LaneAccess}, {}, 4},
    {{Gfx942Up, "a VALU writes {0}, then one lane of it is read"},
     {Valu, Write}, {ReadLane, Read}, Vgprs, 1},
    {{Gfx950, "v_cmpx writes exec, then lanes are swapped"},
     {Cmpx}, {Permlane}, {}, 4},
    {{Gfx950, "a VALU writes {0}, then its lanes are swapped"},
     {Valu, Write}, {Permlane, Read}, Vgprs, 2},

    {{Gfx90aUp, "a dot product writes {0}, then it is read"},
     {Dot, Write}, {Valu | VectorMemory, Read}, Vgprs, 3, outsideDotChain, 0, Dot},
    {{Gfx90aUp, "a dot product writes {0}, then another opcode overwrites it"},
     {Dot, Write}, {Valu | VectorMemory, Write}, Vgprs, 3, otherOpcode, 0, Dot},
};
// clang-format on

} // namespace

llvm::ArrayRef<Window> waitStateWindows() { return Rows; }

} // namespace amdgpulint::hazard
