#include "checkers/analysis/lds/Rehearsal.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/lds/LdsBytes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

#include <set>

namespace amdgpulint::lds {
namespace {

/// The runs end early once so many in a row have taken no new way.
constexpr unsigned MostRuns = 32, MostIdleRuns = 3;
/// A way that leads to nothing that could race, or to no new barrier, counts as taken so many more
/// times.
constexpr unsigned DeadEndHandicap = 3;
/// For each wave of a run: enough for every instruction several times, and for a short loop.
constexpr size_t StepsPerInstruction = 6, SpareSteps = 20'000;
/// No run starts after all waves together have taken so many.
constexpr size_t MostSteps = 4'000'000;

/// The instructions whose results may decide an address in LDS, or a branch.
llvm::BitVector sliceOf(Context &Ctx) {
  const Function &F = Ctx.function();
  std::vector<llvm::SmallVector<InstrId, 2>> Writers(cell::PhysicalEnd);
  llvm::BitVector Slice(F.Instructions.size()), Matters(cell::PhysicalEnd);
  llvm::SmallVector<Cell> Pending;
  auto Want = [&](Cell C) {
    if (!Matters.test(C))
      Pending.push_back(C);
    Matters.set(C);
  };
  for (Cell C : {cell::Scc, cell::Vcc, cell::Vcc + 1, cell::Exec, cell::Exec + 1})
    Want(C);
  for (const Instruction &I : F.Instructions) {
    for (const Operand &O : I.writes())
      for (Cell C : O.Reg.cells())
        Writers[C].push_back(F.idOf(I));
    if (writesLds(I, F.Chip) || readsLds(I, F.Chip))
      Want(addressCellOf(I));
    bool Spills = I.has(Trait::Store) && (I.is(Unit::Scratch) || I.is(Unit::Buffer)) &&
                  !movesOf(Ctx, I).empty();
    Slice[F.idOf(I)] = Spills || I.is(Role::Call);
    if (Spills)
      llvm::for_each(I.sources().front().Reg.cells(), Want);
  }
  while (!Pending.empty())
    for (InstrId Id : Writers[Pending.pop_back_val()]) {
      if (!Slice.test(Id) && WaveRegisters::follows(F[Id]))
        for (const Operand &O : F[Id].reads())
          llvm::for_each(O.Reg.cells(), Want);
      Slice.set(Id);
    }
  return Slice;
}

struct Access {
  InstrId At;
  Event Kind;
  bool IsRead;
  /// How many events have been issued since that finish after it.
  unsigned Age = 0;
  bool IsGuessed;
  /// A wait on its counter, or a barrier, has let it through: it is in flight on purpose.
  bool IsKept = false;
  /// It is a transfer, and an earlier one has arrived, which a read may be after instead.
  bool FollowsAnother;
  /// `Wave::Choices` and `Wave::Time` as it was issued.
  unsigned Choices;
  size_t Time;
  std::shared_ptr<const LdsBytes> Bytes;
};

struct Wave {
  WaveRegisters Registers;
  BlockId Block = 0;
  InstrId Next = 0;
  size_t Steps = 0, StepsAtGuess = 0;
  bool HasEnded = false;
  std::vector<Access> InFlight;
  /// What was outstanding at its last signal, and at the one that the others have now passed.
  std::vector<Access> AtSignal, Exposed;
  InstrId Signal = 0, PassedSignal = 0;
  /// The scalar branches on an unknown that it has met: so far, and up to the last barrier.
  unsigned Choices = 0, ChoicesAtBarrier = 0;
  /// In instructions, as `OvertakingRange` counts them: now, at its last signal, and at the one
  /// that the others have passed.
  size_t Time = 0, TimeAtSignal = 0, TimeAtPassedSignal = 0;
  unsigned TransfersIssued = 0;
  std::map<InstrId, unsigned> Visits;
};

class Rehearsal {
public:
  Rehearsal(Context &Ctx, const Suspects &Open)
      : Ctx(Ctx), F(Ctx.function()), Counters(F), Slice(sliceOf(Ctx)), OpenReads(Open.Reads),
        Unreached(Open.Barriers.begin(), Open.Barriers.end()) {
    LeadsToRace = leadingTo(llvm::make_filter_range(F.ids(), [&](InstrId Id) {
      return readsLds(F[Id], F.Chip) || (!OpenReads.empty() && writesLds(F[Id], F.Chip));
    }));
    std::erase_if(Unreached, [&](InstrId Id) { return !LeadsToRace[F[Id].Block]; });
  }

