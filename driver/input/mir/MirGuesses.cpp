#include "driver/input/mir/MirGuesses.h"

namespace amdgpulint {
namespace {

/// Whether a pass before the memory legalizer would have removed it.
bool precedesFrameLowering(const Instruction &I) {
  if (I.is(Unit::Meta))
    return false;
  if (I.find(Operand::Kind::StackSlot))
    return true;
  return I.is(Unit::Pseudo) &&
         !llvm::is_contained({Role::Call, Role::TailCall, Role::Return, Role::Fence}, I.Op->Does) &&
         I.Op->Stem != "SI_EARLY_TERMINATE_SCC0";
}

/// An `S_NOP` with registers is only how tests keep them alive.
bool curesHazard(const Instruction &I) {
  return (I.is(Role::Nop) && I.Operands.size() == 1) || I.Op->Stem == "S_WAITCNT_DEPCTR";
}

} // namespace

Progress progressShownBy(const Function &F) {
  auto Any = [&](auto Test) { return llvm::any_of(F.Instructions, Test); };
  Progress Done;
  Done.Frame = !F.VirtualRegisterCount && !Any(precedesFrameLowering);
  bool Settled =
      Done.Frame && !Any([](auto &I) { return I.has(Trait::Soft) || I.is(Role::Fence); });
  Done.Waits = Settled && Any([](const Instruction &I) { return I.is(Role::Wait); });
  // Late branch lowering removes these, and runs before the hazard recognizer.
  Done.WaitStates = (Done.Waits || (Settled && Any(curesHazard))) && !Any([](const Instruction &I) {
                      return I.Op->Stem == "SI_RETURN" || I.Op->Stem == "SI_EARLY_TERMINATE_SCC0";
                    });
  Done.SgprWaits = Done.WaitStates;
  return Done;
}

std::optional<unsigned> waveSizeShownBy(const Function &F) {
  for (const Instruction &I : F.Instructions) {
    bool MakesMask = I.is(Role::Compare) || I.is(Role::SaveExec) || I.is(Role::If) ||
                     (I.is(Role::Bitwise) && I.writes(cell::Exec));
    if (MakesMask && !I.results().empty() && I.results().front().Reg.Count)
      return I.results().front().Reg.Count == 1 ? 32 : 64;
  }
  return std::nullopt;
}

} // namespace amdgpulint
