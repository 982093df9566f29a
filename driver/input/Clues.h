/// \file
/// What instructions show of a function's wave size and calling convention, for the inputs that do
/// not state them.
#pragma once

#include "checkers/model/Instruction.h"

namespace amdgpulint {

/// The lane mask that a vector instruction names: the result of a comparison, a carry, or the
/// condition of a select. Empty if it names none.
inline Register laneMaskOf(const Instruction &I) {
  if (!I.is(Unit::Valu))
    return {};
  Register Named;
  if (I.Op->Stem.starts_with("V_CNDMASK_") && !I.has(Trait::Sdwa)) {
    for (const Operand &O : I.sources())
      Named = O.isRegister() ? O.Reg : Named;
  } else if (I.results().size() == (I.is(Role::Compare) ? 1 : 2)) {
    Named = I.results().back().Reg;
  }
  return Named.isScalar() ? Named : Register();
}

/// Whether the jump that ends \p Block is a chain call, which sets `exec` for its callee. An
/// epilogue also writes `exec` last, but only to undo its own `s_or_saveexec` or `s_xor_saveexec`.
template <typename Instructions> bool endsInChainCall(const Instructions &Block) {
  bool SetsExec = false;
  for (const Instruction &I : Block) {
    if (I.is(Role::SaveExec))
      return false;
    if (I.writes(cell::Exec))
      SetsExec = I.is(Role::Copy);
  }
  return SetsExec;
}

} // namespace amdgpulint
