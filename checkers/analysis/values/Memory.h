/// \file
/// Memory as one run sees it. Each lane has a copy of its own, since LLVM may reorder accesses that
/// only different lanes could tell apart. What has not been written is a hash of its address.
#pragma once

#include "checkers/analysis/values/Program.h"
#include "checkers/analysis/values/Scenario.h"
#include "checkers/analysis/values/StackLayout.h"

#include <bitset>

namespace amdgpulint::values {

struct Addresses {
  Space In = Space::Global;
  Lanes Low, High;

  /// Of the byte, in one space for all.
  uint64_t keyOf(unsigned Lane) const {
    return (uint64_t{High[Lane] ^ static_cast<uint32_t>(In) << 27} << 32 | Low[Lane]) & ~0ULL >> 1;
  }
};

struct Contents {
  Lanes Bits, Undefined;
};

/// What the memories of the two snapshots both go by.
struct Invariants {
  /// By word: whether the earlier code took it for one that never changes, in this run.
  llvm::DenseMap<uint64_t, bool> Words;
  /// Of scalar loads, only those that are marked so are of memory that never changes.
  bool ScalarsSeeStores = false;
};

class Memory {
public:
  Memory(const StackLayout &Stack, Invariants &Constant, bool IsEarlier)
      : Stack(Stack), Constant(Constant), IsEarlier(IsEarlier) {}

  void reset(const Scenario &Given);
  void synchronize() { ++Epoch; }
  uint16_t epoch() const { return Epoch; }

  /// A scalar load that does sees the stores of the first lane that has made one there.
  bool seesStores(Access How) const {
    return !How.IsScalar || (Constant.ScalarsSeeStores && !How.IsInvariant);
  }
  /// Sets the lanes \p Wanted of \p Into. False if the access shows the run to be undefined.
  bool load(const Addresses &From, Access How, LaneSet Wanted, Contents &Into);
  void store(const Addresses &To, unsigned Bytes, LaneSet Wanted, const Contents &Value);

  /// The word of the stack at an aligned address.
  Contents &stackWord(uint32_t Address) { return wordAt(Space::Private, Address, 0); }
  /// Makes those bytes of the stack undefined.
  void forget(uint32_t Address, uint32_t Size, LaneSet Wanted);

private:
  struct PendingStore {
    Addresses To;
    Contents Value;
    unsigned Bytes;
    LaneSet Wanted;
  };
  struct Word : Contents {
    /// Outside the stack: the bits that have been stored.
    Lanes Written;
  };

  Word &wordAt(Space In, uint32_t Low, uint32_t High);
  void storeNow(const PendingStore &S);
  /// False if the lane has stored none of those bytes.
  bool overlay(const Addresses &From, unsigned Bytes, unsigned Lane, Contents &Into);
  bool noteInvariants(const Addresses &From, Access How, LaneSet Wanted, Lanes &Epochs);

  const StackLayout &Stack;
  Invariants &Constant;
  bool IsEarlier;
  const Scenario *Run = nullptr;
  uint16_t Epoch = 0;
  llvm::DenseMap<uint64_t, uint32_t> IndexOfWord;
  std::vector<Word> Words;
  /// By address: how many volatile or atomic loads there have been.
  llvm::DenseMap<uint64_t, uint32_t> Polls;
  /// Few stores are ever read back, so they are only listed until a load may meet one.
  std::vector<PendingStore> Pending;
  std::bitset<8192> MayBeStored;
  bool HasStored = false;
};

} // namespace amdgpulint::values
