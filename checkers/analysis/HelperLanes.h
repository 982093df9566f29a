/// \file
/// Which lane masks hold helper lanes: those that `s_wqm` switches on to fill the quads of live
/// ones.
///
/// A state gives each mask, in a register or where it is spilled, a `Lanes`. The meet keeps what
/// both ways agree on. Scalar logic combines its sources, a comparison has no lane that `exec`
/// lacks, and a move passes its source on. A mask is known by its first cell.
///
/// Precision: a mask that may hold helpers is taken to hold some, whatever conditions narrow it.
#pragma once

#include "checkers/core/Context.h"

namespace amdgpulint {

class HelperLanes {
public:
  enum class Lanes : uint8_t {
    /// Any number, such as an argument or a condition that is the same for all lanes.
    Arbitrary,
    None,
    Live,
    /// Those of the launch, which a shader that sets `exec` itself no longer goes by.
    Launched,
    /// Such a mask, once the shader has entered whole-quad mode from another.
    Outdated,
    /// Whole quads that the code has switched on by itself, so that none of them is a helper.
    Chosen,
    WithHelpers,
    /// It may be any of these.
    Unknown,
  };

  explicit HelperLanes(Context &Ctx);

  bool runsWithHelpers(InstrId I) const { return Exec[I] == Lanes::WithHelpers; }
  bool runsWithoutHelpers(InstrId I) const {
    return Exec[I] == Lanes::Live || Exec[I] == Lanes::Launched;
  }

  /// The operands that narrow `exec` to an `Outdated` mask, with their instructions.
  std::vector<std::pair<InstrId, const Operand *>> OutdatedUses;

private:
  /// What `exec` holds before each instruction; `Unknown` if nothing reaches it.
  std::vector<Lanes> Exec;
};

/// Whether \p I puts the wave into whole-quad mode.
inline bool entersWholeQuadMode(const Instruction &I) {
  return I.is(Role::EnterWholeQuad) || (I.is(Role::WholeQuad) && I.writes(cell::Exec));
}

} // namespace amdgpulint
