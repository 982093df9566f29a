/// \file
/// Finds where branches and `s_setpc` go. A long branch, a tail call and a return are the same
/// instruction, and differ only in how the address was made.
#pragma once

#include "driver/input/mc/CodeObject.h"
#include "driver/input/mc/Decoder.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

struct Destination {
  /// Offsets in the section.
  llvm::SmallVector<uint32_t, 1> Offsets;
  /// A symbol in another section or another file.
  bool IsExternal = false;
  /// Made from the program counter, and from something that is not known.
  bool IsLost = false;
};

/// By index into \p Code. A jump to an address that is not made from `s_getpc` has no entry.
llvm::DenseMap<unsigned, Destination> findDestinations(llvm::ArrayRef<Slot> Code,
                                                       const CodeSection &Section);

/// The same, and also every other place that the code reaches by counting bytes: where `s_call`
/// goes, and each address that is worked out from an `s_getpc`, be it of code or of data.
llvm::DenseMap<unsigned, Destination> findRelativeAddresses(llvm::ArrayRef<Slot> Code,
                                                            const CodeSection &Section);

/// The index of the instruction at \p Offset; the size of \p Code for its end.
std::optional<unsigned> indexAt(llvm::ArrayRef<Slot> Code, uint32_t Offset);

} // namespace amdgpulint
