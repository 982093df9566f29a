/// \file
/// Keeps fixes from harming assembly. Linting again cannot tell that an edit has changed a symbol's
/// value or a jump's distance, so the text is assembled before and after, and the two compared.
#pragma once

#include "driver/fix/EditedText.h"
#include "driver/input/Source.h"
#include "driver/support/Job.h"

namespace amdgpulint {

struct Harm {
  /// With the line that it is about.
  std::string Reason;
  /// The lines of the original between which the edit that does it is to be expected.
  unsigned First = 0, Last = std::numeric_limits<unsigned>::max();
};

/// Every way in which \p Edited assembles to something else than \p Original with just the lines
/// added, moved and removed that the edits mean to. It belongs in a child process.
std::vector<Harm> findHarm(const Job &Task, const Source &Original, const EditedText &Edited);

/// As `lint`, but a fix that would harm assembly has a refusal in the place of its edits.
Outcome lintAndVetFixes(const Job &Task, const Source &Input);

} // namespace amdgpulint
