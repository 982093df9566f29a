/// \file
/// What a kernel asks its launch for, and what the hardware then gives it.
#pragma once

#include "checkers/model/Abi.h"
#include "checkers/model/Target.h"

namespace amdgpulint {

/// A kernel's entry in `amdhsa.kernels`, which runtimes read beside the descriptor.
struct KernelMetadata {
  std::optional<uint64_t> Vgprs, Sgprs, StackBytes, LdsBytes, ArgumentBytes, WaveSize,
      MostWorkItems;
  /// Where the last of the arguments that it lists ends.
  uint64_t ArgumentsEnd = 0;
  bool HasDynamicStack = false;
  /// Compilers say how much they spilled, and people do not.
  bool CountsSpills = false;
};

struct KernelDescriptor {
  /// AGPRs count where they share the file. A binary has it rounded up.
  unsigned Vgprs = 0;
  /// With those that VCC, the XNACK mask and flat scratch take. A binary has it rounded up.
  unsigned Sgprs = 0;
  /// Where the AGPRs start, on a chip that keeps them in the file of VGPRs.
  std::optional<unsigned> AgprOffset;
  /// For each lane.
  uint64_t StackBytes = 0;
  uint64_t LdsBytes = 0;
  /// 0 if it does not say.
  uint64_t ArgumentBytes = 0;
  bool EnablesScratch = false;
  /// The launch adds stack of its own choosing.
  bool HasDynamicStack = false;

  /// The user SGPRs that it counts, and those that the values which it enables take.
  unsigned UserSgprs = 0, FilledUserSgprs = 0;
  /// They follow the user SGPRs that it counts.
  unsigned SystemSgprs = 0;
  unsigned WorkItemIdVgprs = 1;
  /// `s[0:3]` holds the buffer resource of the stack.
  bool HasScratchBuffer = false;
  std::optional<Cell> ArgumentPointer;
  /// The SGPRs at which the launch starts a pointer, or an argument that may be one.
  CellSet Pointers;
  /// Where the arguments end that are loaded into user SGPRs, in bytes.
  uint64_t PreloadEnd = 0;

  std::optional<KernelMetadata> Metadata;
  /// A field whose value could not be worked out. If there is one, nothing else is to be trusted.
  std::string Unresolved;

  /// The SGPRs and VGPRs that the launch writes.
  CellSet filledAtLaunch() const;
};

/// How a chip hands out registers and scratch.
struct LaunchFacts {
  explicit LaunchFacts(const Target &Chip);

  /// The unit in which a descriptor counts VGPRs, and that in which the hardware allocates them.
  unsigned VgprUnit, VgprGranule;
  /// The same for SGPRs. The granule is 0 where every wave gets all of them.
  static constexpr unsigned SgprUnit = 8;
  unsigned SgprGranule;
  unsigned MostUserSgprs;
  bool HasAgprs;
  /// The AGPRs lie behind the VGPRs in one file.
  bool HasUnifiedFile;
  /// The launch sets flat scratch up itself, and the stack is never a buffer.
  bool SetsFlatScratch;
  /// All three work-item ids come in v0.
  bool PacksWorkItemIds;
  /// The ids of the work-group come in trap registers, and take no system SGPRs.
  bool HasIdsInTtmps;

  /// How many SGPRs at the top of the allocation go to the special registers that are in use.
  unsigned specialSgprs(bool Vcc, bool XnackMask, bool FlatScratch) const;

private:
  bool HasXnackMask;
};

} // namespace amdgpulint
