/// \file
/// What the memory model asks of a chip's caches for each scope: the bits that take an access past
/// the private ones, and the write-back and invalidates that go with a release and an acquire.
#pragma once

#include "checkers/model/Instruction.h"
#include "checkers/model/Target.h"

namespace amdgpulint {

/// The bits of the cache policy operand. They overlap, since each chip has only some.
namespace policy {
constexpr uint8_t Glc = 1, Slc = 2, Dlc = 4, Sc0 = 1, Sc1 = 16;
/// From gfx12 on. The field is full for the system.
constexpr uint8_t ScopeField = 3 << 3;
constexpr unsigned ScaleOffset = 1 << 11;
} // namespace policy

/// A demand on the cache policy operand of an instruction.
struct CacheBits {
  /// The bits under `Field`, read as a number, are at least `Least`.
  uint8_t Field = 0, Least = 0;
  /// As assembly spells them.
  llvm::StringRef Name;

  bool areIn(unsigned Policy) const { return (Policy & Field) >= Least; }
};

enum class CacheOperation : uint8_t {
  None,
  /// The one cache of a compute unit up to gfx90a, and the innermost from gfx10 on.
  InvalidateInner,
  /// The cache behind that.
  InvalidateOuter,
  /// These two name a scope, and work on all the caches within it.
  Invalidate,
  WriteBack,
  WriteBackAndInvalidate,
  WriteBackScalar,
};

CacheOperation cacheOperationOf(const Opcode &Op);

/// One instruction of a release or an acquire.
struct CacheStep {
  CacheOperation Does = CacheOperation::None;
  llvm::StringRef Mnemonic;
  CacheBits Bits;

  explicit operator bool() const { return Does != CacheOperation::None; }
  /// Whether \p I does this, or more.
  bool isDoneBy(const Instruction &I) const;
  std::string str() const;
};

struct CacheDemands {
  CacheBits Load, Store, Update;
  CacheStep WriteBack;
  /// In the order that they must run. An inner cache that went first could be filled again with
  /// stale lines of the outer one.
  CacheStep Invalidates[2];

  /// Null if the caches of \p Chip are not known.
  static const CacheDemands *of(const Target &Chip, Scope Among);
};

/// What an access or a fence, in IR or in machine code, asks of the caches.
struct CacheNeed {
  enum class Kind : uint8_t { Load, Store, Update, Fence } Is;
  Scope Among = Scope::None;
  bool Acquires = false, Releases = false;

  /// A volatile access is as a relaxed atomic one of the system.
  CacheNeed(Kind Is, const Synchronization &Sync, bool IsVolatile);
  static CacheNeed of(const Instruction &I);

  const CacheBits &bitsIn(const CacheDemands &All) const {
    return Is == Kind::Load ? All.Load : Is == Kind::Store ? All.Store : All.Update;
  }
};

inline bool isAtomicOrVolatile(const Instruction &I) {
  return I.Sync.isAtomic() || I.Access.IsVolatile;
}

/// The immediates of a flat, global, scratch or buffer access, from its offset on.
llvm::ArrayRef<Operand> offsetAndModifiersOf(const Instruction &I);

/// The cache policy of a memory instruction, with the bits that LLVM has used since release 13.
std::optional<unsigned> cachePolicyOf(const Instruction &I);

/// Whether it is a vector memory access to what other waves may write.
bool accessesCachedMemory(const Instruction &I);
/// The same for a scalar load, which no compiler should pick for an atomic or volatile access.
bool loadsThroughScalarCache(const Instruction &I);

} // namespace amdgpulint
