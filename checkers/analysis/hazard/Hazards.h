/// \file
/// Finds the places where code runs into a hazard of its chip.
#pragma once

#include "checkers/analysis/Witness.h"
#include "checkers/model/hazard/Hazard.h"

namespace amdgpulint::hazard {

/// One uncured hazard.
struct Breach {
  const Hazard *Of;
  /// From the instruction that raises the hazard to the one that runs into it.
  CodePath Path;
  /// The operands of those two that take part, where they do.
  const Operand *Produced = nullptr, *Consumed = nullptr;
  /// In wait states, where those are the cure.
  unsigned Needs = 0, Has = 0;
  /// An earlier instruction without which there would be no hazard.
  std::optional<InstrId> Primer;

  InstrId consumer() const { return Path.back(); }
  unsigned missing() const { return Of->CuredBy == Cure::WaitStates ? Needs - Has : 0; }
  bool isCertain() const { return Of->Doubt.empty(); }
};

/// A function with each instruction classified, as the three searches below take it.
struct ProfiledCode {
  explicit ProfiledCode(const Function &F) : F(F), Profiles(F.Instructions.size()) {
    for (BlockId B : F.Order)
      for (InstrId I : F.Blocks[B].ids()) {
        Profiles[I] = Profile::of(F[I], F);
        Present |= Profiles[I].Is;
      }
  }

  bool has(const Step &S) const { return Present & S.AnyOf; }

  const Function &F;
  /// By instruction. Code that the entry does not reach is in no class.
  std::vector<Profile> Profiles;
  Classes Present = 0;
};

/// Returns false if it ran out of budget.
bool findOpenWindows(const ProfiledCode &Code, std::vector<Breach> &Found);
void findTrippedLatches(const ProfiledCode &Code, std::vector<Breach> &Found);
void findBadSequences(const ProfiledCode &Code, std::vector<Breach> &Found);

} // namespace amdgpulint::hazard
