#include "checkers/analysis/values/Difference.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::values {
namespace {

using Kind = Difference::Kind;

std::optional<Kind> mismatchOf(const Observation &Earlier, const Observation &Later) {
  if ((Earlier.Value ^ Later.Value) & ~Earlier.Undefined)
    return Kind::Value;
  return Earlier.Epoch == Later.Epoch ? std::nullopt : std::optional(Kind::Moved);
}

/// Passes add operands to calls and returns, and some effects of their own.
bool mayBeAdded(const Observation &O) {
  return O.What != Showing::Store && O.What != Showing::Event && O.What != Showing::Export &&
         O.What != Showing::Count && (O.What != Showing::Result || O.Key);
}

bool mayBeDropped(const Observation &O) {
  return O.What == Showing::Remainder || (O.What != Showing::Store && O.Undefined == ~0U);
}

/// The observations of each stream, to be taken in order.
class Streams {
public:
  explicit Streams(llvm::ArrayRef<Observation> All)
      : All(All), Next(All.size()), IsTaken(All.size()) {
    Heads.reserve(All.size());
    for (uint32_t Index = All.size(); Index--;)
      Next[Index] = std::exchange(Heads.try_emplace(keyOf(All[Index]), None).first->second, Index);
  }

  const Observation *take(const Observation &Like) {
    auto Head = Heads.find(keyOf(Like));
    if (Head == Heads.end() || Head->second == None)
      return nullptr;
    IsTaken[Head->second] = true;
    return &All[std::exchange(Head->second, Next[Head->second])];
  }

  bool isLeft(const Observation &O) const { return !IsTaken[&O - All.data()] && !mayBeDropped(O); }

private:
  static constexpr uint32_t None = ~0U;

  static uint64_t keyOf(const Observation &O) {
    uint64_t Mixed = O.Key * 0x9e3779b97f4a7c15;
    return ((Mixed ^ Mixed >> 32) + (uint64_t{O.Seed} << 3 | O.Lane)) * 0xbf58476d1ce4e5b9 >> 1;
  }

  llvm::ArrayRef<Observation> All;
  llvm::DenseMap<uint64_t, uint32_t> Heads;
  std::vector<uint32_t> Next;
  std::vector<uint8_t> IsTaken;
};

std::optional<Difference> firstOutOfOrder(const Record &Earlier, const Record &Later) {
  for (uint8_t Lane : llvm::seq<uint8_t>(LaneCount))
    if (size_t Met = Later.OrderedMet[Lane]; Met < Earlier.Ordered[Lane].size())
      return Difference{Kind::Order,
                        {.At = Earlier.Ordered[Lane][Met].At, .Lane = Lane},
                        {.At = Met ? Later.Ordered[Lane].back().At : Later.End, .Lane = Lane}};
  return std::nullopt;
}

std::vector<Observation> byByte(llvm::ArrayRef<Observation> All) {
  std::vector<Observation> Split;
  for (Observation O : All) {
    if (O.What != Showing::Store && O.What != Showing::StackStore) {
      Split.push_back(O);
      continue;
    }
    for (unsigned Left = std::exchange(O.Seed, 1); Left--;
         ++O.Key, O.Value >>= 8, O.Undefined >>= 8)
      Split.emplace_back(O).Value &= 0xff;
  }
  return Split;
}

std::optional<Difference> firstAmong(llvm::ArrayRef<Observation> Due,
                                     llvm::ArrayRef<Observation> Made, const Record &Earlier,
                                     const Record &Later) {
  // Most come in the same order.
  while (!Due.empty() && !Made.empty() && Due.front().isOfStream(Made.front()) &&
         !mismatchOf(Due.front(), Made.front())) {
    Due = Due.drop_front();
    Made = Made.drop_front();
  }
  bool IsWhole = Earlier.isWhole();
  Streams Awaited(Due);
  std::optional<Difference> Found;
  for (const Observation &O : Made) {
    const Observation *Twin = Awaited.take(O);
    if (std::optional<Kind> Mismatch = Twin ? mismatchOf(*Twin, O) : std::nullopt;
        Mismatch && !Found)
      return Difference{*Mismatch, *Twin, O};
    if (!Twin && IsWhole && !mayBeAdded(O) && !Found)
      Found = {Kind::Extra, {.At = Earlier.End, .Lane = O.Lane}, O};
  }
  if (!IsWhole)
    return std::nullopt;
  if (Found) {
    // A store that has gone astray is both extra and missing.
    const Observation *Twin = llvm::find_if(Due, [&](const Observation &O) {
      return O.Lane == Found->Later.Lane && O.What == Found->Later.What && Awaited.isLeft(O);
    });
    if (Twin != Due.end())
      Found->Earlier = *Twin;
    return Found;
  }
  if (Later.Ended != Earlier.Ended)
    return Difference{Kind::Endless, {.At = Earlier.End}, {.At = Later.End}};
  if (const Observation *Left = llvm::find_if(Due, [&](auto &O) { return Awaited.isLeft(O); });
      Left != Due.end())
    return Difference{Kind::Missing, *Left, {.At = Later.End, .Lane = Left->Lane}};
  return firstOutOfOrder(Earlier, Later);
}

} // namespace

std::optional<Difference> firstDifference(const Record &Earlier, const Record &Later) {
  auto Found = firstAmong(Earlier.Observations, Later.Observations, Earlier, Later);
  // Stores may have been merged or split.
  if (Found &&
      !firstAmong(byByte(Earlier.Observations), byByte(Later.Observations), Earlier, Later))
    return std::nullopt;
  return Found;
}

bool keepCommon(Record &Kept, const Record &Other) {
  if (Kept.Ended != Other.Ended || Kept.Observations.size() != Other.Observations.size())
    return false;
  for (auto [Mine, Theirs] : llvm::zip(Kept.Observations, Other.Observations)) {
    if (!Mine.isOfStream(Theirs))
      return false;
    if (mismatchOf(Mine, Theirs))
      Mine.Undefined = ~0U;
  }
  return true;
}

} // namespace amdgpulint::values
