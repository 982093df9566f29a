/// \file
/// Cuts a span of decoded code into runs without branches, and groups the runs into functions by
/// what reaches what. A function's convention is then told from how it ends.
#pragma once

#include "driver/input/mc/CodeObject.h"
#include "driver/input/mc/Decoder.h"

namespace amdgpulint {

struct Run {
  /// How its last instruction leaves the function, if it does.
  enum class Exit : uint8_t {
    None,
    TailCall,
    /// To an address that is not made from the program counter: most often a return.
    Indirect,
    Unresolved,
  };

  /// Empty for the end of the span, which a shader with an epilog may branch to.
  llvm::ArrayRef<Slot> Code;
  /// Indexes of runs.
  llvm::SmallVector<unsigned, 1> Targets;
  bool FallsThrough = false;
  Exit Leaves = Exit::None;
};

/// The runs that one entry point reaches.
struct Routine {
  unsigned Entry = 0;
  /// In layout order.
  std::vector<unsigned> Runs;
};

struct FlowGraph {
  /// \p Code is all of \p Where, and not empty.
  FlowGraph(llvm::ArrayRef<Slot> Code, const Span &Where, const CodeSection &Section);

  /// The function at the start of the span, then those that only its calls or nothing in the span
  /// lead to. Padding and dead code belong to none.
  llvm::Expected<std::vector<Routine>> routines() const;

  const Span &Where;
  std::vector<Run> Runs;
};

/// Whether \p Code starts with the wait for everything that the ABI has a callee make.
bool startsWithEntryWait(llvm::ArrayRef<Slot> Code);

/// Why a function cannot be checked.
struct Obstacle {
  /// Of the instruction that is in the way.
  uint32_t Offset;
  /// What is wrong with it: "cannot be decoded".
  llvm::StringRef Predicate;
};

/// Fills in the blocks and the convention of \p Into, whose arena must be the decoder's. Each
/// instruction's origin is its offset. After an obstacle \p Into has no blocks, unless what there
/// is of it can still be checked.
std::optional<Obstacle> buildFunction(const FlowGraph &Graph, const Routine &Which,
                                      llvm::ArrayRef<Remark> Remarks, Function &Into);

} // namespace amdgpulint