  /// Returns whether another run may see more.
  bool run(unsigned Count) {
    size_t WaysBefore = TimesTaken.size();
    LeadsToUnreached = leadingTo(Unreached);
    Answers.clear();
    Picks.clear();
    Waves.clear();
    HasGuessed = MayBeOutOfStep = false;
    for (unsigned Number : llvm::seq(Count))
      Waves.push_back({WaveRegisters(Ctx, Number)});
    while (!llvm::all_of(Waves, std::mem_fn(&Wave::HasEnded))) {
      for (Wave &W : Waves)
        runToBarrier(W);
      for (Wave &W : Waves) {
        W.Exposed = std::exchange(W.AtSignal, {});
        W.PassedSignal = W.Signal;
        W.TimeAtPassedSignal = W.TimeAtSignal;
        W.ChoicesAtBarrier = W.Choices;
      }
    }
    for (const Wave &W : Waves)
      StepsSoFar += W.Steps;
    IdleRuns = TimesTaken.size() > WaysBefore ? 0 : IdleRuns + 1;
    return !Untried.empty() && IdleRuns < MostIdleRuns && StepsSoFar < MostSteps;
  }

  Rehearsed finish() && {
    // Otherwise every way has been tried, and known conditions keep the waves from the others.
    if (MetLongLoop || (IdleRuns < MostIdleRuns && !Untried.empty()))
      Result.Unreached.assign(Unreached.begin(), Unreached.end());
    return std::move(Result);
  }

private:
  template <typename Ids> llvm::BitVector leadingTo(const Ids &Goals) const {
    llvm::BitVector Blocks(F.Blocks.size());
    for (InstrId Goal : Goals)
      if (!Blocks.test(F[Goal].Block))
        for (BlockId B : blocksReached(F, F[Goal].Block, &Block::Predecessors,
                                       [&](BlockId B) { return Blocks.test(B); }))
          Blocks.set(B);
    return Blocks;
  }

  void runToBarrier(Wave &W) {
    while (!W.HasEnded) {
      if (W.Next == F.Blocks[W.Block].End) {
        leave(W, fallThroughOf(W.Block));
        continue;
      }
      const Instruction &I = F[W.Next++];
      W.Time += I.has(Trait::Matrix) ? MatrixInstructionLength : !I.is(Unit::Meta);
      if (I.Op->isBranch())
        branch(W, I);
      else if (I.is(Role::EndProgram) || F.leaves(I) || aborts(I))
        W.HasEnded = true;
      else if (!MemoryTraits::of(*I.Op).IsPlain && runMemory(W, I))
        return;
      if (Slice[F.idOf(I)])
        W.Registers.run(I);
    }
  }

  std::optional<BlockId> fallThroughOf(BlockId B) const {
    llvm::ArrayRef<BlockId> Ways = F.Blocks[B].Successors;
    bool Jumps = !F.Blocks[B].empty() && F.body(B).back().is(Role::IndirectJump);
    if (!Jumps && llvm::is_contained(Ways, B + 1))
      return B + 1;
    return Ways.size() == 1 ? std::optional(Ways.front()) : std::nullopt;
  }

  void leave(Wave &W, std::optional<BlockId> To) {
    W.Steps += F.body(W.Block).size() + 1;
    bool IsTired = W.Steps > StepsPerInstruction * F.Instructions.size() + SpareSteps;
    W.HasEnded = !To || IsTired || !LeadsToRace[*To];
    MetLongLoop |= IsTired && W.Steps - W.StepsAtGuess > SpareSteps / 2;
    if (!To)
      return;
    W.Block = *To;
    W.Next = F.Blocks[*To].Begin;
  }

  void branch(Wave &W, const Instruction &I) {
    const Operand *Target = I.find(Operand::Kind::Block);
    if (!Target) {
      W.HasEnded = true;
      return;
    }
    if (I.is(Role::Branch) || isTaken(W, I, Target->Value))
      leave(W, Target->Value);
  }

  bool isTaken(Wave &W, const Instruction &I, BlockId Target) {
    Quantity Tested = I.is(Role::BranchScc) ? W.Registers[cell::Scc]
                      : I.is(Role::BranchVccZero) || I.is(Role::BranchVccNonZero)
                          ? W.Registers.anyIn(cell::Vcc)
                      : I.is(Role::BranchOther) ? Quantity::unknown(F.idOf(I))
                                                : W.Registers.anyIn(cell::Exec);
    bool IfZero = I.Op->branchesIfZero();
    if (Tested.isKnown())
      return !Tested.in(0) == IfZero;
    bool IsOnMask = I.is(Role::BranchExecZero) || I.is(Role::BranchExecNonZero);
    HasGuessed = true;
    W.StepsAtGuess = W.Steps;
    W.Choices += !IsOnMask;
    // The opposite of an unknown test is 1 minus it.
    bool IsOpposite = Tested.in(0) == 1;
    auto [Answer, IsNew] = Answers.try_emplace(IsOpposite ? -Tested.Base : Tested.Base);
    auto [Pick, IsFirst] = Picks.try_emplace({F.idOf(I), W.Visits[F.idOf(I)]++});
    if (!IsNew)
      return Pick->second = Answer->second ^ IsOpposite ^ IfZero;
    if (IsFirst) {
      Pick->second = pick(I, Target);
      MayBeOutOfStep |= !IsOnMask && &W != Waves.data();
    }
    Answer->second = Pick->second ^ IsOpposite ^ IfZero;
    return Pick->second;
  }

