/// \file
/// Pairs the instructions of two snapshots. They have no identity of their own, but those of a kind
/// that passes neither reorder nor merge can be paired by position. `Counterparts` builds on this
/// for code in SSA form, where names and users tell more.
#pragma once

#include "checkers/model/Function.h"

#include "llvm/ADT/MapVector.h"

namespace amdgpulint {

/// The instructions of one kind in an earlier and in a later snapshot, in layout order.
struct Peers {
  llvm::SmallVector<const Instruction *, 2> Were, Are;

  bool areAsMany() const { return Were.size() == Are.size(); }
  auto pairs() const { return llvm::zip_equal(Were, Are); }
};

/// Sorts instructions into kinds. \p KeyOf gives an optional key, and nothing for one to leave out.
template <typename Classifier>
std::vector<Peers> peersByKey(llvm::ArrayRef<Instruction> Earlier,
                              llvm::ArrayRef<Instruction> Later, Classifier KeyOf) {
  llvm::SmallMapVector<typename decltype(KeyOf(Earlier[0]))::value_type, Peers, 8> ByKey;
  for (auto [Code, Side] : {std::pair(Earlier, &Peers::Were), std::pair(Later, &Peers::Are)})
    for (const Instruction &I : Code)
      if (auto Key = KeyOf(I))
        (ByKey[*Key].*Side).push_back(&I);
  auto Kinds = llvm::make_second_range(ByKey);
  return {Kinds.begin(), Kinds.end()};
}

/// All the instructions that have a key, if the two functions have the same keys in the same order.
template <typename Classifier>
std::optional<Peers> pairInOrder(const Function &Earlier, const Function &Later, Classifier KeyOf) {
  Peers All;
  for (auto [Code, Side] : {std::pair(&Earlier, &Peers::Were), std::pair(&Later, &Peers::Are)})
    for (const Instruction &I : Code->Instructions)
      if (KeyOf(I))
        (All.*Side).push_back(&I);
  auto Agree = [&](const Instruction *A, const Instruction *B) { return KeyOf(*A) == KeyOf(*B); };
  return llvm::equal(All.Were, All.Are, Agree) ? std::optional(All) : std::nullopt;
}

} // namespace amdgpulint
