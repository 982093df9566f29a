#include "checkers/analysis/values/Memory.h"

namespace amdgpulint::values {
namespace {

uint32_t bitsOf(unsigned Bytes) { return ~0U >> (32 - 8 * Bytes); }

/// Of the 16 bytes that hold \p Low.
size_t filterBit(uint32_t Low, uint32_t High) { return ((Low >> 4) + High) * 0x9e3779b1U >> 19; }

std::optional<uint32_t> commonAddress(const Lanes &Low, LaneSet Wanted) {
  uint32_t First = Low[llvm::countr_zero(Wanted)];
  bool Differ = First & 3;
  for (unsigned Lane : llvm::seq(LaneCount))
    Differ |= (Wanted >> Lane & 1) & (Low[Lane] != First);
  return Differ ? std::nullopt : std::optional(First);
}

/// The four bytes at each address of memory that nobody has written.
void initialBytes(const Scenario &Run, const Addresses &From, const Lanes &Epochs, Lanes &Into) {
  uint32_t Seed = Run.Seed + static_cast<uint32_t>(From.In);
  vectorized([&]() __attribute__((always_inline)) {
    Lanes Made;
    for (unsigned Lane = 0; Lane < LaneCount; ++Lane) {
      uint32_t Low = From.Low[Lane], Shift = 8 * (Low & 3);
      uint32_t Rest = stir(From.High[Lane] + Seed, 0x85ebca77U) + Epochs[Lane] * 0xc2b2ae3dU;
      uint32_t First = Run.shape(scramble((Low >> 2) * 0x9e3779b1U + Rest));
      uint32_t Second = Run.shape(scramble(((Low >> 2) + 1) * 0x9e3779b1U + Rest));
      Made[Lane] = First >> Shift | Second << 1 << (31 - Shift);
    }
    Into = Made;
  });
}

} // namespace

void Memory::reset(const Scenario &Given) {
  Run = &Given;
  Epoch = 0;
  IndexOfWord.clear();
  Words.clear();
  Pending.clear();
  Polls.clear();
  if (std::exchange(HasStored, false))
    MayBeStored.reset();
  if (IsEarlier)
    Constant.Words.clear();
}

Memory::Word &Memory::wordAt(Space In, uint32_t Low, uint32_t High) {
  Addresses Where{In, Lanes::all(Low & ~3U), Lanes::all(High)};
  auto [Entry, IsNew] = IndexOfWord.try_emplace(Where.keyOf(0), Words.size());
  if (!IsNew)
    return Words[Entry->second];
  Word &Made = Words.emplace_back();
  if (In != Space::Private)
    return Made;
  Made.Written = Lanes::all(~0U);
  if (Stack.isOwn(Low)) {
    Made.Bits = Lanes::all(scramble(Low + 1));
    Made.Undefined = Lanes::all(~0U);
  } else {
    Where.High = Run->Identities;
    initialBytes(*Run, Where, {}, Made.Bits);
  }
  return Made;
}

bool Memory::noteInvariants(const Addresses &From, Access How, LaneSet Wanted, Lanes &Epochs) {
  bool Claims = How.IsInvariant || How.IsScalar;
  for (unsigned Lane : llvm::seq(LaneCount)) {
    if (!(Wanted >> Lane & 1))
      continue;
    uint64_t Key = From.keyOf(Lane);
    auto Known =
        IsEarlier ? Constant.Words.try_emplace(Key, Claims).first : Constant.Words.find(Key);
    bool IsConstant = Known == Constant.Words.end() || Known->second;
    if (IsEarlier && Claims && !IsConstant)
      return false;
    Epochs[Lane] = IsConstant ? 0 : Epoch;
  }
  return true;
}

bool Memory::overlay(const Addresses &From, unsigned Bytes, unsigned Lane, Contents &Into) {
  uint32_t Low = From.Low[Lane], Shift = 8 * (Low & 3);
  uint64_t Bits = 0, Undefined = 0, Written = 0;
  for (unsigned Part : llvm::seq(1U + ((Low & 3) + Bytes > 4))) {
    const Word &Held = wordAt(From.In, Low + 4 * Part, From.High[Lane]);
    Bits |= uint64_t{Held.Bits[Lane]} << 32 * Part;
    Undefined |= uint64_t{Held.Undefined[Lane]} << 32 * Part;
    Written |= uint64_t{Held.Written[Lane]} << 32 * Part;
  }
  Into.Bits[Lane] = evaluate(Micro::Merge, Written >> Shift, Bits >> Shift, Into.Bits[Lane]);
  Into.Undefined[Lane] = Undefined >> Shift;
  return Written >> Shift & bitsOf(Bytes);
}

bool Memory::load(const Addresses &From, Access How, LaneSet Wanted, Contents &Into) {
  Contents Read{};
  LaneSet Overlaid = Wanted;
  if (From.In != Space::Private) {
    Lanes Epochs{};
    if (Run->OthersWrite && !noteInvariants(From, How, Wanted, Epochs))
      return false;
    // A loop that waits for another wave would never see a change.
    constexpr uint32_t QuietPolls = 2;
    if (uint32_t Count = How.IsOrdered ? Polls[From.keyOf(llvm::countr_zero(Wanted))]++ : 0;
        Count > QuietPolls)
      Epochs = Lanes::all(-Count);
    if (seesStores(How) || Run->Are != Scenario::Inputs::Alike)
      initialBytes(*Run, From, Epochs, Read.Bits);
    Overlaid = 0;
    for (unsigned Lane = 0; HasStored && seesStores(How) && Lane < LaneCount; ++Lane)
      Overlaid |= MayBeStored[filterBit(From.Low[Lane], From.High[Lane])] << Lane & Wanted;
    if (Overlaid) {
      for (const PendingStore &S : Pending)
        storeNow(S);
      Pending.clear();
    }
  } else if (std::optional<uint32_t> Address = commonAddress(From.Low, Wanted)) {
    Read = stackWord(*Address);
    Overlaid = 0;
  }
  for (; Overlaid; Overlaid &= Overlaid - 1)
    if (unsigned Lane = llvm::countr_zero(Overlaid);
        overlay(From, How.Bytes, Lane, Read) && How.IsScalar) {
      Read = {Lanes::all(Read.Bits[Lane]), Lanes::all(Read.Undefined[Lane])};
      break;
    }
  for (unsigned Lane : llvm::seq(LaneCount)) {
    uint32_t Taken = -(Wanted >> Lane & 1) & bitsOf(How.Bytes);
    Into.Bits[Lane] |= Read.Bits[Lane] & Taken;
    Into.Undefined[Lane] |= Read.Undefined[Lane] & Taken;
  }
  return true;
}

void Memory::storeNow(const PendingStore &S) {
  for (LaneSet Left = S.Wanted; Left; Left &= Left - 1) {
    unsigned Lane = llvm::countr_zero(Left);
    uint32_t Low = S.To.Low[Lane], Shift = 8 * (Low & 3);
    for (unsigned Part : llvm::seq(1U + ((Low & 3) + S.Bytes > 4))) {
      Word &Held = wordAt(S.To.In, Low + 4 * Part, S.To.High[Lane]);
      auto Moved = [&](uint64_t Value) -> uint32_t { return Value << Shift >> 32 * Part; };
      uint32_t Mask = Moved(bitsOf(S.Bytes));
      Held.Bits[Lane] = evaluate(Micro::Merge, Mask, Moved(S.Value.Bits[Lane]), Held.Bits[Lane]);
      Held.Undefined[Lane] =
          evaluate(Micro::Merge, Mask, Moved(S.Value.Undefined[Lane]), Held.Undefined[Lane]);
      Held.Written[Lane] |= Mask;
    }
  }
}

void Memory::store(const Addresses &To, unsigned Bytes, LaneSet Wanted, const Contents &Value) {
  if (To.In != Space::Private) {
    HasStored = true;
    Pending.push_back({To, Value, Bytes, Wanted});
    // A load is looked up by its first byte, which may lie three below.
    for (unsigned Lane : llvm::seq(LaneCount))
      for (uint32_t Low : {To.Low[Lane] - 3, To.Low[Lane] + 3})
        MayBeStored.set(filterBit(Low, To.High[Lane]));
    return;
  }
  std::optional<uint32_t> Address = commonAddress(To.Low, Wanted);
  if (!Address)
    return storeNow({To, Value, Bytes, Wanted});
  Contents &Held = stackWord(*Address);
  for (unsigned Lane : llvm::seq(LaneCount)) {
    uint32_t Mask = -(Wanted >> Lane & 1) & bitsOf(Bytes);
    Held.Bits[Lane] = evaluate(Micro::Merge, Mask, Value.Bits[Lane], Held.Bits[Lane]);
    Held.Undefined[Lane] =
        evaluate(Micro::Merge, Mask, Value.Undefined[Lane], Held.Undefined[Lane]);
  }
}

void Memory::forget(uint32_t Address, uint32_t Size, LaneSet Wanted) {
  uint64_t First = Addresses{Space::Private, Lanes::all(Address & ~3U), {}}.keyOf(0);
  auto Forget = [&](uint64_t Key, uint32_t Index) {
    uint32_t Mask = 0;
    for (uint32_t Byte : llvm::seq(4U))
      Mask |= static_cast<uint32_t>(Key) + Byte - Address < Size ? 0xffU << 8 * Byte : 0;
    for (unsigned Lane : llvm::seq(LaneCount))
      Words[Index].Undefined[Lane] |= -(Wanted >> Lane & 1) & Mask;
  };
  if (Size / 4 > IndexOfWord.size()) {
    for (auto [Key, Index] : IndexOfWord)
      if (Key - First < Size + 3)
        Forget(Key, Index);
    return;
  }
  for (uint64_t Key = First; Key < First + Size + 3; Key += 4)
    if (auto Found = IndexOfWord.find(Key); Found != IndexOfWord.end())
      Forget(Key, Found->second);
}

} // namespace amdgpulint::values