  /// Whether to take a branch that could go either way.
  bool pick(const Instruction &I, BlockId Target) {
    InstrId At = F.idOf(I);
    const Operand *Next =
        At + 1 < F.Blocks[I.Block].End ? F[At + 1].find(Operand::Kind::Block) : nullptr;
    std::optional<BlockId> Other =
        Next ? std::optional<BlockId>(Next->Value) : fallThroughOf(I.Block);
    auto Cost = [&](std::optional<BlockId> To, bool Takes) {
      unsigned Handicaps = !To ? 2 : !LeadsToRace[*To] + !LeadsToUnreached[*To];
      return std::tuple(TimesTaken.lookup({At, Takes}) + Handicaps * DeadEndHandicap, To > I.Block,
                        Takes);
    };
    bool Takes = Cost(Target, true) < Cost(Other, false);
    ++TimesTaken[{At, Takes}];
    Untried.erase({At, Takes});
    if (std::optional<BlockId> Left = Takes ? Other : Target;
        Left && LeadsToRace[*Left] && !TimesTaken.contains({At, !Takes}))
      Untried.insert({At, !Takes});
    return Takes;
  }

  /// Returns whether the wave now waits at the barrier.
  bool runMemory(Wave &W, const Instruction &I) {
    const MemoryTraits &Traits = MemoryTraits::of(*I.Op);
    if (I.is(Role::Wait) || I.is(Role::Call)) {
      Wait Limits = I.is(Role::Wait) ? Wait::of(I, F.Chip) : Wait::forAll(F.Chip);
      std::erase_if(W.InFlight,
                    [&](const Access &P) { return P.Age >= Limits[Counters.counterOf(P.Kind)]; });
      for (Access &P : W.InFlight)
        P.IsKept |= Limits.waitsOn(Counters.counterOf(P.Kind));
    }
    if (Traits.IsBarrier && isForWorkGroup(I)) {
      W.AtSignal = W.InFlight;
      W.Signal = F.idOf(I);
      W.TimeAtSignal = W.Time;
      Unreached.erase(W.Signal);
      for (Access &P : W.InFlight)
        P.IsKept = true;
    }
    bool Writes = writesLds(I, F.Chip);
    if (readsLds(I, F.Chip))
      judge(W, I, /*IsRead=*/true);
    if (Writes && !OpenReads.empty())
      judge(W, I, /*IsRead=*/false);
    llvm::SmallVector<Event, 2> Events = Counters.eventsOf(I);
    for (Event E : Events) {
      for (Access &P : W.InFlight)
        P.Age += Counters.finishInOrder(P.Kind, E);
      // A counter that is full stalls the wave.
      std::erase_if(W.InFlight,
                    [&](const Access &P) { return P.Age >= Counters.capacityFor(P.Kind); });
    }
    if ((Writes || OpenReads.contains(F.idOf(I))) && !Events.empty())
      issue(W, I, Events.front(), /*IsRead=*/!Writes);
    return (Traits.IsBarrierWait || (Traits.IsBarrier && I.Op->Stem == "S_BARRIER")) &&
           isForWorkGroup(I);
  }

  void issue(Wave &W, const Instruction &I, Event Kind, bool IsRead) {
    auto IsTransfer = [](const Access &P) { return fillsLds(P.Kind); };
    W.InFlight.push_back(
        {.At = F.idOf(I),
         .Kind = Kind,
         .IsRead = IsRead,
         .IsGuessed = !W.Registers.knowsActiveLanes(),
         .FollowsAnother =
             fillsLds(Kind) && llvm::count_if(W.InFlight, IsTransfer) < W.TransfersIssued,
         .Choices = W.Choices,
         .Time = W.Time,
         .Bytes = std::make_shared<LdsBytes>(I, W.Registers)});
    W.TransfersIssued += fillsLds(Kind);
  }

