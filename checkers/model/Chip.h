/// \file
/// What sets one chip apart from another. Code asks for a fact, and never compares versions.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace amdgpulint {

/// A set of the families below. The chips of one family have the same hazards.
using Families = unsigned;

enum : Families {
  Gfx6 = 1 << 0,
  Gfx7 = 1 << 1,
  Gfx8 = 1 << 2,
  Gfx900 = 1 << 3,
  Gfx908 = 1 << 4,
  Gfx90a = 1 << 5,
  Gfx942 = 1 << 6,
  Gfx950 = 1 << 7,
  Gfx101x = 1 << 8,
  Gfx103x = 1 << 9,
  Gfx110x = 1 << 10,
  Gfx115x = 1 << 11,
  Gfx120x = 1 << 12,
  Gfx1250 = 1 << 13,
  Gfx1251 = 1 << 14,
  /// `gfx1250-strict` has these beside those of gfx1250.
  Gfx1250Strict = 1 << 15,
  /// In a hazard's row, beside a family: only in that mode.
  Wave64Only = 1U << 31,

  Gfx942Up = Gfx942 | Gfx950,
  Gfx90aUp = Gfx90a | Gfx942Up,
  Gfx9 = Gfx900 | Gfx908 | Gfx90aUp,
  Gfx10 = Gfx101x | Gfx103x,
  Gfx11 = Gfx110x | Gfx115x,
  Gfx125x = Gfx1250 | Gfx1251,
  Gfx12 = Gfx120x | Gfx125x,
};

/// Which wait counters and wait instructions a chip has, named by the first generation with them.
enum class WaitSet : uint8_t { Gfx6, Gfx9, Gfx10, Gfx11, Gfx12, Gfx1250 };

/// Where the members of a generic target differ in one of these, having it asks more of the code.
namespace feature {
enum Feature : uint64_t {
  /// The memory events and the counters that they raise are known.
  KnownCounters = 1 << 0,
  Wave32 = 1 << 1,
  NoWave64 = 1 << 2,
  /// A memory instruction may run again after a page fault, together with the rest of its clause.
  Xnack = 1 << 3,
  /// Vector memory instructions form clauses without being asked to, as scalar ones do.
  ImplicitVmemClauses = 1 << 4,
  /// There are no global instructions, and flat ones do their work.
  FlatForGlobal = 1 << 5,
  /// The side of a generic access that has nothing to do reports back at once, out of order.
  FlatReportsEarly = 1 << 6,
  /// Vector memory loads of one kind write their registers in the order that they were issued.
  LoadsWriteInOrder = 1 << 7,
  /// A load into half a register writes back all of it.
  HalfLoadWritesWhole = 1 << 8,
  /// A sample without filtering may be turned into a load.
  PointSampleAsLoad = 1 << 9,
  /// A store reads its data after it has issued, counted on expcnt.
  LateStoreData = 1 << 10,
  Gds = 1 << 11,
  /// Every LDS access is checked against the limit in M0.
  LdsLimitInM0 = 1 << 12,
  /// Parameters are loaded into VGPRs first, so interpolation does not read M0.
  ParameterLoads = 1 << 13,
  /// A work-group may span two compute units, unless it runs in CU mode.
  WorkgroupProcessors = 1 << 14,
  ThreadgroupSplit = 1 << 15,
  /// `MSG_DEALLOC_VGPRS`. On other chips its number is another message.
  VgprDealloc = 1 << 16,
  /// `s_waitcnt_depctr` is called `s_wait_alu`, and a parameter load can wait for `vm_vsrc`.
  WaitAlu = 1 << 17,
  /// LLVM 10 compiles for it, and there a callee keeps every VGPR from v32 up.
  OldConvention = 1 << 18,
  /// LLVM has no disassembler for it.
  NoDecoder = 1 << 19,
  /// Each half of a VGPR is an operand of its own: `v0.l`, `v0.h`.
  HalfRegisters = 1 << 20,
  /// A program may switch off the interlocks that `va_vdst` and `vm_vsrc` count.
  ExpertScheduling = 1 << 21,
  /// A plain store at system scope must wait for everything before it.
  SystemStoreWaits = 1 << 22,
  /// 1,024 VGPRs, in four banks that MODE chooses from.
  VgprBanks = 1 << 23,
  /// `s_setreg_imm32_b32` of any field of MODE also chooses the banks.
  SetregSetsBanks = 1 << 24,
  /// xcnt counts the accesses that a page fault may still replay.
  ReplayCounter = 1 << 25,
  /// The first cache has two ports, so even the waves of one compute unit see no common order.
  TwoPortCache = 1 << 26,
  /// Work-groups form clusters, which have a scope and a barrier of their own.
  Clusters = 1 << 27,
  /// `s_store` and its kin, which write to a cache that only `s_dcache_wb` writes back.
  ScalarStores = 1 << 28,
  /// Buffer instructions take a 64-bit pointer, and scalar offsets count in dwords.
  BufferPointers = 1 << 29,
  /// A 16-bit result clears the upper half of its register: for most opcodes, or for all.
  MostlyClearsUpperHalf = 1 << 30,
  ClearsUpperHalf = 1U << 31,
};
} // namespace feature

/// A generic target has the hazards and features of all its members.
struct ChipFacts {
  /// The generation, which fixes how instructions are encoded: 9 for gfx90a. 0 if it is unknown.
  unsigned Major = 0;
  /// Its families, by which the tables of hazards, caches, operands and launches go. 0 if unknown.
  Families Hazards = 0;
  WaitSet Waits = WaitSet::Gfx6;
  uint64_t Features = 0;
  /// The generic target whose code also runs on it, if there is one.
  llvm::StringRef Generic;

  static ChipFacts of(llvm::StringRef Cpu);

  bool has(feature::Feature F) const { return Features & F; }
};

} // namespace amdgpulint
