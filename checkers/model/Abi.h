/// \file
/// What callers and callees promise each other, and the objects on a function's stack.
#pragma once

#include "checkers/model/Register.h"
#include "checkers/model/Target.h"

#include <bitset>
#include <memory>

namespace amdgpulint {

/// A set of physical cells.
using CellSet = std::bitset<cell::PhysicalEnd>;

inline CellSet cellsBetween(Cell First, Cell End) {
  return ~CellSet() >> (cell::PhysicalEnd - (End - First)) << First;
}

/// Which registers a callable function has to keep for its caller.
enum class SavedSet : uint8_t {
  /// Either of the others.
  Unknown,
  Usual,
  /// `amdgpu_gfx`, from release 14 on.
  Shader,
};

namespace abi {
constexpr Cell ReturnAddress = cell::Sgpr + 30, StackPointer = cell::Sgpr + 32,
               FramePointer = cell::Sgpr + 33, BasePointer = cell::Sgpr + 34;
/// Arguments and results take up to this many VGPRs, from v0 on.
constexpr unsigned ArgumentVgprs = 32;
/// A function that is called like a shader's returns its result in up to this many.
constexpr unsigned ShaderResultVgprs = 136;

/// What a function keeps whichever release compiled it, without the return address and the stack
/// pointer. \p Which must be known.
CellSet alwaysSaved(SavedSet Which, const Target &Chip);
/// The SGPRs that the usual convention also keeps up to release 20.
CellSet formerlySaved();

/// What a callee keeps, by the name that MIR gives the mask of a call: `csr_amdgpu_si_gfx`. Where
/// releases differ, it has what any of them keeps.
CellSet keptByConvention(llvm::StringRef MaskName);
} // namespace abi

struct Footprint;

/// What a call without a mask does to the registers that a callee need not keep.
struct CallEffect {
  CellSet Changes, MayChange;
  /// What the callee and its own callees need of a kernel; null if its code is not at hand.
  std::shared_ptr<const Footprint> Needs;

  /// For a callee in another file, or behind a pointer: the compiler went by the convention.
  static const CallEffect &ofForeignCallee();
  /// For a callee that cannot be found, and that the compiler may have known.
  static const CallEffect &ofUntracedCallee();
};

struct FrameObject {
  /// As an `Operand::Kind::StackSlot` names it.
  int64_t Number = 0;
  /// In bytes for each lane, from where the stack pointer stood at entry. It is 0 until the frame
  /// is laid out, unless the object is a fixed one.
  int64_t Offset = 0;
  uint64_t Size = 0;
  /// Where it lies among the objects that were laid out early, to share a base register.
  std::optional<int64_t> LocalOffset;
  /// It stands for lanes of a VGPR, and takes no memory.
  bool IsInLanes = false;

  /// An argument that the caller put on the stack.
  bool isFixed() const { return Number < 0; }
};

} // namespace amdgpulint
