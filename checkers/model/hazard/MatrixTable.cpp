/// \file
/// The wait states around MFMA and the accumulation registers.
#include "checkers/model/hazard/Hazard.h"
#include "checkers/model/hazard/Sources.h"

namespace amdgpulint::hazard {
namespace {

using enum Port;

bool sameRegisters(const Encounter &E) { return E.Produced->Reg == E.Consumed->Reg; }
bool shifted(const Encounter &E) { return !sameRegisters(E); }
/// From gfx942 on, a result is forwarded only to an MFMA of as many passes.
bool notForwarded(const Encounter &E) {
  return shifted(E) || E.Profiles[E.Path.front()].Passes != E.Profiles[E.Path.back()].Passes;
}
bool otherOpcode(const Encounter &E) { return !notForwarded(E) && !E.sameOperation(); }
bool pastF64Mfma(const Encounter &E) { return E.countBetween(MfmaF64); }
bool afterAccMove(const Encounter &E) { return E.countBetween(AccRead | AccWrite); }
/// A later MFMA has to wait for the matrix core, and the data of a load comes later still.
bool noMfmaBetween(const Encounter &E) { return !E.countBetween(Mfma); }

constexpr Distance passesPlus(int More) {
  return {uint8_t(2 + More), uint8_t(4 + More), uint8_t(8 + More), uint8_t(16 + More)};
}

constexpr Classes AnyVector = Valu | VectorMemory;

constexpr Evidence Gfx908Table = documented("AMD's tables of wait states in rocRoller");
constexpr Evidence tableOf(Families On) { return On == Gfx908 ? Gfx908Table : MatrixTable; }

/// Only the last MFMA that wrote a register counts.
constexpr Window result(Hazard About, Classes Producer, Step Consumer, Distance Needs,
                        bool (*Only)(const Encounter &) = nullptr) {
  return {About, {Producer, Write}, Consumer, Vectors, Needs, Only, 0, Mfma};
}
constexpr Window asSum(Families On, Classes Producer, Classes Consumer, Distance Needs,
                       bool (*Only)(const Encounter &)) {
  return result(
      {On, "mfma-result-sum", tableOf(On), "an MFMA writes {0}, then an MFMA accumulates onto it"},
      Producer, {Consumer, Accumulator}, Needs, Only);
}
constexpr Window asSumOfOtherOpcode(Window Row) {
  Row.About = {Row.About.On, "mfma-result-other-opcode",
               believed("https://github.com/llvm/llvm-project/pull/218363"),
               "an MFMA writes {0}, then one with another opcode accumulates onto it"};
  Row.Only = otherOpcode;
  return Row;
}
constexpr Window asFactor(Families On, Classes Producer, Distance Needs) {
  return result(
      {On, "mfma-result-factor", tableOf(On), "an MFMA writes {0}, then an MFMA multiplies by it"},
      Producer, {Mfma, Factor}, Needs);
}
constexpr Window read(Families On, Classes Producer, Classes Consumer, Distance Needs) {
  return result({On, "mfma-result-read", tableOf(On), "an MFMA writes {0}, then it is read"},
                Producer, {Consumer, Read, Mfma}, Needs);
}
constexpr Window overwritten(Families On, Classes Producer, Distance Needs) {
  return result(
      {On, "mfma-result-overwritten", tableOf(On), "an MFMA writes {0}, then it is overwritten"},
      Producer, {Valu, Write, Mfma}, Needs);
}
constexpr Window sumOverwritten(Families On, Classes Producer, Distance Needs) {
  Window Row = overwritten(On, Producer, Needs);
  Row.About.Name = "mfma-sum-overwritten";
  Row.About.Trigger = "an MFMA accumulates onto {0}, then it is overwritten";
  Row.Producer.Via = Accumulator;
  return Row;
}
/// The manuals speak only of a VALU that overwrites.
constexpr Window byLoad(Window Row) {
  bool IsSum = Row.Producer.Via == Accumulator;
  Row.About.Name = IsSum ? "mfma-sum-load" : "mfma-result-load";
  Row.About.Trigger = IsSum ? "an MFMA accumulates onto {0}, then a load overwrites it"
                            : "an MFMA writes {0}, then a load overwrites it";
  Row.About.Ground = LlvmPads;
  Row.Consumer = {Vmem | Ds, Write};
  Row.Only = IsSum ? noMfmaBetween : nullptr;
  return Row;
}

constexpr Classes UpToF32 = MfmaXdl | MfmaF32;
constexpr Classes NotXdl = MfmaF32 | MfmaF64;
constexpr Distance XdlResultOn950{5, 8, 12, 20};
/// An f64 MFMA takes 4 passes for 4x4; for 16x16 it takes 8, or 16 on gfx950.
constexpr Distance F64Result{0, 6, 11, 19};
constexpr Distance F64Sum{0, 4, 9, 17};

// clang-format off
constexpr Window OtherSums[] = {
    asSum(Gfx942,   MfmaXdl, Mfma,    passesPlus(1),  notForwarded),
    asSum(Gfx950,   MfmaXdl, MfmaXdl, passesPlus(2),  notForwarded),
    asSum(Gfx950,   MfmaXdl, NotXdl,  {3, 6, 10, 18}, notForwarded),
    asSum(Gfx942Up, MfmaF32, NotXdl,  passesPlus(0),  notForwarded),
    asSum(Gfx942Up, MfmaF64, NotXdl,  F64Sum,         notForwarded),
};

constexpr Window Overwrites[] = {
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

constexpr Window Rows[] = {
    {{Gfx908, "valu-write-mfma", Gfx908Table, "a VALU writes {0}, then the matrix core reads it"},
     {Valu, Write}, {Mfma | AccWrite, Read}, Vgprs, 2},
    {{Gfx90aUp, "valu-write-mfma", MatrixTable, "a VALU writes {0}, then an MFMA reads it"},
     {Valu, Write, Mfma | Dot}, {Mfma, Read}, Vectors, 2},
    {{Gfx908, "valu-exec-mfma", Gfx908Table, "a VALU writes exec, then the matrix core runs"},
     {ValuWritesExec, Write}, {Mfma | AccWrite}, Exec, 4, nullptr, 0, SaluWritesScalar},
    {{Gfx90aUp, "valu-exec-mfma", MatrixTable, "a VALU writes exec, then an MFMA runs"},
     {ValuWritesExec, Write}, {Mfma}, Exec, 4, nullptr, 0, SaluWritesScalar},
    {{Gfx908, "accvgpr-write", Gfx908Table,
      "v_accvgpr_write writes {0}, then an MFMA accumulates onto it"},
     {AccWrite, Write}, {Mfma, Accumulator}, Vectors, 1},
    {{Gfx908, "accvgpr-write", Gfx908Table,
      "v_accvgpr_write writes {0}, then an MFMA multiplies by it"},
     {AccWrite, Write}, {Mfma, Factor}, Vectors, 3},
    {{Gfx908, "accvgpr-write", Gfx908Table,
      "v_accvgpr_write writes {0}, then v_accvgpr_read reads it"},
     {AccWrite, Write}, {AccRead, Read}, Vectors, 3},
    {{Gfx908, "accvgpr-read-memory", LlvmPads,
      "v_accvgpr_read writes {0}, then a memory instruction reads it"},
     {AccRead, Write}, {Vmem | Ds, Read}, Vgprs, 2},
    {{Gfx908, "accvgpr-move-memory", LlvmPads,
      "a VALU writes {0}, v_accvgpr_read or _write runs, then a memory instruction reads it"},
     {Valu, Write, Mfma | AccRead | AccWrite}, {Vmem | Ds, Read}, Vgprs, 2, afterAccMove},
    {{Gfx90aUp, "mfma-f64-fma", LlvmPads, "an f64 MFMA runs, then an f64 multiply-add"},
     {MfmaF64}, {FmaF64}, {}, 2},
    {{Gfx90a, "mfma-f64-memory", LlvmPads,
      "a VALU writes {0}, an f64 MFMA runs, then a memory instruction reads it"},
     {Valu, Write}, {Vmem | Ds, Read}, Vectors, 2, pastF64Mfma},
    {{Gfx908 | Gfx90aUp, "mfma-result-leaves",
      cautious("LLVM takes the jump to be long enough, and no manual says how long it is"),
      "an MFMA writes {0}, then control leaves the function"},
     {Mfma, Write}, {CallOrReturn}, Vgprs, passesPlus(2)},

    asSum(Gfx908,   Mfma,    Mfma,    2,              shifted),
    asSum(Gfx90a,   UpToF32, UpToF32, passesPlus(0),  shifted),
    asSum(Gfx90a,   UpToF32, MfmaF64, passesPlus(1),  shifted),
    asSum(Gfx90a,   MfmaF64, MfmaF64, F64Sum,         shifted),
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
};
// clang-format on

} // namespace

llvm::ArrayRef<Window> matrixWindows() {
  static const std::vector<Window> All = [] {
    std::vector<Window> Table(std::begin(Rows), std::end(Rows));
    for (const Window &Row : OtherSums)
      Table.insert(Table.end(), {Row, asSumOfOtherOpcode(Row)});
    for (const Window &Row : Overwrites)
      Table.insert(Table.end(), {Row, byLoad(Row)});
    return Table;
  }();
  return All;
}

} // namespace amdgpulint::hazard
