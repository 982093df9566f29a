/// \file
/// Sorts instructions into the classes that the hazard tables speak of.
#pragma once

#include "checkers/model/Access.h"
#include "checkers/model/Function.h"

namespace amdgpulint::hazard {

/// A set of the bits below. An instruction is in several classes.
using Classes = uint64_t;

enum : Classes {
  Valu = 1ULL << 0,
  Salu = 1ULL << 1,
  Smem = 1ULL << 2,
  BufferOrImage = 1ULL << 3,
  GlobalOrScratch = 1ULL << 4,
  GenericFlat = 1ULL << 5,
  Ds = 1ULL << 6,
  ParamLoad = 1ULL << 7,
  Export = 1ULL << 8,
  Branch = 1ULL << 9,
  CallOrReturn = 1ULL << 10,
  /// Runs code that we cannot see, which may hold any cure: a call.
  Opaque = 1ULL << 11,

  Dpp = 1ULL << 12,
  Trans = 1ULL << 13,
  Dot = 1ULL << 14,
  DivFmas = 1ULL << 15,
  FmaF64 = 1ULL << 16,
  Shift64 = 1ULL << 17,
  Cmpx = 1ULL << 18,
  ReadLane = 1ULL << 19, ///< `v_readfirstlane` too.
  WriteLane = 1ULL << 20,
  Permlane = 1ULL << 21,
  /// Selects or carries by a lane mask.
  MaskReader = 1ULL << 22,
  /// Moves its result to other bits of the destination.
  PartialWrite = 1ULL << 23,
  /// Any VALU but `v_nop`, which is dropped before it reaches the ALU.
  IssuedValu = 1ULL << 24,

  MfmaXdl = 1ULL << 25, ///< Any MFMA with inputs narrower than f32.
  MfmaF32 = 1ULL << 26,
  MfmaF64 = 1ULL << 27,
  AccRead = 1ULL << 28,
  AccWrite = 1ULL << 29,
  Wmma = 1ULL << 30,

  SetReg = 1ULL << 31,
  GetReg = 1ULL << 32,
  Rfe = 1ULL << 33,
  DenormMode = 1ULL << 34,
  /// A SALU that reaches the scalar ALU, unlike a branch, a wait or a hint.
  IssuedSalu = 1ULL << 35,
  /// Sends M0 out of the wave: messages, trace data and GDS.
  SendsM0 = 1ULL << 36,
  /// Takes a register index or an LDS address from M0.
  IndexesByM0 = 1ULL << 37,

  WideStore = 1ULL << 38, ///< Of more than 64 bits.
  SgprOffset = 1ULL << 39,
  /// A buffer instruction with bit 1 or 2 of its offset set.
  SkewedOffset = 1ULL << 40,
  /// An image instruction with scattered addresses, 16 bytes or longer.
  LongImage = 1ULL << 41,
  FloatAtomic = 1ULL << 42,

  /// "Scalar" is any of the SGPRs, VCC, M0 and EXEC.
  ValuWritesScalar = 1ULL << 43,
  ValuWritesExec = 1ULL << 44,
  ValuReadsSgprOrVcc = 1ULL << 45,
  SaluReadsSgpr = 1ULL << 46,
  SaluReadsVcc = 1ULL << 47,

  /// These wait until a dependency counter of that name is 0.
  SaSdst = 1ULL << 48,
  VaVcc = 1ULL << 49,
  VaSdst = 1ULL << 50,
  VaVdst = 1ULL << 51,
  VmVsrc = 1ULL << 52,
  /// Any wait on a memory counter, and two that wait for 0.
  CounterWait = 1ULL << 53,
  LgkmcntZero = 1ULL << 54,
  VscntZero = 1ULL << 55,

  Vmem = BufferOrImage | GlobalOrScratch | GenericFlat,
  Mfma = MfmaXdl | MfmaF32 | MfmaF64,
  /// These wait by themselves until every earlier VALU has written its VGPRs.
  VectorMemory = Vmem | Ds | Export,
};

/// A field of `s_waitcnt_depctr`, which gfx12 calls `s_wait_alu`.
struct DependencyCounter {
  Classes Drained;
  llvm::StringRef Name;
  uint16_t Bits;
};
inline constexpr DependencyCounter DependencyCounters[] = {
    {SaSdst, "sa_sdst", 0x0001}, {VaVcc, "va_vcc", 0x0002},   {VmVsrc, "vm_vsrc", 0x001c},
    {VaSdst, "va_sdst", 0x0e00}, {VaVdst, "va_vdst", 0xf000},
};

struct Profile {
  Classes Is = 0;
  /// The wait states that it provides, up to `Plenty`.
  uint8_t WaitStates = 0;
  /// Of an MFMA: 2, 4, 8 or 16.
  uint8_t Passes = 0;

  static constexpr unsigned Plenty = 64;
  static Profile of(const Instruction &I, const Function &F);
};

/// The explicit source at \p Index if it is an immediate. A negative index counts from the end.
std::optional<int64_t> immediateAt(const Instruction &I, int Index);

/// How many VALUs a parameter load lets stay in flight.
unsigned valusLeftInFlight(const Instruction &Load, const Target &Chip);

} // namespace amdgpulint::hazard
