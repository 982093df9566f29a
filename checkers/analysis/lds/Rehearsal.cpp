#include "checkers/analysis/lds/Rehearsal.h"

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/lds/LdsBytes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

#include <set>

namespace amdgpulint::lds {
namespace {

constexpr unsigned MostRuns = 12;
/// For each wave of a run: enough for every instruction several times, and for a short loop.
constexpr size_t StepsPerInstruction = 6, SpareSteps = 20'000;

/// The work-group's barrier, and not a named one or that of a cluster.
bool isForWorkGroup(const Instruction &I) {
  const Operand *Id = I.find(Operand::Kind::Immediate);
  return Id ? static_cast<int16_t>(Id->Value) == -1 : !I.Op->Stem.ends_with("_M0");
}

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

struct Write {
  InstrId At;
  Event Kind;
  /// How many events have been issued since that finish after it.
  unsigned Age = 0;
  bool IsGuessed;
  /// A wait on its counter, or a barrier, has let it through: it is in flight on purpose.
  bool IsKept = false;
  std::shared_ptr<const LdsBytes> Bytes;
};

struct Wave {
  WaveRegisters Registers;
  BlockId Block = 0;
  InstrId Next = 0;
  size_t Steps = 0;
  bool HasEnded = false;
  std::vector<Write> InFlight;
  /// What was outstanding at its last signal, and at the one that the others have now passed.
  std::vector<Write> AtSignal, Exposed;
  InstrId Signal = 0, PassedSignal = 0;
  /// Since the barrier, it has taken a scalar branch on an unknown.
  bool HasChosenWay = false;
  std::map<InstrId, unsigned> Visits;
};

class Rehearsal {
public:
  Rehearsal(Context &Ctx, llvm::ArrayRef<InstrId> Barriers)
      : Ctx(Ctx), F(Ctx.function()), Counters(F), Slice(sliceOf(Ctx)), LeadsToRead(F.Blocks.size()),
        Unreached(Barriers.begin(), Barriers.end()) {
    for (const Instruction &I : F.Instructions)
      if (!LeadsToRead[I.Block] && readsLds(I, F.Chip))
        for (BlockId B : blocksReached(F, I.Block, &Block::Predecessors,
                                       [&](BlockId B) { return LeadsToRead.test(B); }))
          LeadsToRead.set(B);
  }

  /// Returns whether another run may see more.
  bool run(unsigned Count) {
    size_t WaysBefore = TimesTaken.size();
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
        W.HasChosenWay = false;
      }
    }
    return TimesTaken.size() > WaysBefore;
  }

  Rehearsed finish() && {
    if (RanOutOfSteps)
      Result.Unreached.assign(Unreached.begin(), Unreached.end());
    return std::move(Result);
  }

private:
  void runToBarrier(Wave &W) {
    while (!W.HasEnded) {
      if (W.Next == F.Blocks[W.Block].End) {
        leave(W, fallThroughOf(W.Block));
        continue;
      }
      const Instruction &I = F[W.Next++];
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
    W.HasEnded = !To || IsTired || !LeadsToRead[*To];
    RanOutOfSteps |= IsTired;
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
    bool IfZero = I.is(Role::BranchExecZero) || I.is(Role::BranchVccZero) ||
                  (I.is(Role::BranchScc) && I.Op->Stem.ends_with("0"));
    if (Tested.isKnown())
      return !Tested.in(0) == IfZero;
    bool IsOnMask = I.is(Role::BranchExecZero) || I.is(Role::BranchExecNonZero);
    HasGuessed = true;
    W.HasChosenWay |= !IsOnMask;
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
      return std::tuple(!To || !LeadsToRead[*To], TimesTaken.lookup({At, Takes}), To > I.Block,
                        Takes);
    };
    bool Takes = Cost(Target, true) < Cost(Other, false);
    ++TimesTaken[{At, Takes}];
    return Takes;
  }

