/// \file
/// The wait states around MFMA and the accumulation registers. Source: LLVM's
/// GCNHazardRecognizer.cpp; two opcodes on one accumulator are from
/// https://github.com/llvm/llvm-project/pull/218363.
#include "checkers/model/hazard/Hazard.h"

namespace amdgpulint::hazard {
namespace {

using enum Port;

bool sameRegisters(const Encounter &E) { return E.Produced->Reg == E.Consumed->Reg; }
bool shifted(const Encounter &E) { return !sameRegisters(E); }
/// From gfx942 on, a result is forwarded only to another instruction of the same kind.
bool notForwarded(const Encounter &E) { return !sameRegisters(E) || !E.sameOperation(); }
bool pastF64Mfma(const Encounter &E) { return E.countBetween(MfmaF64); }
/// A later MFMA has to wait for the matrix core, and the data of a load comes later still.
bool notLoadPastMfma(const Encounter &E) {
  return E.consumer().is(Unit::Valu) || !E.countBetween(Mfma);
}

constexpr Distance passesPlus(int More) {
  return {uint8_t(2 + More), uint8_t(4 + More), uint8_t(8 + More), uint8_t(16 + More)};
}

constexpr Classes AnyVector = Valu | VectorMemory;

/// Only the last MFMA that wrote a register counts.
constexpr Window result(Hazard About, Classes Producer, Step Consumer, Distance Needs) {
  return {About, {Producer, Write}, Consumer, Vectors, Needs, nullptr, 0, Mfma};
}
constexpr Window asSum(Families On, Classes Producer, Classes Consumer, Distance Needs,
                       bool (*Only)(const Encounter &)) {
  Window Row = result({On, "an MFMA writes {0}, then an MFMA accumulates onto it"}, Producer,
                      {Consumer, Accumulator}, Needs);
  Row.Only = Only;
  return Row;
}
constexpr Window asFactor(Families On, Classes Producer, Distance Needs) {
  return result({On, "an MFMA writes {0}, then an MFMA multiplies by it"}, Producer, {Mfma, Factor},
                Needs);
}
constexpr Window read(Families On, Classes Producer, Classes Consumer, Distance Needs) {
  return result({On, "an MFMA writes {0}, then it is read"}, Producer, {Consumer, Read, Mfma},
                Needs);
}
constexpr Window overwritten(Families On, Classes Producer, Distance Needs) {
  return result({On, "an MFMA writes {0}, then it is overwritten"}, Producer,
                {AnyVector, Write, Mfma}, Needs);
}
constexpr Window sumOverwritten(Families On, Classes Producer, Distance Needs) {
  Window Row = overwritten(On, Producer, Needs);
  Row.About.Trigger = "an MFMA accumulates onto {0}, then it is overwritten";
  Row.Producer.Via = Accumulator;
  Row.Only = notLoadPastMfma;
  return Row;
}

constexpr Classes UpToF32 = MfmaXdl | MfmaF32;
constexpr Classes NotXdl = MfmaF32 | MfmaF64;
constexpr Distance XdlResultOn950{5, 8, 12, 20};
/// An f64 MFMA takes 4 passes for 4x4; for 16x16 it takes 8, or 16 on gfx950.
constexpr Distance F64Result{0, 6, 11, 19};
constexpr Distance F64Sum{0, 4, 9, 17};

// clang-format off
constexpr Window Rows[] = {
    {{Gfx908, "a VALU writes {0}, then the matrix core reads it"},
     {Valu, Write}, {Mfma | AccWrite, Read}, Vgprs, 2},
    {{Gfx90aUp, "a VALU writes {0}, then an MFMA reads it"},
     {Valu, Write, Mfma | Dot}, {Mfma, Read}, Vectors, 2},
    {{Gfx908, "a VALU writes exec, then the matrix core runs"},
     {ValuWritesExec}, {Mfma | AccWrite}, {}, 4},
    {{Gfx90aUp, "a VALU writes exec, then an MFMA runs"},
     {ValuWritesExec}, {Mfma}, {}, 4},
    {{Gfx908, "v_accvgpr_write writes {0}, then an MFMA accumulates onto it"},
     {AccWrite, Write}, {Mfma, Accumulator}, Vectors, 1},
    {{Gfx908, "v_accvgpr_write writes {0}, then an MFMA multiplies by it"},
     {AccWrite, Write}, {Mfma, Factor}, Vectors, 3},
    {{Gfx908, "v_accvgpr_write writes {0}, then v_accvgpr_read reads it"},
     {AccWrite, Write}, {AccRead, Read}, Vectors, 3},
    {{Gfx908, "v_accvgpr_read writes {0}, then a memory instruction reads it"},
     {AccRead, Write}, {Vmem | Ds, Read}, Vgprs, 2},
    {{Gfx90aUp, "an f64 MFMA runs, then an f64 multiply-add"},
     {MfmaF64}, {FmaF64}, {}, 2},
    {{Gfx90a, "a VALU writes {0}, an f64 MFMA runs, then a memory instruction reads it"},
     {Valu, Write}, {Vmem | Ds, Read}, Vectors, 2, pastF64Mfma},

    asSum(Gfx908,   Mfma,    Mfma,    2,              shifted),
    asSum(Gfx90a,   UpToF32, UpToF32, passesPlus(0),  shifted),
    asSum(Gfx90a,   UpToF32, MfmaF64, passesPlus(1),  shifted),
    asSum(Gfx90a,   MfmaF64, MfmaF64, F64Sum,         shifted),
    asSum(Gfx942,   MfmaXdl, Mfma,    passesPlus(1),  notForwarded),
    asSum(Gfx950,   MfmaXdl, MfmaXdl, passesPlus(2),  notForwarded),
    asSum(Gfx950,   MfmaXdl, NotXdl,  {3, 6, 10, 18}, notForwarded),
    asSum(Gfx942Up, MfmaF32, NotXdl,  passesPlus(0),  notForwarded),
    asSum(Gfx942Up, MfmaF64, NotXdl,  F64Sum,         notForwarded),
    asSum(Gfx942Up, UpToF32, Mfma,    {2, 0, 0, 0},   sameRegisters),
    asSum(Gfx90aUp, MfmaF64, MfmaF64, {0, 4, 0, 0},   sameRegisters),

    asFactor(Gfx908,   Mfma,    4),
    asFactor(Gfx90a,   UpToF32, passesPlus(3)),
    asFactor(Gfx942,   MfmaXdl, passesPlus(3)),
    asFactor(Gfx950,   MfmaXdl, XdlResultOn950),
    asFactor(Gfx942Up, MfmaF32, passesPlus(2)),
    asFactor(Gfx90aUp, MfmaF64, F64Result),

    read(Gfx908,   Mfma,    AnyVector,    passesPlus(2)),
    read(Gfx90a,   UpToF32, AnyVector,    passesPlus(3)),
    read(Gfx942,   MfmaXdl, AnyVector,    passesPlus(3)),
    read(Gfx950,   MfmaXdl, AnyVector,    XdlResultOn950),
    read(Gfx942Up, MfmaF32, AnyVector,    passesPlus(2)),
    read(Gfx90aUp, MfmaF64, Valu,         F64Result),
    read(Gfx90aUp, MfmaF64, VectorMemory, {0, 9, 18, 18}),

    overwritten(Gfx908,   Mfma,    passesPlus(-1)),
    overwritten(Gfx90a,   UpToF32, passesPlus(3)),
    overwritten(Gfx942,   MfmaXdl, passesPlus(3)),
    overwritten(Gfx950,   MfmaXdl, XdlResultOn950),
    overwritten(Gfx942Up, MfmaF32, passesPlus(2)),
    overwritten(Gfx90aUp, MfmaF64, {0, 6, 11, 11}),

    sumOverwritten(Gfx908,   Mfma,    {0, 0, 5, 13}),
    sumOverwritten(Gfx90a,   UpToF32, passesPlus(-1)),
    sumOverwritten(Gfx942Up, MfmaXdl, passesPlus(-1)),
};
// clang-format on

} // namespace

llvm::ArrayRef<Window> matrixWindows() { return Rows; }

} // namespace amdgpulint::hazard
