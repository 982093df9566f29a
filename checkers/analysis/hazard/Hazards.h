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
  /// In wait states or VALUs, where those are the cure.
  unsigned Needs = 0, Has = 0;
  /// An earlier instruction without which there would be no hazard.
  std::optional<InstrId> Primer;
  /// The distance would do if each MFMA or WMMA in between counted for as long as it runs.
  bool IsBehindMatrixWork = false;

  InstrId consumer() const { return Path.back(); }
  /// What could not be proved; empty if the code certainly meets the hazard.
  llvm::StringRef doubt() const {
    return IsBehindMatrixWork ? "that it issues while the matrix instruction before it runs"
                              : Of->Doubt;
  }
  unsigned missing() const {
    return Of->CuredBy == Cure::WaitStates || Of->CuredBy == Cure::Valus ? Needs - Has : 0;
  }
};

using HazardFilter = llvm::function_ref<bool(const Hazard &)>;

/// A function with each instruction classified, as the three searches below take it.
struct ProfiledCode {
  ProfiledCode(const Function &F, HazardFilter IsWanted);

  bool has(const Step &S) const { return Present & S.AnyOf; }
  bool asksFor(const Hazard &H) const { return H.existsOn(F.Chip) && IsWanted(H); }

  const Function &F;
  HazardFilter IsWanted;
  /// By instruction. Code that the entry does not reach is in no class.
  std::vector<Profile> Profiles;
  /// The classes of each block's instructions, and of all.
  std::vector<Classes> InBlock;
  Classes Present = 0;
};

/// Returns false if it ran out of budget.
bool findOpenWindows(const ProfiledCode &Code, std::vector<Breach> &Found);
void findTrippedLatches(const ProfiledCode &Code, std::vector<Breach> &Found);
void findBadSequences(const ProfiledCode &Code, std::vector<Breach> &Found);

/// The hazards that `findBadSequences` looks for.
llvm::ArrayRef<const Hazard *> sequenceHazards();
/// Every row of every table.
std::vector<const Hazard *> allHazards();

} // namespace amdgpulint::hazard
