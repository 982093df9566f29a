/// \file
/// Sources: LLVM's AMDGPU.td, and the table of generic processors in AMDGPUUsage.
#include "checkers/model/Chip.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

using namespace feature;

constexpr uint64_t UpTo11 = KnownCounters | LoadsWriteInOrder | Gds;
constexpr uint64_t AnyGcn = UpTo11 | ImplicitVmemClauses | FlatReportsEarly | MostlyClearsUpperHalf;
constexpr uint64_t UpTo8 = AnyGcn | FlatForGlobal | LdsLimitInM0 | OldConvention | ClearsUpperHalf;
constexpr uint64_t Gcn1 = UpTo8 | BufferPointers | NoDecoder;
constexpr uint64_t Gcn3 = UpTo8 | ScalarStores;
constexpr uint64_t Gcn5 = AnyGcn | ScalarStores | Xnack | OldConvention;
constexpr uint64_t Cdna2 = AnyGcn | ScalarStores | Xnack | ThreadgroupSplit;
constexpr uint64_t Rdna = UpTo11 | Wave32 | WorkgroupProcessors;
constexpr uint64_t Rdna1 = Rdna | ScalarStores | Xnack | OldConvention;
constexpr uint64_t From11 = Wave32 | HalfRegisters | HalfLoadWritesWhole | VgprDealloc;
constexpr uint64_t Rdna3 = Rdna | From11 | ParameterLoads;
constexpr uint64_t From12 = From11 | WaitAlu | ExpertScheduling;
constexpr uint64_t Rdna4 =
    From12 | KnownCounters | WorkgroupProcessors | ParameterLoads | SystemStoreWaits;
constexpr uint64_t Cdna5 =
    From12 | KnownCounters | NoWave64 | VgprBanks | ReplayCounter | TwoPortCache | Clusters;

struct Row {
  /// The digits of the chips' names, read as hexadecimal.
  unsigned First, Last;
  Families Hazards;
  WaitSet Waits;
  uint64_t Features;
  StringRef Generic;
};

/// The first match decides.
// clang-format off
constexpr Row Rows[] = {
    {0x600,  0x602,  Gfx6,    WaitSet::Gfx6,    Gcn1 | LateStoreData},
    {0x700,  0x705,  Gfx7,    WaitSet::Gfx6,    Gcn1},
    {0x802,  0x805,  Gfx8,    WaitSet::Gfx6,    Gcn3},
    {0x801,  0x810,  Gfx8,    WaitSet::Gfx6,    Gcn3 | Xnack},
    {0x908,  0x908,  Gfx908,  WaitSet::Gfx9,    Gcn5},
    {0x90a,  0x90a,  Gfx90a,  WaitSet::Gfx9,    Cdna2},
    {0x900,  0x90c,  Gfx900,  WaitSet::Gfx9,    Gcn5,                      "gfx9-generic"},
    {0x940,  0x941,  Gfx942,  WaitSet::Gfx9,    Cdna2},
    {0x942,  0x942,  Gfx942,  WaitSet::Gfx9,    Cdna2,                     "gfx9-4-generic"},
    {0x950,  0x950,  Gfx950,  WaitSet::Gfx9,    Cdna2,                     "gfx9-4-generic"},
    {0x1010, 0x1013, Gfx101x, WaitSet::Gfx10,   Rdna1,                     "gfx10-1-generic"},
    {0x1030, 0x1036, Gfx103x, WaitSet::Gfx10,   Rdna,                      "gfx10-3-generic"},
    {0x1100, 0x1103, Gfx110x, WaitSet::Gfx11,   Rdna3,                     "gfx11-generic"},
    {0x1150, 0x1152, Gfx115x, WaitSet::Gfx11,   Rdna3 | PointSampleAsLoad, "gfx11-generic"},
    {0x1153, 0x1153, Gfx115x, WaitSet::Gfx11,   Rdna3,                     "gfx11-generic"},
    {0x1170, 0x1172, 0,       WaitSet::Gfx11,   Rdna3,                     "gfx11-7-generic"},
    {0x1200, 0x1201, Gfx120x, WaitSet::Gfx12,   Rdna4,                     "gfx12-generic"},
    {0x1250, 0x1250, Gfx1250, WaitSet::Gfx1250, Cdna5 | SetregSetsBanks,   "gfx12-5-generic"},
    {0x1251, 0x1251, Gfx1251, WaitSet::Gfx1250, Cdna5,                     "gfx12-5-generic"},
    {0x1310, 0x1310, 0,       WaitSet::Gfx12,   From12,                    "gfx13-generic"},

    // Any other chip has what its generation has, and hazards that are not known.
    {0x600,  0x7ff,  0,       WaitSet::Gfx6,    Gcn1},
    {0x800,  0x8ff,  0,       WaitSet::Gfx6,    Gcn3},
    {0x900,  0x9ff,  0,       WaitSet::Gfx9,    AnyGcn},
    {0x1000, 0x10ff, 0,       WaitSet::Gfx10,   Rdna},
    {0x1100, 0x11ff, 0,       WaitSet::Gfx11,   Rdna3},
    {0x1200, 0x124f, 0,       WaitSet::Gfx12,   Rdna4},
    {0x1250, 0x12ff, 0,       WaitSet::Gfx1250, Cdna5 & ~KnownCounters},
    {0x1300, 0x99ff, 0,       WaitSet::Gfx12,   From12},
};
// clang-format on

/// 0x803 for `gfx803`, and for `fiji`. Other releases have chips that ours lacks, such as gfx940.
unsigned numberOf(StringRef Cpu) {
  if (StringRef Known = llvm::AMDGPU::getArchNameAMDGCN(llvm::AMDGPU::parseArchAMDGCN(Cpu));
      !Known.empty())
    Cpu = Known;
  unsigned Number = 0;
  if (Cpu == "generic" || Cpu == "generic-hsa")
    return Cpu == "generic" ? 0x600 : 0x700;
  return Cpu.consume_front("gfx") && llvm::to_integer(Cpu, Number, 16) ? Number : 0;
}

unsigned majorOf(unsigned Number) { return 10 * (Number >> 12) + (Number >> 8 & 0xf); }

} // namespace

ChipFacts ChipFacts::of(StringRef Cpu) {
  if (Cpu == "gfx1250-strict") {
    ChipFacts Strict = of("gfx1250");
    Strict.Hazards |= Gfx1250Strict;
    return Strict;
  }
  unsigned Number = numberOf(Cpu);
  ChipFacts All;
  for (const Row &R : Rows) {
    if (R.First <= Number && Number <= R.Last)
      return {majorOf(Number), R.Hazards, R.Waits, R.Features, R.Generic};
    if (!Cpu.empty() && Cpu == R.Generic)
      All = {majorOf(R.First), All.Hazards | R.Hazards, R.Waits, All.Features | R.Features};
  }
  return All;
}

} // namespace amdgpulint
