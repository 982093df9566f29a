#include "checkers/analysis/values/Interpreter.h"

namespace amdgpulint::values {

/// The state of one run. All of it is inlined into one function for each kind of processor.
template <bool IsEarlier, bool IsTraced> class Interpreter::Loop {
public:
  explicit Loop(Interpreter &Owner)
      : Owner(Owner), Code(Owner.Code), Shape(Owner.Shape), Outside(Owner.Outside),
        Bits(Owner.Bits.data()), Undefined(Owner.Undefined.data()) {}

  [[gnu::always_inline]] void run() {
    Masks[0] = Lanes::all(~0U);
    refresh();
    const Step *First = Code.Steps.data();
    uint64_t StepsRun = 0;
    for (Next = First; !Ended;) {
      const Step &S = *Next++;
      if (S.is(Action::Enter)) {
        StepsRun += Code.BlockStarts[S.Constant + 1] - Code.BlockStarts[S.Constant];
        if (StepsRun > Owner.MostSteps)
          Ended = Ending::Cut;
      }
      if constexpr (IsTraced)
        beginEntry(S);
      perform(S);
      if constexpr (IsTraced)
        Owner.Traced->Entries.back().Value = Bits[S.To];
      Last = &S;
    }
    Outside.Seen.Ended = *Ended;
    Outside.Seen.End = momentOf(*Last);
    Outside.Seen.StepsRun = StepsRun;
  }

private:
  void beginEntry(const Step &S) {
    Trace &T = *Owner.Traced;
    T.Entries.push_back(
        {.StepIndex = static_cast<uint32_t>(&S - Code.Steps.data()),
         .To = S.To,
         .From = {T.LastWrites[S.A], T.LastWrites[S.B], T.LastWrites[S.C], T.LastWrites[S.D]},
         .Previous = std::exchange(T.LastWrites[S.To], T.Entries.size()),
         .Active = Active,
         .Written = S.IsMasked ? Active : AllLanes});
  }

  Moment momentOf(const Step &S) const {
    return {static_cast<uint32_t>(&S - Code.Steps.data()),
            IsTraced ? static_cast<uint32_t>(Owner.Traced->Entries.size() - 1) : 0};
  }
  World::Now now(const Step &S, LaneSet In) const {
    return {S, momentOf(S), In, Bits[slot::StackPointer][0]};
  }

  [[gnu::always_inline]] Lanes undefined(Slot At) const {
    if constexpr (IsEarlier)
      return Undefined[At];
    return {};
  }
  [[gnu::always_inline]] Contents contents(Slot At) const { return {Bits[At], undefined(At)}; }
  static uint64_t maskIn(const Lanes *Slots, Slot Low, Slot High) {
    return uint64_t{Slots[High][0]} << 32 | Slots[Low][0];
  }
  [[gnu::always_inline]] static LaneSet lanesWith(const Lanes &Values) {
    LaneSet Set = 0;
    for (unsigned Lane = 0; Lane < LaneCount; ++Lane)
      Set |= (Values[Lane] != 0) << Lane;
    return Set;
  }
  [[gnu::always_inline]] static Lanes spread(LaneSet Set) {
    Lanes Made;
    for (unsigned Lane = 0; Lane < LaneCount; ++Lane)
      Made[Lane] = Set & 1U << Lane ? 1 : 0;
    return Made;
  }
  /// The lanes in which any bit of these is undefined.
  template <typename... More> [[gnu::always_inline]] LaneSet doubted(More... At) const {
    if constexpr (IsEarlier)
      return (lanesWith(Undefined[At]) | ...);
    return 0;
  }

  [[gnu::always_inline]] void merge(const Step &S, const Lanes &New, Lanes &Into) const {
    Lanes Mask = Masks[S.IsMasked], Made = Into;
    for (unsigned Lane = 0; Lane < LaneCount; ++Lane)
      Made[Lane] = evaluate(Micro::Merge, Mask[Lane], New[Lane], Made[Lane]);
    Into = Made;
  }
  [[gnu::always_inline]] void put(const Step &S, const Contents &Result) {
    merge(S, Result.Bits, Bits[S.To]);
    if constexpr (IsEarlier)
      merge(S, Result.Undefined, Undefined[S.To]);
  }
  [[gnu::always_inline]] void putScalar(const Step &S, uint32_t Value, uint32_t Doubt = 0) {
    put(S, {Lanes::all(Value), Lanes::all(Doubt)});
  }

  template <Micro Op> [[gnu::always_inline]] void compute(const Step &S) {
    Contents A = contents(S.A), B = contents(S.B), C = contents(S.C), Result;
    uint32_t Seed = S.Constant + (S.Detail ? Mode : 0);
    for (unsigned Lane = 0; Lane < LaneCount; ++Lane)
      Result.Bits[Lane] = evaluate(Op, A.Bits[Lane], B.Bits[Lane], C.Bits[Lane], Seed);
    for (unsigned Lane = 0; IsEarlier && Lane < LaneCount; ++Lane)
      Result.Undefined[Lane] = undefinedIn(Op, A.Bits[Lane], B.Bits[Lane], C.Bits[Lane],
                                           A.Undefined[Lane], B.Undefined[Lane], C.Undefined[Lane]);
    put(S, Result);
  }

  [[gnu::always_inline]] void refresh() {
    uint64_t Lanes = ~uint64_t{0} >> (64 - Shape.Size);
    Exec = maskIn(Bits, slot::ExecLow, slot::ExecHigh) & Lanes;
    Active = Shape.lanesIn(Exec);
    Masks[1] = spread(Active);
    for (uint32_t &Each : Masks[1])
      Each = -Each;
    if constexpr (IsEarlier) {
      if (maskIn(Undefined, slot::ExecLow, slot::ExecHigh) & Lanes)
        Ended = Ending::Cut;
      Outside.Seen.SplitQuad |= ((Exec ^ Exec >> 1) & 0x7777777777777777) != 0;
    }
  }

  /// The lanes without values can only follow the one that stands for them.
  void needEvenMask() {
    if (IsEarlier && !Shape.isEven(Exec))
      Ended = Ending::Cut;
  }

  void enter(BlockId B) {
    std::vector<Visit> &Path = Owner.Path;
    if (Left) {
      const auto &Successors = Code.Code->Blocks[Path[*Left].Block].Successors;
      Path[*Left].Exits |= 1 << (llvm::find(Successors, B) - Successors.begin()) % 8;
    }
    uint32_t &Place = Owner.Places[B];
    if (Active && (Place >= Path.size() || Path[Place].Block != B)) {
      Place = Path.size();
      Path.push_back({B, static_cast<uint32_t>(Owner.Agreed.Answers.order().size()), Active});
    }
    Left = Place < Path.size() && Path[Place].Block == B ? std::optional(Place) : std::nullopt;
  }

  /// Nothing if that is undefined, which ends the run.
  std::optional<bool> isZero(const Step &S) {
    uint64_t Value = maskIn(Bits, S.A, S.B), Doubt = IsEarlier ? maskIn(Undefined, S.A, S.B) : 0;
    if (Doubt && !(Value & ~Doubt)) {
      Ended = Ending::Cut;
      return std::nullopt;
    }
    return !Value;
  }

  [[gnu::always_inline]] void ballot(const Step &S) {
    needEvenMask();
    auto Half = [&](LaneSet Set) -> uint32_t {
      return (Shape.maskOf(Set) & Exec) >> 32 * S.Detail;
    };
    putScalar(S, Half(lanesWith(Bits[S.A])), Half(doubted(S.A)));
  }

  [[gnu::always_inline]] void compare(const Step &S) {
    const Site &At = Code.Sites[S.Constant];
    LaneSet Doubt = doubted(S.A, S.B, S.C, S.D);
    LaneSet Counted = (At.IsScalar ? 1 : Active) & ~Doubt;
    Decisions::Operands In{Bits[S.A], Bits[S.B], Bits[S.C], Bits[S.D]};
    Lanes Out;
    if constexpr (IsEarlier)
      Owner.Agreed.Answers.choose(At, S.Constant, In, Counted, Out);
    else
      Owner.Agreed.Answers.follow(At, In, Counted, Out);
    put(S, {At.IsScalar ? Lanes::all(Out[0]) : Out, spread(Doubt)});
  }

  SpillLanes::Value valueIn(Slot At, unsigned Lane) const {
    return {Bits[At][Lane], IsEarlier ? Undefined[At][Lane] : 0};
  }

  void readLane(const Step &S, unsigned Number, bool IsLost) {
    unsigned Lane = Shape.laneOf(Number);
    SpillLanes::Value Value = valueIn(S.A, Lane);
    if (Lane == StandIn)
      Value = Owner.Spilled.read(Value, Number);
    putScalar(S, Value.Bits, IsLost ? ~0U : Value.Undefined);
  }

  bool isLost(const Step &S, unsigned Number) const {
    return doubted(S.B) || (S.Detail && !(Active >> Shape.laneOf(Number) & 1));
  }

  void writeLane(const Step &S) {
    unsigned Number = Bits[S.B][0] % Shape.Size, Lane = Shape.laneOf(Number);
    SpillLanes::Value Value = valueIn(S.A, 0);
    SpillLanes::Value Held = valueIn(S.C, Lane);
    // Other instructions take the name of the writes for the lane's own value, and the snapshots
    // agree on that name only if all that it is made of is defined.
    bool IsGarbled = S.Detail && Lane == StandIn && (Held.Undefined || Value.Undefined);
    if (Lane == StandIn && !IsGarbled)
      Value = Owner.Spilled.write(Held, Number, Value);
    Contents Result = contents(S.C);
    Result.Bits[Lane] = Value.Bits;
    Result.Undefined[Lane] = isLost(S, Number) || IsGarbled ? ~0U : Value.Undefined;
    if (doubted(S.B))
      Result.Undefined = Lanes::all(~0U);
    put(S, Result);
  }

  void gather(const Step &S) {
    needEvenMask();
    Contents Result{};
    for (unsigned Lane : llvm::seq(LaneCount)) {
      unsigned Number = Bits[S.B][Lane], From = Shape.laneOf(Number);
      bool Exists = Number < Shape.Size && Active >> From & 1;
      SpillLanes::Value Value = Exists ? valueIn(S.A, From) : valueIn(S.C, Lane);
      Result.Bits[Lane] = Value.Bits;
      Result.Undefined[Lane] = valueIn(S.B, Lane).Undefined ? ~0U : Value.Undefined;
    }
    put(S, Result);
  }

  [[gnu::always_inline]] void load(const Step &S) {
    LaneSet Doubt = doubted(S.A, S.B);
    Contents Result{{}, spread(Doubt)};
    for (uint32_t &Each : Result.Undefined)
      Each = -Each;
    LaneSet Wanted = (S.access().IsScalar ? AllLanes : Active) & ~Doubt;
    if (!Outside.load(now(S, Wanted), Bits[S.A], Bits[S.B], Result))
      Ended = Ending::Void;
    put(S, Result);
  }

  [[gnu::always_inline]] void perform(const Step &S) {
    switch (S.Code) {
#define AMDGPULINT_CASE(Name, Word)                                                                \
  case static_cast<uint8_t>(Micro::Name):                                                          \
    return compute<Micro::Name>(S);
      AMDGPULINT_MICROS(AMDGPULINT_CASE)
#undef AMDGPULINT_CASE
    default:
      return act(S);
    }
  }

  [[gnu::always_inline]] void act(const Step &S) {
    switch (static_cast<Action>(S.Code)) {
    case Action::Enter:
      return IsEarlier ? enter(S.Constant) : void();
    case Action::JumpIfZero:
    case Action::JumpUnlessZero:
      if (isZero(S) == S.is(Action::JumpIfZero))
        Next = &Code.Steps[Code.BlockStarts[S.Constant]];
      return;
    case Action::Stop:
      if (isZero(S).value_or(false))
        Ended = static_cast<Ending>(S.Detail);
      return;
    case Action::Refresh:
      return refresh();
    case Action::LaneBit:
      return put(S, {spread(Shape.lanesIn(maskIn(Bits, S.A, S.B))),
                     spread(IsEarlier ? Shape.lanesIn(maskIn(Undefined, S.A, S.B)) : 0)});
    case Action::Ballot:
      return ballot(S);
    case Action::Compare:
      return compare(S);
    case Action::ReadLane: {
      unsigned Number = Bits[S.B][0] % Shape.Size;
      return readLane(S, Number, isLost(S, Number));
    }
    case Action::ReadFirstLane:
      needEvenMask();
      return readLane(S, Exec ? llvm::countr_zero(Exec) : 0, !Exec);
    case Action::WriteLane:
      return writeLane(S);
    case Action::Gather:
      return gather(S);
    case Action::Load:
      return load(S);
    case Action::Store:
      if (doubted(S.A, S.B) & Active ||
          !Outside.store(now(S, Active), Bits[S.A], Bits[S.B], contents(S.C)))
        Ended = Ending::Void;
      return;
    case Action::Show:
      return Outside.show(now(S, Active & ~doubted(S.A)), Bits[S.A], Bits[S.D][0], contents(S.B));
    case Action::Fresh:
      return putScalar(S, Outside.fresh(S.Constant, Active));
    case Action::Synchronize:
      return Active ? Outside.synchronize() : void();
    case Action::Lend:
      return Outside.lend(now(S, Active & ~doubted(S.A)), Bits[S.B][0], Bits[S.A]);
    case Action::PassStack:
      return Outside.passStack(now(S, Active), Bits[S.B][0]);
    case Action::Lifetime:
      return Outside.setLifetime(now(S, Active));
    case Action::SetMode:
      Mode = evaluate(Micro::Merge, S.Constant, Bits[S.A][0], Mode);
      if (doubted(S.A))
        Ended = Ending::Cut;
      return;
    }
  }

  Interpreter &Owner;
  const Program &Code;
  const Wave &Shape;
  World &Outside;
  Lanes *Bits, *Undefined;
  const Step *Next = nullptr, *Last = nullptr;
  std::optional<Ending> Ended;
  /// The place in the path of the block that the wave is in.
  std::optional<uint32_t> Left;
  uint64_t Exec = 0;
  LaneSet Active = 0;
  /// All ones in the lanes that a step writes, by `Step::IsMasked`.
  Lanes Masks[2] = {};
  uint32_t Mode = 0;
};

Interpreter::Interpreter(const Program &Code, const Wave &Shape, const StackLayout &Stack,
                         Agreement &Agreed, bool IsEarlier)
    : Code(Code), Shape(Shape), Stack(Stack), Agreed(Agreed), IsEarlier(IsEarlier),
      Outside(Stack, Agreed, Code, IsEarlier), Bits(Code.Cells.size()),
      Undefined(IsEarlier ? Code.Cells.size() : 0), Places(Code.BlockStarts.size()) {
  const auto &LiveIns = Code.Code->LiveIns;
  if (!LiveIns)
    HoldsAtEntry.set();
  for (Register R : LiveIns.value_or(llvm::SmallVector<Register, 0>()))
    for (Cell C : R.cells())
      HoldsAtEntry.set(C);
  for (Cell C : llvm::seq(cell::Ttmp, cell::M0))
    HoldsAtEntry.set(C);
}

Lanes Interpreter::inputFor(Cell C) const {
  if (C == abi::StackPointer)
    if (std::optional<uint32_t> Pointer = Stack.stackPointerOf(*Code.Code))
      return Lanes::all(*Pointer);
  // In release 10 this is the wave's offset in scratch, which all addresses there are counted from.
  if (C == abi::FramePointer && Stack.hasCaller())
    return {};
  if (Run->Are == Scenario::Inputs::Alike && C != cell::Scc)
    return {};
  uint32_t Hash = scramble(Run->Seed + C * 0x9e3779b1U);
  if (C < cell::Vgpr)
    return Lanes::all(C == cell::Scc ? Hash & 1 : Run->shape(Hash));
  Lanes Made;
  vectorized([&]() __attribute__((always_inline)) {
    for (unsigned Lane = 0; Lane < LaneCount; ++Lane)
      Made[Lane] =
          Run->shape(scramble(Hash + Run->Identities[Lane] + (Run->Active & 1U << Lane ? 0 : 8)));
  });
  return Made;
}

void Interpreter::start() {
  Lanes Rubbish = Lanes::all(scramble(Run->Seed + 0xbad) | 0x400000);
  if (IsEarlier)
    llvm::fill(Undefined, Lanes::all(~0U));
  else
    llvm::fill(Bits, Rubbish);
  auto Set = [&](Slot At, const Lanes &Value) {
    Bits[At] = Value;
    if (IsEarlier)
      Undefined[At] = {};
  };
  for (const auto &[At, Value] : Code.Constants)
    Set(At, Value);
  for (Slot At : Code.Inputs) {
    Cell C = Code.Cells[At];
    if (IsEarlier && !HoldsAtEntry[C] &&
        (C != abi::StackPointer || !Stack.stackPointerOf(*Code.Code)))
      continue;
    Set(At, inputFor(C));
    for (unsigned Lane = 0; IsEarlier && C >= cell::Vgpr && Lane < LaneCount; ++Lane)
      Undefined[At][Lane] = Run->Active >> Lane & 1 ? 0 : ~0U;
  }
  uint64_t Exec = Shape.maskOf(Run->Active);
  Lanes BelowLow, BelowHigh;
  for (unsigned Lane : llvm::seq(LaneCount)) {
    uint64_t Below = (uint64_t{1} << Shape.Numbers[Run->Identities[Lane]]) - 1;
    BelowLow[Lane] = Below;
    BelowHigh[Lane] = Below >> 32;
  }
  for (Slot At : {slot::ExecLow, slot::LiveLow}) {
    Set(At, Lanes::all(Exec));
    Set(At + 1, Lanes::all(Exec >> 32));
  }
  Set(slot::BelowLow, BelowLow);
  Set(slot::BelowHigh, BelowHigh);
  Set(slot::Identity, Run->Identities);
}

const Record &Interpreter::run(const Scenario &Given, uint64_t Limit, Trace *Into) {
  Run = &Given;
  MostSteps = Limit;
  Traced = Into;
  Path.clear();
  Spilled.clear();
  start();
  Outside.reset(Given, Into ? &Into->Accesses : nullptr);
  if (!Into) {
    vectorized([&]() __attribute__((always_inline)) {
      IsEarlier ? Loop<true, false>(*this).run() : Loop<false, false>(*this).run();
    });
    return Outside.Seen;
  }
  Into->Code = &Code;
  for (auto [At, Value] : llvm::enumerate(Bits)) {
    Into->Entries.push_back({.Value = Value, .To = static_cast<Slot>(At)});
    Into->LastWrites.push_back(At);
  }
  IsEarlier ? Loop<true, true>(*this).run() : Loop<false, true>(*this).run();
  return Outside.Seen;
}

void Interpreter::addChangedRegisters(ChangedHalves &Changed) const {
  for (Slot At : Code.Inputs) {
    Lanes AtEntry = inputFor(Code.Cells[At]);
    uint32_t Differ = 0;
    for (unsigned Lane : llvm::seq(LaneCount))
      Differ |= Run->Active >> Lane & 1 ? Bits[At][Lane] ^ AtEntry[Lane] : 0;
    if (Differ & 0xffff)
      Changed.Low.set(Code.Cells[At]);
    if (Differ >> 16)
      Changed.High.set(Code.Cells[At]);
  }
}

} // namespace amdgpulint::values
