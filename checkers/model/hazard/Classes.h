/// \file
/// Sorts instructions into the classes that the hazard tables speak of.
#pragma once

#include "checkers/model/Access.h"
#include "checkers/model/Function.h"

namespace amdgpulint::hazard {

/// A set of the bits below. An instruction is in several classes.
using Classes = __uint128_t;

constexpr Classes bit(unsigned Number) { return Classes{1} << Number; }

enum : Classes {
  Valu = bit(0),
  Salu = bit(1),
  Smem = bit(2),
  BufferOrImage = bit(3),
  GlobalOrScratch = bit(4),
  GenericFlat = bit(5),
  Ds = bit(6),
  ParamLoad = bit(7),
  Export = bit(8),
  Branch = bit(9),
  CallOrReturn = bit(10),
  /// Runs code that we cannot see, which may hold any cure: a call.
  Opaque = bit(11),

  Dpp = bit(12),
  Trans = bit(13),
  Dot = bit(14),
  DivFmas = bit(15),
  FmaF64 = bit(16),
  Shift64 = bit(17),
  Cmpx = bit(18),
  ReadLane = bit(19), ///< `v_readfirstlane` too.
  WriteLane = bit(20),
  Permlane = bit(21),
  /// Selects or carries by a lane mask.
  MaskReader = bit(22),
  /// A `MaskReader` that adds or subtracts the mask.
  CarryReader = bit(23),
  /// Takes `vccz` or `execz` as a source.
  ReadsZeroFlag = bit(24),
  /// `v_fma_mixlo_f16` and `v_fma_mixhi_f16`, which keep the other half of the destination.
  MixedHalf = bit(25),
  PermPk16 = bit(26),
  /// Moves its result to other bits of the destination.
  PartialWrite = bit(27),
  /// Any VALU but `v_nop`, which is dropped before it reaches the ALU.
  IssuedValu = bit(28),

  MfmaXdl = bit(29), ///< Any MFMA with inputs narrower than f32.
  MfmaF32 = bit(30),
  MfmaF64 = bit(31),
  AccRead = bit(32),
  AccWrite = bit(33),
  Wmma = bit(34),
  /// On gfx1250, a WMMA that runs beside later VALUs: any with inputs narrower than f32.
  WmmaXdl = bit(35),

  SetReg = bit(36),
  GetReg = bit(37),
  /// An `s_getreg` of a register that instructions in flight can still change.
  GetStatus = bit(38),
  SetVskip = bit(39),
  SetRegVskip = bit(40),
  SetBanks = bit(41),
  ReadsScratchBase = bit(42),
  ReleasesVgprs = bit(43),
  BranchOnVcc = bit(44),
  Clause = bit(45),
  Rfe = bit(46),
  DenormMode = bit(47),
  /// A SALU that reaches the scalar ALU, unlike a branch, a wait or a hint.
  IssuedSalu = bit(48),
  /// Sends M0 out of the wave: messages, trace data and GDS.
  SendsM0 = bit(49),
  /// Takes a register index or an LDS address from M0.
  IndexesByM0 = bit(50),

  /// A vector memory load whose data goes to LDS.
  LdsDma = bit(51),
  ScalarBufferLoad = bit(52),
  Tensor = bit(53),
  AsyncArrive = bit(54),
  LdsNop = bit(55),
  /// The last of as many `ds_nop` in a row as make gfx12 forget the SGPRs that VALUs have read.
  ForgetsSgprs = bit(56),

  WideStore = bit(57), ///< Of more than 64 bits.
  SgprOffset = bit(58),
  /// A buffer instruction with bit 1 or 2 of its offset set.
  SkewedOffset = bit(59),
  /// An image instruction with scattered addresses, and one that is 16 bytes or longer.
  ScatteredImage = bit(60),
  LongImage = bit(61),
  FloatAtomic = bit(62),

  /// "Scalar" is any of the SGPRs, VCC, M0 and EXEC.
  ValuWritesScalar = bit(63),
  ValuWritesExec = bit(64),
  ValuReadsSgprOrVcc = bit(65),
  SaluReadsSgpr = bit(66),
  SaluReadsVcc = bit(67),
  SaluWritesScalar = bit(68),
  WritesAllOfVcc = bit(69),
  WritesHalfOfVcc = bit(70),

  /// These wait until a dependency counter of that name is 0.
  SaSdst = bit(71),
  VaVcc = bit(72),
  VaSdst = bit(73),
  VaVdst = bit(74),
  VmVsrc = bit(75),
  /// Waits for all of those.
  AluIdle = bit(76),
  /// Any wait on a memory counter, and two that wait for 0.
  CounterWait = bit(77),
  LgkmcntZero = bit(78),
  VscntZero = bit(79),
  /// Leaves at most `MostTensors` in flight.
  TensorWait = bit(80),
  Nop = bit(81),

  Vmem = BufferOrImage | GlobalOrScratch | GenericFlat,
  Mfma = MfmaXdl | MfmaF32 | MfmaF64,
  /// These wait by themselves until every earlier VALU has written its VGPRs.
  VectorMemory = Vmem | Ds | Export,
};

inline constexpr unsigned MostTensors = 10;

/// The WMMAs of gfx1250 that hold their registers equally long.
enum class WmmaSpeed : uint8_t {
  Half,       ///< Inputs of f16 or bf16.
  Fast,       ///< 16x16x64 of 8-bit floats, and f8f6f4 with two inputs of 4 bits.
  Long,       ///< The others with K of 128.
  LongMixed8, ///< f8f6f4 with an input of 8 bits.
  Integer,
  Sparse,
  SparseInteger,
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
  /// No wider, so that a profile takes 16 bytes.
  Classes Is : 96 = 0;
  /// The wait states that it provides.
  uint8_t WaitStates = 0;
  /// Of an MFMA: 2, 4, 8 or 16.
  uint8_t Passes = 0;
  /// Picks the column of a `Distance`: 0 to 3 by an MFMA's passes, or a `WmmaSpeed`.
  uint8_t Speed = 0;

  static constexpr unsigned Plenty = 64;
  static Profile of(const Instruction &I, const Function &F);
};

/// The explicit source at \p Index if it is an immediate. A negative index counts from the end.
std::optional<int64_t> immediateAt(const Instruction &I, int Index);

/// How many VALUs a parameter load lets stay in flight.
unsigned valusLeftInFlight(const Instruction &Load, const Target &Chip);

} // namespace amdgpulint::hazard