  /// Returns whether the wave now waits at the barrier.
  bool runMemory(Wave &W, const Instruction &I) {
    const MemoryTraits &Traits = MemoryTraits::of(*I.Op);
    if (I.is(Role::Wait) || I.is(Role::Call)) {
      Wait Limits = I.is(Role::Wait) ? Wait::of(I, F.Chip) : Wait::forAll(F.Chip);
      std::erase_if(W.InFlight,
                    [&](const Write &P) { return P.Age >= Limits[Counters.counterOf(P.Kind)]; });
      for (Write &P : W.InFlight)
        P.IsKept |= Limits.waitsOn(Counters.counterOf(P.Kind));
    }
    if (Traits.IsBarrier && isForWorkGroup(I)) {
      W.AtSignal = W.InFlight;
      W.Signal = F.idOf(I);
      Unreached.erase(W.Signal);
      for (Write &P : W.InFlight)
        P.IsKept = true;
    }
    if (readsLds(I, F.Chip))
      judgeRead(W, I);
    for (Event E : Counters.eventsOf(I)) {
      for (Write &P : W.InFlight)
        P.Age += Counters.finishInOrder(P.Kind, E);
      // A counter that is full stalls the wave.
      std::erase_if(W.InFlight,
                    [&](const Write &P) { return P.Age >= Counters.capacityFor(P.Kind); });
    }
    if (writesLds(I, F.Chip) && !Counters.eventsOf(I).empty())
      W.InFlight.push_back({.At = F.idOf(I),
                            .Kind = Counters.eventsOf(I).front(),
                            .IsGuessed = !W.Registers.knowsActiveLanes(),
                            .Bytes = std::make_shared<LdsBytes>(I, W.Registers, F.Chip)});
    return (Traits.IsBarrierWait || (Traits.IsBarrier && I.Op->Stem == "S_BARRIER")) &&
           isForWorkGroup(I);
  }

  void judgeRead(const Wave &Reader, const Instruction &I) {
    std::optional<LdsBytes> Read;
    for (const Wave &Writer : Waves)
      for (const Write &P : Writer.Exposed) {
        if (&Writer == &Reader || (MayBeOutOfStep && Writer.PassedSignal != Reader.PassedSignal))
          break;
        // Which buffer comes next often hangs on the arguments, in ways that a pick does not
        // respect.
        if (P.IsKept && Reader.HasChosenWay)
          continue;
        if (!Read)
          Read.emplace(I, Reader.Registers, F.Chip);
        Race Found{P.At, Writer.PassedSignal, F.idOf(I)};
        if (Read->isComparable(*P.Bytes)) {
          std::optional<uint32_t> Byte = Read->firstSharedWith(*P.Bytes);
          if (!Byte)
            continue;
          bool IsGuessed = HasGuessed || P.IsGuessed || !Reader.Registers.knowsActiveLanes();
          Found.Has = IsGuessed ? Race::Proof::Guessed : Race::Proof::Shown;
          Found.Writer = &Writer - Waves.data();
          Found.Reader = &Reader - Waves.data();
          Found.Byte = Read->isAbsolute() ? Byte : std::nullopt;
        } else if (P.IsKept || Read->empty() || P.Bytes->empty()) {
          continue;
        }
        record(Found, P);
      }
  }

  void record(const Race &Found, const Write &P) {
    // A write that has raced at an earlier barrier is cured there.
    if (Found.Has != Race::Proof::None &&
        RacedAt.try_emplace(P.At, Found.Barrier).first->second != Found.Barrier)
      return;
    Race &Best = Result.Races.try_emplace(Found.Barrier, Found).first->second;
    if (Found.Has > Best.Has) {
      Wait Needed = Best.Has == Race::Proof::None ? Wait() : Best.Needed;
      Best = Found;
      Best.Needed = Needed;
    }
    if (Found.Has != Race::Proof::None || Best.Has == Race::Proof::None)
      Best.Needed.tighten(Counters.counterOf(P.Kind), P.Age);
  }

  Context &Ctx;
  const Function &F;
  const CounterModel Counters;
  const llvm::BitVector Slice;
  llvm::BitVector LeadsToRead;
  std::set<InstrId> Unreached;
  bool RanOutOfSteps = false;
  /// For each way of a branch that could go either way, over all runs.
  llvm::DenseMap<std::pair<InstrId, unsigned>, unsigned> TimesTaken;
  /// For each write that has raced, the barrier at which it first did.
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

Rehearsed rehearse(Context &Ctx, unsigned Waves, llvm::ArrayRef<InstrId> Barriers) {
  Rehearsal Group(Ctx, Barriers);
  for (unsigned Run = 0; Run < MostRuns && Group.run(Waves);)
    ++Run;
  return std::move(Group).finish();
}

} // namespace amdgpulint::lds
