#include "checkers/analysis/values/World.h"

namespace amdgpulint::values {
namespace {

constexpr uint32_t OnStack = ~2U, LargestLoan = 512, LargestAllocation = 16,
                   MostArgumentBytes = 1 << 16;

template <typename Visitor> void forEachLane(LaneSet Set, Visitor Visit) {
  for (; Set; Set &= Set - 1)
    Visit(static_cast<uint8_t>(llvm::countr_zero(Set)));
}

} // namespace

World::World(const StackLayout &Stack, Agreement &Agreed, const Program &Code, bool IsEarlier)
    : Stack(Stack), Agreed(Agreed), IsEarlier(IsEarlier), Held(Stack, Agreed.Constant, IsEarlier),
      AliveAtEntry(Stack.objects().size(), AllLanes) {
  // Only code without a prologue moves the stack pointer for nothing but allocations.
  if (Code.Code->VirtualRegisterCount)
    StackAtEntry = Stack.stackPointerOf(*Code.Code).value_or(StackAtEntry);
  if (!AliveAtEntry.empty())
    for (const Step &S : Code.Steps)
      if (S.is(Action::Lifetime) && S.Detail)
        AliveAtEntry[S.Constant] = 0;
}

void World::reset(const Scenario &Given, std::vector<TracedAccess> *Log) {
  Run = &Given;
  Traced = Log;
  Held.reset(Given);
  Seen.Observations.clear();
  for (std::vector<OrderedEvent> &Events : Seen.Ordered)
    Events.clear();
  Seen.OrderedMet = {};
  Seen.SplitQuad = false;
  Counts.clear();
  Outgoing.clear();
  Alive = AliveAtEntry;
  if (IsEarlier) {
    Agreed.Answers.reset(Given);
    Agreed.Loans.clear();
    Agreed.Earlier = &Seen;
  }
  KeepsOrder = !llvm::all_of(Agreed.Earlier->Ordered, [](auto &Events) { return Events.empty(); });
}

template <typename Visitor>
bool World::forEachSpace(const Now &N, const Lanes &Low, const Lanes &High, Visitor Visit) {
  Addresses Where{N.S.access().In, {}, {}};
  auto Offset = static_cast<int32_t>(N.S.Constant);
  bool IsWide =
      Where.In == Space::Global || Where.In == Space::Generic || Where.In == Space::Buffer;
  for (unsigned Lane : llvm::seq(LaneCount)) {
    Where.Low[Lane] = Low[Lane] + Offset;
    Where.High[Lane] = IsWide ? High[Lane] + (Offset >> 31) + (Where.Low[Lane] < Low[Lane]) : 0;
  }
  LaneSet Left = N.Active;
  if (Where.In == Space::Generic) {
    Where.In = Space::Global;
    for (auto [Aperture, Inner] :
         {std::pair(PrivateAperture, Space::Private), std::pair(SharedAperture, Space::Local)}) {
      LaneSet Within = 0;
      for (unsigned Lane : llvm::seq(LaneCount))
        Within |= (High[Lane] == Aperture) << Lane & Left;
      Left &= ~Within;
      if (Within && !Visit(Addresses{Inner, Where.Low, {}}, Within))
        return false;
    }
  }
  return !Left || Visit(Where, Left);
}

LaneSet World::trespassers(const Addresses &Where, LaneSet Wanted, unsigned Bytes) const {
  LaneSet Found = 0;
  if (!IsEarlier || Where.In != Space::Private)
    return Found;
  std::optional<uint32_t> Last;
  LaneSet Barred = 0;
  forEachLane(Wanted, [&](unsigned Lane) {
    if (uint32_t Address = Where.Low[Lane]; std::exchange(Last, Address) != Address) {
      std::optional<unsigned> Object = Stack.objectAt(Address);
      bool IsOutside =
          (!Object && Stack.isOutOfBounds(Address)) || Stack.isOutOfBounds(Address + Bytes - 1);
      Barred = IsOutside ? AllLanes : Object ? ~Alive[*Object] : 0;
    }
    Found |= Barred & 1 << Lane;
  });
  return Found;
}

void World::noteOrder(const Now &N, LaneSet Wanted, bool IsOrdered, const Lanes &Tags) {
  if (IsEarlier ? !IsOrdered : !KeepsOrder)
    return;
  forEachLane(Wanted, [&](unsigned Lane) {
    uint32_t Tag = Tags[Lane] + N.S.Code;
    const std::vector<OrderedEvent> &Due = Agreed.Earlier->Ordered[Lane];
    size_t &Met = Seen.OrderedMet[Lane];
    if (IsEarlier) {
      Seen.Ordered[Lane].push_back({Tag, N.At});
    } else if (Met < Due.size() && Due[Met].Tag == Tag) {
      ++Met;
      Seen.Ordered[Lane].assign(1, {Tag, N.At});
    }
  });
}

/// A generic address whose aperture was read from memory is not known for one on the stack.
bool World::mayHideUnplaced(Access How) const {
  return How.In == Space::Generic && Stack.hasUnplaced();
}

void World::trace(const Now &N, const Addresses &Where, LaneSet Wanted, const Lanes &Values) {
  bool MayHaveMoved = Where.In == Space::Private || mayHideUnplaced(N.S.access());
  // A scalar load runs in lanes that may be off.
  if (!N.S.access().IsScalar)
    noteOrder(N, Wanted, N.S.access().IsOrdered, MayHaveMoved ? Lanes() : Where.Low);
  if (Traced)
    forEachLane(Wanted, [&](uint8_t Lane) {
      Traced->push_back({Where.keyOf(Lane), Values[Lane], N.At, Lane, N.S.access().Bytes,
                         N.S.is(Action::Store), Where.In});
    });
}

bool World::load(const Now &N, const Lanes &Low, const Lanes &High, Contents &Into) {
  Access How = N.S.access();
  return forEachSpace(N, Low, High, [&](const Addresses &Where, LaneSet Wanted) {
    if (!Held.load(Where, How, Wanted, Into))
      return false;
    forEachLane(trespassers(Where, Wanted, How.Bytes),
                [&](unsigned Lane) { Into.Undefined[Lane] = ~0U; });
    if (IsEarlier && Where.In == Space::Global && mayHideUnplaced(How))
      forEachLane(Wanted, [&](unsigned Lane) {
        Into.Undefined[Lane] |= StackLayout::isUnplaced(Where.Low[Lane]) ? ~0U : 0;
      });
    if (Held.seesStores(How))
      trace(N, Where, Wanted, Into.Bits);
    return true;
  });
}

void World::noteOutgoing(const Now &N, const Addresses &Where, LaneSet Wanted) {
  forEachLane(Wanted, [&](uint8_t Lane) {
    uint32_t Offset = Where.Low[Lane] - (N.StackPointer >> Stack.scaleShift());
    if (Offset < MostArgumentBytes && !Stack.objectAt(Where.Low[Lane]))
      Outgoing.push_back({static_cast<int32_t>(Offset), N.S.access().Bytes, Lane});
  });
}

bool World::store(const Now &N, const Lanes &Low, const Lanes &High, const Contents &Value) {
  unsigned Bytes = N.S.access().Bytes;
  return forEachSpace(N, Low, High, [&](const Addresses &Where, LaneSet Wanted) {
    if (trespassers(Where, Wanted, Bytes))
      return false;
    Held.store(Where, Bytes, Wanted, Value);
    trace(N, Where, Wanted, Value.Bits);
    bool IsOnStack = Where.In == Space::Private;
    if (IsOnStack && IsEarlier)
      noteOutgoing(N, Where, Wanted);
    uint32_t Stored = ~0U >> (32 - 8 * Bytes);
    forEachLane(Wanted, [&](uint8_t Lane) {
      if (!IsOnStack || !Stack.isOwn(Where.Low[Lane]))
        Seen.Observations.push_back({.Key = Where.keyOf(Lane),
                                     .Seed = Bytes,
                                     .Value = Value.Bits[Lane] & Stored,
                                     .Undefined = Value.Undefined[Lane],
                                     .At = N.At,
                                     .Epoch = Held.epoch(),
                                     .Lane = Lane,
                                     .What = IsOnStack ? Showing::StackStore : Showing::Store});
    });
    return true;
  });
}

void World::show(const Now &N, const Lanes &Event, uint32_t Part, const Contents &Value) {
  auto What = static_cast<Showing>(N.S.Detail);
  if (What == Showing::Event)
    noteOrder(N, N.Active, true, Event);
  forEachLane(N.Active, [&](uint8_t Lane) {
    Seen.Observations.push_back({.Key = uint64_t{Event[Lane]} << 32 | Part,
                                 .Seed = N.S.Constant,
                                 .Value = Value.Bits[Lane],
                                 .Undefined = Value.Undefined[Lane],
                                 .At = N.At,
                                 .Epoch = What == Showing::Write ? Held.epoch() : uint16_t{0},
                                 .Lane = Lane,
                                 .What = What});
  });
}

uint32_t World::fresh(uint32_t Seed, LaneSet Active) {
  return hashOf(Counts[Seed >> 1] += Active != 0, Run->Seed, 0, Seed) >> 1;
}

/// The callee sees the bytes, and then writes others there.
void World::handOver(const Now &N, uint32_t Call, uint32_t Argument, const Lanes &Pointers) {
  auto Found = Agreed.Loans.find({Call, Argument});
  if (Found == Agreed.Loans.end())
    return;
  for (auto [Offset, Size, Lane] : Found->second)
    for (uint32_t At = 0; At < Size && N.Active >> Lane & 1; At += 4) {
      Addresses Where{Space::Private, Lanes::all(Pointers[Lane] + Offset + At), {}};
      Access How{.In = Space::Private, .Bytes = static_cast<uint8_t>(std::min(Size - At, 4U))};
      Contents Word{};
      Held.load(Where, How, 1 << Lane, Word);
      Seen.Observations.push_back({.Key = uint64_t{Call} << 32 | (Offset + At),
                                   .Seed = scramble(Argument + 5),
                                   .Value = Word.Bits[Lane],
                                   .Undefined = Word.Undefined[Lane],
                                   .At = N.At,
                                   .Lane = Lane,
                                   .What = Showing::Argument});
      if (Traced)
        Traced->push_back(
            {Where.keyOf(Lane), Word.Bits[Lane], N.At, Lane, How.Bytes, false, Where.In});
      Word = {Lanes::all(Run->shape(hashOf(Call, At, Run->Identities[Lane], Argument))), {}};
      if (Argument != OnStack)
        Held.store(Where, How.Bytes, 1 << Lane, Word);
    }
}

std::optional<Agreement::Loan> World::loanOf(const Now &N, uint32_t Pointer, uint8_t Lane) const {
  if (std::optional<unsigned> Index = Stack.objectAt(Pointer)) {
    const StackLayout::Object &Lent = Stack.objects()[*Index];
    if (!Lent.IsVariable || !(Alive[*Index] >> Lane & 1))
      return std::nullopt;
    return {{static_cast<int32_t>(Lent.Address - Pointer), std::min(Lent.Size, LargestLoan), Lane}};
  }
  // What has been allocated since the start lies below the stack pointer.
  uint32_t Top = N.StackPointer >> Stack.scaleShift();
  if (Pointer < StackAtEntry >> Stack.scaleShift() || Pointer >= Top || !Stack.isOwn(Pointer))
    return std::nullopt;
  return {{0, std::min(Top - Pointer, LargestAllocation), Lane}};
}

void World::lend(const Now &N, uint32_t Call, const Lanes &Pointers) {
  if (IsEarlier && (!Alive.empty() || N.StackPointer > StackAtEntry))
    forEachLane(N.Active, [&](uint8_t Lane) {
      if (std::optional<Agreement::Loan> Lent = loanOf(N, Pointers[Lane], Lane))
        Agreed.Loans[{Call, N.S.Constant}].push_back(*Lent);
    });
  handOver(N, Call, N.S.Constant, Pointers);
}

void World::passStack(const Now &N, uint32_t Call) {
  if (!Outgoing.empty() && N.Active)
    Agreed.Loans[{Call, OnStack}] = std::exchange(Outgoing, {});
  handOver(N, Call, OnStack, Lanes::all(N.StackPointer >> Stack.scaleShift()));
}

void World::setLifetime(const Now &N) {
  const StackLayout::Object &Object = Stack.objects()[N.S.Constant];
  LaneSet &IsAlive = Alive[N.S.Constant];
  IsAlive = N.S.Detail ? IsAlive | N.Active : IsAlive & ~N.Active;
  if (!N.S.Detail)
    Held.forget(Object.Address, Object.Size, N.Active);
}

} // namespace amdgpulint::values
