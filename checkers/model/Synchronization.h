/// \file
/// What a fence or an atomic memory operand says about ordering.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace amdgpulint {

/// The waves that an operation synchronises with, from the fewest on.
enum class Scope : uint8_t {
  /// The operation is not atomic.
  None,
  /// One wave, or one lane.
  Wave,
  /// A fence whose scope has a number and no name that could be found.
  Unknown,
  Workgroup,
  /// The same as an agent, on a chip that has no clusters.
  Cluster,
  Agent,
  System,
};

struct Synchronization {
  Scope Among = Scope::None;
  bool Acquires : 1 = false;
  bool Releases : 1 = false;
  /// It is more than `unordered`, so it has to reach the cache that all of its scope shares.
  bool IsCoherent : 1 = false;
  /// A `one-as` scope, which orders nothing across address spaces.
  bool OneAddressSpace : 1 = false;
  /// The address spaces that `!mmra` limits a fence to. With neither, it orders all.
  bool TaggedLocal : 1 = false;
  bool TaggedGlobal : 1 = false;

  bool isAtomic() const { return Among != Scope::None; }
  bool ordersLocal() const { return TaggedLocal || !TaggedGlobal; }
  bool ordersGlobal() const { return TaggedGlobal || !TaggedLocal; }
  bool operator==(const Synchronization &) const = default;

  /// Takes the name in `syncscope("...")`, which is empty for the system. Of the scopes of
  /// several memory operands, the widest counts.
  void setScope(llvm::StringRef Name);
  /// Adds an ordering as IR spells it, and returns false if \p Name is none.
  bool addOrdering(llvm::StringRef Name);
  /// Adds one of a fence's `!mmra` tags.
  void addTag(llvm::StringRef Prefix, llvm::StringRef Suffix);
};

} // namespace amdgpulint