  /// Compares \p I, which \p Now runs, with what the other waves have left outstanding.
  void judge(const Wave &Now, const Instruction &I, bool IsRead) {
    std::optional<LdsBytes> Touched;
    for (const Wave &Other : Waves)
      for (const Access &P : Other.Exposed) {
        if (&Other == &Now || (MayBeOutOfStep && Other.PassedSignal != Now.PassedSignal))
          break;
        size_t Distance = Other.TimeAtPassedSignal - P.Time + Now.Time - Now.TimeAtPassedSignal;
        if (P.IsRead == IsRead || (P.IsRead && Distance > OvertakingRange))
          continue;
        if (!Touched)
          Touched.emplace(I, Now.Registers);
        Race Found{P.At, Other.PassedSignal, F.idOf(I)};
        if (Touched->isComparable(*P.Bytes)) {
          std::optional<uint32_t> Byte = Touched->firstSharedWith(*P.Bytes);
          if (!Byte)
            continue;
          bool IsGuessed = HasGuessed || P.IsGuessed || !Now.Registers.knowsActiveLanes();
          Found.Has = IsGuessed ? Race::Proof::Guessed : Race::Proof::Shown;
          // One pick is the next trip of a loop. With more, they may have chosen a tail that
          // belongs to another number of trips, and so to another buffer.
          if (P.IsKept &&
              (Other.ChoicesAtBarrier > P.Choices + 1 || Now.Choices > Now.ChoicesAtBarrier))
            Found.Has = Race::Proof::Doubtful;
          Found.Writer = &Other - Waves.data();
          Found.Reader = &Now - Waves.data();
          Found.Byte = Touched->isAbsolute() ? Byte : std::nullopt;
        } else if (P.IsRead || P.IsKept || P.FollowsAnother || P.Kind == Event::TensorLoad ||
                   Other.PassedSignal != Now.PassedSignal || Touched->empty() || P.Bytes->empty()) {
          continue;
        }
        if (P.IsRead) {
          std::swap(Found.Write, Found.Read);
          std::swap(Found.Writer, Found.Reader);
        }
        record(Found, P);
      }
  }

  void record(const Race &Found, const Access &P) {
    // An access that has raced at an earlier barrier is cured there.
    if (Found.Has > Race::Proof::None &&
        RacedAt.try_emplace(P.At, Found.Barrier).first->second != Found.Barrier)
      return;
    Race &Best = (P.IsRead ? Result.Overwrites : Result.Races)
                     .try_emplace(Found.Barrier, Found)
                     .first->second;
    if (Found.Has > Best.Has) {
      Wait Needed = Best.Has < Race::Proof::Guessed ? Wait() : Best.Needed;
      Best = Found;
      Best.Needed = Needed;
    }
    if (Found.Has >= std::min(Best.Has, Race::Proof::Guessed))
      Best.Needed.tighten(Counters.counterOf(P.Kind), P.Age);
  }

  Context &Ctx;
  const Function &F;
  const CounterModel Counters;
  const llvm::BitVector Slice;
  const llvm::DenseSet<InstrId> &OpenReads;
  llvm::BitVector LeadsToRace, LeadsToUnreached;
  std::set<InstrId> Unreached;
  bool MetLongLoop = false;
  unsigned IdleRuns = 0;
  size_t StepsSoFar = 0;
  /// For each way of a branch that could go either way, over all runs.
  llvm::DenseMap<std::pair<InstrId, unsigned>, unsigned> TimesTaken;
  /// Those that have been passed by and never taken, and that lead to what could race.
  std::set<std::pair<InstrId, bool>> Untried;

  /// For each access that has raced, the barrier at which it first did.
  llvm::DenseMap<InstrId, InstrId> RacedAt;
  Rehearsed Result;

  /// \name Of the current run.
  /// @{
  std::vector<Wave> Waves;
  /// Whether each unknown that has been tested is other than 0, by its base.
  std::map<uint32_t, bool> Answers;
  /// Whether a branch was taken, by the number of times that a wave had met it before.
  llvm::DenseMap<std::pair<InstrId, unsigned>, bool> Picks;
  bool HasGuessed = false;
  /// A later wave has picked a way of its own, so it may be at a barrier that it would not be at.
  bool MayBeOutOfStep = false;
  /// @}
};

} // namespace

bool isForWorkGroup(const Instruction &I) {
  std::optional<int16_t> Id = barrierNamedBy(I);
  return Id ? Id == -1 : !I.Op->Stem.ends_with("_M0");
}

Rehearsed rehearse(Context &Ctx, unsigned Waves, const Suspects &Open) {
  Rehearsal Group(Ctx, Open);
  unsigned Runs = 0;
  while (Runs < MostRuns && Group.run(Waves))
    ++Runs;
  return std::move(Group).finish();
}

} // namespace amdgpulint::lds
