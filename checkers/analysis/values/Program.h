/// \file
/// A snapshot as steps on slots. A slot holds 32 bits for each lane, whether it stands for a scalar
/// register, a vector register or a constant, so one step serves both units.
#pragma once

#include "checkers/analysis/values/Wave.h"
#include "checkers/model/Function.h"
#include "checkers/model/semantics/Micro.h"

namespace amdgpulint::values {

using Slot = uint32_t;

namespace slot {
enum : Slot {
  Zero,
  Undefined,
  ExecLow,
  ExecHigh,
  /// The lanes that no kill has ended, as a mask.
  LiveLow,
  LiveHigh,
  /// The mask of the lanes below each lane.
  BelowLow,
  BelowHigh,
  /// The same in lanes that are to behave alike, and different in others.
  Identity,
  StackPointer,
  /// Where a step with no result puts it.
  Sink,
  FixedCount,
};
} // namespace slot

/// The steps that are no `Micro`. They are numbered on from those.
enum class Action : uint8_t {
  /// The block `Constant` starts.
  Enter = MicroCount,
  /// To the block `Constant`, if `A | B` is 0, or is not.
  JumpIfZero,
  JumpUnlessZero,
  /// The function is over, if A is 0. `Detail` is the `Ending`.
  Stop,
  /// `exec` has been written.
  Refresh,
  /// The lane's bit of the mask in A and B.
  LaneBit,
  /// Half `Detail` of the mask of the active lanes in which A is 1.
  Ballot,
  /// Compares A and C (low, high) with B and D, at the site `Constant`.
  Compare,
  /// Lane B of A, or the first active one. With `Detail`, a lane that is off holds nothing.
  ReadLane,
  ReadFirstLane,
  /// C, with A in lane B. `Detail` is the same.
  WriteLane,
  /// A, from the lane whose number is in B; C where that is off or does not exist.
  Gather,
  /// At the address in A and B plus `Constant`. A store's value is C. `Detail` is an `Access`.
  Load,
  Store,
  /// Shows B to the world, as part D of the event A. `Constant` seeds the kind, `Detail` is a
  /// `Showing`.
  Show,
  /// A new value each time that any lane comes to a step with this `Constant`.
  Fresh,
  /// Others may read and write memory now.
  Synchronize,
  /// Hands what A points to on the stack to the call B, as its argument `Constant`.
  Lend,
  /// Hands the arguments on the stack to the call B.
  PassStack,
  /// The object that is `Constant` in the stack layout comes to life, if `Detail` is set, or ends.
  Lifetime,
  /// The bits `Constant` of the mode become those of A.
  SetMode,
};

enum class Space : uint8_t { Global, Generic, Local, Region, Buffer, Private };

/// The upper half of a generic address in scratch, and of one in LDS.
constexpr uint32_t PrivateAperture = 0x7a5c0000, SharedAperture = 0x7a5d0000;

struct Access {
  Space In : 3 = Space::Global;
  uint8_t Bytes : 3 = 4;
  /// It goes through the scalar cache, and so is of memory that other waves do not change.
  bool IsScalar : 1 = false;
  bool IsInvariant : 1 = false;
  /// It has to keep its place among calls, barriers and its like.
  bool IsOrdered : 1 = false;
  uint8_t Unused : 7 = 0;
};

enum class Showing : uint8_t {
  Store,
  /// To the caller's part of the stack. The later code may have more of these.
  StackStore,
  Argument,
  Result,
  /// What a kernel holds at its end, where `exec` need not have been restored.
  Remainder,
  /// That something happens, in order, which no pass may add: a call, a barrier.
  Event,
  /// An operand of an operation with effects.
  Operand,
  /// That an operation with effects happens. Passes add some of their own.
  Effect,
  /// The same for one that writes memory, and so has to stay on its side of a barrier.
  Write,
  /// That a store of that kind happens, whatever its operands are.
  Count,
  Export,
};

struct Step {
  /// A `Micro` or an `Action`.
  uint8_t Code = 0;
  /// It writes only the active lanes.
  bool IsMasked = false;
  /// For a hash: whether the mode bears on it.
  uint16_t Detail = 0;
  Slot To = slot::Sink, A = slot::Zero, B = slot::Zero, C = slot::Zero, D = slot::Zero;
  /// For a hash, its seed.
  uint32_t Constant = 0;

  bool is(Micro Op) const { return Code == static_cast<uint8_t>(Op); }
  bool is(Action Op) const { return Code == static_cast<uint8_t>(Op); }
  bool isMicro() const { return Code < MicroCount; }
  Access access() const { return std::bit_cast<Access>(Detail); }
};

/// A comparison, whose outcome a run may choose.
struct Site {
  /// See `Arithmetic`.
  uint32_t Seed = 0;
  uint8_t HoldsFor = 0;
  bool IsFloat = false, IsWide = false, IsScalar = false;
  /// Both operands are constants, so that a pass may fold it.
  bool IsConstant = false;
};

/// The physical registers that a function returns with other values, by halves.
struct ChangedHalves {
  CellSet Low, High;
};

struct Program {
  const Function *Code = nullptr;
  std::vector<Step> Steps;
  /// By step.
  std::vector<InstrId> Origins;
  /// By block, and one more for the end of the steps.
  std::vector<uint32_t> BlockStarts;
  std::vector<Site> Sites;

  /// By slot: the register's cell, or one of these.
  std::vector<Cell> Cells;
  static constexpr Cell Temporary = ~0U, Literal = ~1U, Variable = ~2U;
  std::vector<std::pair<Slot, Lanes>> Constants;
  /// The physical registers.
  std::vector<Slot> Inputs;

  /// Its scalar registers may hold a value for each lane, which a later pass is to sort out.
  bool CopiesLanesToScalars = false;
  /// Why it cannot be run; empty if it can.
  std::string Obstacle;

  bool isRegister(Slot S) const { return Cells[S] < Variable; }
  const Instruction &instructionOf(size_t StepIndex) const { return (*Code)[Origins[StepIndex]]; }
};

} // namespace amdgpulint::values
