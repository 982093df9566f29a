/// \file
/// Sources: the code sequences of the memory model in AMDGPUUsage; for gfx1250, what LLVM 22 emits;
/// and for the bits, LLVM's SIDefines.h. rules/cache-control.md has the facts as a table.
#include "checkers/model/CacheModel.h"

#include "checkers/model/MemoryEvent.h"

#include "llvm/ADT/Twine.h"

namespace amdgpulint {
namespace {

using enum CacheOperation;
using policy::ScopeField;

constexpr CacheBits Glc{policy::Glc, policy::Glc, "glc"},
    GlcDlc{policy::Glc | policy::Dlc, policy::Glc | policy::Dlc, "glc dlc"};
constexpr CacheBits Sc0{policy::Sc0 | policy::Sc1, policy::Sc0, "sc0"},
    Sc1{policy::Sc0 | policy::Sc1, policy::Sc1, "sc1"},
    Sc0Sc1{policy::Sc0 | policy::Sc1, policy::Sc0 | policy::Sc1, "sc0 sc1"};
constexpr CacheBits Se{ScopeField, 1 << 3, "scope:SCOPE_SE"},
    Dev{ScopeField, 2 << 3, "scope:SCOPE_DEV"}, Sys{ScopeField, 3 << 3, "scope:SCOPE_SYS"};

constexpr CacheStep L1{InvalidateInner, "buffer_wbinvl1"}, L2{InvalidateOuter, "buffer_invl2"},
    Gl0{InvalidateInner, "buffer_gl0_inv"}, Gl1{InvalidateOuter, "buffer_gl1_inv"};

constexpr CacheStep bufferInv(CacheBits Bits) { return {Invalidate, "buffer_inv", Bits}; }
constexpr CacheStep bufferWb(CacheBits Bits) { return {WriteBack, "buffer_wbl2", Bits}; }
constexpr CacheStep globalInv(CacheBits Bits) { return {Invalidate, "global_inv", Bits}; }
constexpr CacheStep globalWb(CacheBits Bits) { return {WriteBack, "global_wb", Bits}; }

struct Row {
  Families Chips;
  Scope UpTo;
  CacheDemands Demands;
};

constexpr Families Gcn = Gfx6 | Gfx7 | Gfx8 | Gfx900 | Gfx908;

/// The first match decides. A work-group counts only where it spans compute units.
// clang-format off
constexpr Row Rows[] = {
    //                                   load    store   update  release           acquire
    {Gcn,             Scope::System,    {Glc,    {},     {},     {},               {L1}}},
    {Gfx90a,          Scope::Agent,     {Glc,    {},     {},     {},               {L1}}},
    {Gfx90a,          Scope::System,    {Glc,    {},     {},     bufferWb({}),     {L2, L1}}},
    {Gfx942Up,        Scope::Workgroup, {Sc0,    Sc0,    {},     {},               {bufferInv(Sc0)}}},
    {Gfx942Up,        Scope::Agent,     {Sc1,    Sc1,    {},     bufferWb(Sc1),    {bufferInv(Sc1)}}},
    {Gfx942Up,        Scope::System,    {Sc0Sc1, Sc0Sc1, Sc1,    bufferWb(Sc0Sc1), {bufferInv(Sc0Sc1)}}},
    {Gfx10 | Gfx11,   Scope::Workgroup, {Glc,    {},     {},     {},               {Gl0}}},
    {Gfx10,           Scope::System,    {GlcDlc, {},     {},     {},               {Gl1, Gl0}}},
    {Gfx11,           Scope::System,    {Glc,    {},     {},     {},               {Gl1, Gl0}}},
    {Gfx12,           Scope::Cluster,   {Se,     Se,     Se,     {},               {globalInv(Se)}}},
    {Gfx120x,         Scope::Agent,     {Dev,    Dev,    Dev,    {},               {globalInv(Dev)}}},
    {Gfx125x,         Scope::Agent,     {Dev,    Dev,    Dev,    globalWb(Dev),    {globalInv(Dev)}}},
    {Gfx12,           Scope::System,    {Sys,    Sys,    Sys,    globalWb(Sys),    {globalInv(Sys)}}},
};
// clang-format on

/// What follows the offset of a vector access, and the format of a typed one.
llvm::ArrayRef<Operand> policyFieldsOf(const Instruction &I) {
  llvm::ArrayRef<Operand> Fields = offsetAndModifiersOf(I);
  size_t Ahead = I.Op->Name.starts_with("TBUFFER_") ? 2 : 1;
  return Fields.drop_front(std::min(Ahead, Fields.size()));
}

/// Up to release 12, MIR has an operand for each bit.
bool hasSplitCachePolicy(const Instruction &I) {
  return policyFieldsOf(I).size() > (I.is(Unit::Buffer) ? 3 : 2);
}

CacheNeed::Kind kindOf(const Instruction &I) {
  using enum CacheNeed::Kind;
  if (I.is(Unit::Ir))
    return I.Op->Name == "store" || I.Op->Name.starts_with("llvm.memset") ? Store
           : I.Op->Name == "load" || I.Op->Name.starts_with("llvm.mem")   ? Load
           : I.Op->Name == "fence"                                        ? Fence
                                                                          : Update;
  return I.has(Trait::Atomic) || I.has(Trait::LdsDma) ? Update : I.has(Trait::Load) ? Load : Store;
}

} // namespace

CacheOperation cacheOperationOf(const Opcode &Op) {
  static const OpcodeTable<CacheOperation> Table([](const Opcode &Op) {
    constexpr std::pair<llvm::StringRef, CacheOperation> ByName[] = {
        {"BUFFER_WBINVL1* BUFFER_GL0_INV", InvalidateInner},
        {"BUFFER_INVL2 BUFFER_GL1_INV", InvalidateOuter},
        {"BUFFER_INV GLOBAL_INV", Invalidate},
        {"BUFFER_WBL2 GLOBAL_WB", WriteBack},
        {"GLOBAL_WBINV", WriteBackAndInvalidate},
        {"S_DCACHE_WB*", WriteBackScalar}};
    const auto *Found = llvm::find_if(ByName, [&](auto &Row) { return Op.matches(Row.first); });
    return Found == std::end(ByName) ? None : Found->second;
  });
  return Op.isVmem() || Op.is(Unit::Smem) ? Table[Op] : None;
}

bool CacheStep::isDoneBy(const Instruction &I) const {
  CacheOperation Is = cacheOperationOf(*I.Op);
  const Operand *Policy = I.find(Operand::Kind::Immediate);
  return (Is == Does || Is == WriteBackAndInvalidate) && Bits.areIn(Policy ? Policy->Value : 0);
}

std::string CacheStep::str() const {
  return (Mnemonic + (Bits.Least ? " " : "") + Bits.Name).str();
}

const CacheDemands *CacheDemands::of(const Target &Chip, Scope Among) {
  static constexpr CacheDemands Nothing;
  if (Among < Scope::Workgroup || (Among == Scope::Workgroup && !Chip.workgroupSpansCaches()))
    return &Nothing;
  if (Among == Scope::Cluster && !Chip.has(feature::Clusters))
    Among = Scope::Agent;
  const Row *Found =
      llvm::find_if(Rows, [&](const Row &R) { return R.Chips & Chip.Hazards && Among <= R.UpTo; });
  return Found == std::end(Rows) ? nullptr : &Found->Demands;
}

CacheNeed::CacheNeed(Kind Is, const Synchronization &Sync, bool IsVolatile) : Is(Is) {
  if (Sync.isAtomic() && Sync.IsCoherent && Sync.ordersGlobal()) {
    Among = Sync.Among;
    Acquires = Sync.Acquires && Is != Kind::Store;
    Releases = Sync.Releases && Is != Kind::Load;
  } else if (!Sync.isAtomic() && IsVolatile && Is != Kind::Update) {
    Among = Scope::System;
  }
}

CacheNeed CacheNeed::of(const Instruction &I) {
  if (I.is(Unit::Ir))
    return {kindOf(I), I.Sync, I.Access.IsVolatile};
  // The memory model says nothing of volatile accesses before release 12.
  return {kindOf(I), orderingOf(I), I.Access.IsVolatile && !hasSplitCachePolicy(I)};
}

llvm::ArrayRef<Operand> offsetAndModifiersOf(const Instruction &I) {
  llvm::ArrayRef<Operand> Rest = I.sources();
  if (I.is(Unit::Buffer)) {
    // The scalar offset, which may be a constant, lies between the resource and the offset.
    Rest = Rest.drop_until([](const Operand &O) { return O.Reg.isScalar() && O.Reg.Count == 4; });
    Rest = Rest.drop_front(std::min<size_t>(Rest.size(), 2));
  }
  auto IsImmediate = std::mem_fn(&Operand::isImmediate);
  return Rest.drop_until(IsImmediate).take_while(IsImmediate);
}

std::optional<unsigned> cachePolicyOf(const Instruction &I) {
  llvm::ArrayRef<Operand> Fields = I.is(Unit::Smem) ? offsetAndModifiersOf(I) : policyFieldsOf(I);
  if (I.is(Unit::Image) || Fields.empty())
    return std::nullopt;
  if (I.is(Unit::Smem))
    return Fields.back().Value;
  if (!hasSplitCachePolicy(I))
    return Fields[0].Value;
  // glc, slc, tfe if it is a buffer access, and dlc.
  return (Fields[0].Value ? policy::Glc : 0) | (Fields[1].Value ? policy::Slc : 0) |
         (Fields[I.is(Unit::Buffer) ? 3 : 2].Value ? policy::Dlc : 0);
}

bool accessesCachedMemory(const Instruction &I) {
  return I.Op->isVmem() && accessesSharedMemory(I) && !I.accessesOnly(AddressSpace::Local);
}

bool loadsThroughScalarCache(const Instruction &I) {
  return I.is(Unit::Smem) && I.has(Trait::Load) && I.accesses(AddressSpace::Global) &&
         !I.Access.IsInvariant;
}

} // namespace amdgpulint
