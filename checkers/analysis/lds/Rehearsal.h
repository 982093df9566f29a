/// \file
/// Runs the waves of one work-group from barrier to barrier, to see which bytes of LDS a wave reads
/// while a write of another wave is still outstanding, and which it overwrites under a read.
///
/// Only what decides addresses and branches is computed, from the work-item ids on. Where a branch
/// depends on an argument or on memory, the first wave to get there picks the way that has been
/// taken least, and the others follow. Runs are repeated while they take new ways.
///
/// Precision: the ways that are picked may not fit each other. The work-group is taken to have one
/// dimension. A lane that an unknown condition decides is taken to be on.
#pragma once

#include "checkers/core/Context.h"
#include "checkers/model/MemoryEvent.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint::lds {

/// A write and a read, of which one is outstanding at a barrier and the other behind it.
struct Race {
  enum class Proof : uint8_t {
    /// The first is kept in flight on purpose, and they share a byte only after several guesses.
    Doubtful,
    /// Their addresses could not be compared.
    None,
    /// They share a byte in a run that had to guess.
    Guessed,
    Shown,
  };
  InstrId Write, Barrier, Read;
  Proof Has = Proof::None;
  /// With a proof: the two waves, and the byte if its base is known.
  unsigned Writer = 0, Reader = 0;
  std::optional<uint32_t> Byte;
  /// The weakest wait before the barrier that covers every such access.
  Wait Needed;
};

struct Rehearsed {
  /// The best one for each barrier: where the write comes first, and where the read does.
  std::map<InstrId, Race> Races, Overwrites;
  /// The barriers that no run got to before the steps or the runs were used up.
  std::vector<InstrId> Unreached;
};

/// The work-group's barrier, and not a named one or that of a cluster.
bool isForWorkGroup(const Instruction &I);

/// A write can overtake a read only if it follows closely: within so many instructions of the two
/// waves, of which one on matrices counts as several.
constexpr unsigned OvertakingRange = 64, MatrixInstructionLength = 8;

/// What may be outstanding, and where.
struct Suspects {
  std::vector<InstrId> Barriers;
  llvm::DenseSet<InstrId> Reads;
};

Rehearsed rehearse(Context &Ctx, unsigned Waves, const Suspects &Open);

} // namespace amdgpulint::lds
