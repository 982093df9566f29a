/// \file
/// The kind of thing that each opcode does to values. One that fits no kind is not guessed at.
#pragma once

#include "checkers/model/Opcode.h"

namespace amdgpulint {

enum class Behaviour : uint8_t {
  Unknown,
  /// It bears on time, caches or the compiler alone.
  Nothing,
  /// See `Arithmetic`.
  Computes,
  /// See `Transfer`.
  Transfers,
  /// Its `Role` tells: branches, calls, structured control flow, spills and moves of single lanes.
  ByRole,
  Dual,
  PackedMove,
  ConditionalMove,

  /// Its results follow from its operands, in a way that is not known.
  Opaque,
  /// The same, from the operands of other lanes too.
  OpaqueAcrossLanes,
  ImageRead,
  /// Something outside the wave sees its operands, and gives its results.
  Effect,
  Export,
  Barrier,
  SetMode,
  /// It does nothing, but a test may give it operands to make values or to use them.
  Placeholder,
  InlineAsm,
  Trap,

  Copy,
  /// A copy whose source has to be computed with all lanes on.
  WholeWaveResult,
  SetInactive,
  SwapHalves,
  Sequence,
  InsertPart,
  Gather,
  IndexedRead,
  IndexedWrite,
  SetIndex,
  EndIndex,
  SetM0,
  SymbolAddress,
  ProgramCounter,
  Lifetime,

  InitExec,
  /// From the start of the function. Its result is the mask that the function was called with.
  WakeAllLanes,
  LiveMask,
  EndIfNoLanes,
};

Behaviour behaviourOf(const Opcode &Op);

} // namespace amdgpulint
