#include "checkers/analysis/waits/Conflicts.h"

#include "checkers/model/CacheModel.h"

#include <array>

namespace amdgpulint {
namespace {

using Harm = Conflict::Harm;
using Doubt = Conflict::Doubt;

/// A pixel shader whose lanes are all killed clears `exec` and ends, and its exported colours are
/// ignored.
bool discardsAllPixels(const Function &F, const Instruction &I) {
  const Operand *Value = I.find(Operand::Kind::Immediate);
  return I.is(Role::Copy) && I.writes(cell::Exec) && Value && Value->Value == 0 &&
         F.body(I.Block).back().is(Role::EndProgram);
}

bool isAsyncMark(const Instruction &I) { return I.is(Unit::Meta) && I.Op->Stem == "ASYNCMARK"; }

/// Whether the hardware keeps \p I from a register until the event \p E is done with it.
bool isInterlocked(Event E, const Instruction &I) {
  // A parameter load says in its own fields what it waits for, and the hazard rule checks those.
  if (isValu(E))
    return I.is(Unit::Valu) || I.is(Unit::LdsParam);
  if (E == Event::LdsSources)
    return I.is(Unit::Lds) || I.is(Unit::LdsParam);
  return (E == Event::VectorReplay || E == Event::VectorSources) &&
         (I.Op->isVmem() || I.is(Unit::LdsParam));
}

bool endsGeometry(const Instruction &I, const Target &Chip) {
  constexpr int64_t GsDone = 3;
  const Operand *Message = I.find(Operand::Kind::Immediate);
  return sendsM0(*I.Op) && !Chip.has(feature::VgprDealloc) && Message &&
         (Message->Value & 15) == GsDone;
}

/// An atomic store is exempt, and only its memory operand tells it from a plain one.
bool isPlainSystemStore(const Instruction &I) {
  return I.Op->isVmem() && I.has(Trait::Store) && I.AddressSpaces && !I.Sync.isAtomic() &&
         (cachePolicyOf(I).value_or(0) & policy::ScopeField) == policy::ScopeField;
}

/// The nearest instruction before \p I in its block that writes \p R, or null.
const Instruction *writerBefore(const Function &F, const Instruction &I, Register R) {
  auto Before = llvm::reverse(F.before(I));
  auto Found = llvm::find_if(Before, [&](const Instruction &Earlier) {
    return llvm::any_of(Earlier.writes(), [&](const Operand &O) { return O.Reg.overlaps(R); });
  });
  return Found == Before.end() ? nullptr : &*Found;
}

/// Whether \p Store is at the very address that the scalar load \p Load, of the same block, reads.
/// Both then have one base and constant offsets, and the lanes add 0.
bool storesWhereItLoads(const Function &F, const Instruction &Store, const Instruction &Load) {
  llvm::ArrayRef<Operand> From = Load.sources(), To = Store.sources();
  if (Load.Block != Store.Block || &Load > &Store || From.size() < 2 || To.size() < 4 ||
      Load.results().empty() || From[0].Reg != To[2].Reg || !From[1].isImmediate() ||
      static_cast<uint64_t>(To[3].Value - From[1].Value) / 4 >= Load.results().front().Reg.Count)
    return false;
  const Instruction *Base = writerBefore(F, Store, To[2].Reg);
  const Instruction *Offset = writerBefore(F, Store, To[0].Reg);
  if ((Base && Base >= &Load) || !Offset || !Offset->is(Role::Copy))
    return false;
  return llvm::any_of(llvm::zip(Offset->results(), Offset->sources()), [&](auto Move) {
    auto &[Result, Value] = Move;
    return Result.Reg == To[0].Reg && Value.isImmediate() && !Value.Value;
  });
}

/// Whether \p Later asks for the same value as the scalar load \p Earlier, so that either may land
/// last.
bool repeatsLoad(const Function &F, const Instruction &Later, const Instruction &Earlier) {
  auto IsSame = [&](const Operand &A, const Operand &B) {
    const Instruction *Writer = A.isRead() ? writerBefore(F, Later, A.Reg) : nullptr;
    return A.Reg == B.Reg && A.Value == B.Value && !(Writer && Writer >= &Earlier);
  };
  return Later.Op == Earlier.Op && Later.has(Trait::Load) && Later.Block == Earlier.Block &&
         &Earlier < &Later && llvm::equal(Later.Operands, Earlier.Operands, IsSame);
}

/// Whether \p I writes the very address in LDS that the async store \p Store, of the same block,
/// reads: in the same lanes, through the same register and at the same offset.
bool overwritesSourceOf(const Function &F, const Instruction &I, const Instruction &Store) {
  if (I.Block != Store.Block || &I <= &Store || I.Operands.empty() ||
      !I.Op->matches("DS_WRITE_B* *_LOAD_ASYNC_TO_LDS_*"))
    return false;
  auto Sources = llvm::reverse(Store.sources());
  auto Address = llvm::find_if(Sources, [](const Operand &O) { return O.Reg.isPerLane(); });
  const Operand *From = Store.find(Operand::Kind::Immediate),
                *To = I.find(Operand::Kind::Immediate);
  if (Address == Sources.end() || Address->Reg != I.Operands.front().Reg || !From || !To ||
      From->Value != To->Value)
    return false;
  return llvm::none_of(std::array{Address->Reg, Register::physical(cell::Exec)}, [&](Register R) {
    const Instruction *Writer = writerBefore(F, I, R);
    return Writer && Writer > &Store;
  });
}

Grade gradeOf(const Conflict &C) {
  return C.Kind->Ground ? C.Kind->Ground->Strength : Grade::Documented;
}

} // namespace

ConflictFinder::ConflictFinder(const Function &F, const CounterModel &Counters, RunsAhead OfReplay,
                               bool Cautious)
    : F(F), Counters(Counters), OfReplay(OfReplay), Cautious(Cautious),
      HasAsyncMarks(F.WrittenAs == Form::Mir && llvm::any_of(F.Instructions, isAsyncMark)) {}

bool ConflictFinder::clashes(const Pending &P, const Instruction &I, const Operand &O,
                             llvm::ArrayRef<Event> Events) const {
  Register R = accessOf(I, O, F.Chip, Touch::Indirect);
  bool IsWrite = O.IsDef;
  if (!P.Reg.overlaps(R) || isInterlocked(P.Kind, I))
    return false;
  bool OtherHalf = P.Reg.Part != Half::Both && R.Part != Half::Both && P.Reg.Part != R.Part;
  if (P.IsSource)
    return IsWrite && !OtherHalf && !(P.Kind == Event::ExportOther && discardsAllPixels(F, I));
  // Loads of one kind may fill the two halves at once.
  if (OtherHalf && (!IsWrite || !F.Chip.has(feature::HalfLoadWritesWhole) || isValu(P.Kind) ||
                    llvm::is_contained(Events, P.Kind)))
    return false;
  if (IsWrite && P.Kind == Event::Scalar && P.Origin != Pending::FromCaller &&
      repeatsLoad(F, I, F[P.Origin]))
    return false;
  bool Follows = IsWrite && !Events.empty() && llvm::all_of(Events, [&](Event Later) {
                   return readsLate(Later) || Counters.writeInOrder(P.Kind, Later);
                 });
  return !Follows;
}

std::optional<Doubt> ConflictFinder::aliases(const Pending &Dma, const Instruction &I,
                                             LdsContents Lds) const {
  const Instruction &Transfer = F[Dma.Origin];
  bool CompilerAnswers =
      I.AddressSpaces && !Transfer.IsFromInlineAsm && !HasAsyncMarks && !Transfer.has(Trait::Async);
  if (CompilerAnswers && I.AliasScope == Instruction::NoAliasFacts)
    return Doubt::None;
  bool HaveScopes = std::min(I.AliasScope, Transfer.AliasScope) >= Instruction::FirstAliasScope;
  if (HaveScopes && I.AliasScope != Transfer.AliasScope)
    return std::nullopt;
  // If nothing else has written LDS, a read must be of what a transfer brings.
  bool OnlySource = Lds != LdsContents::Data && I.is(Unit::Lds) && I.has(Trait::Load);
  if (OnlySource && Lds == LdsContents::Nothing)
    return Doubt::None;
  if (OnlySource || (HaveScopes && CompilerAnswers))
    return Doubt::AddressesOverlap;
  return std::nullopt;
}

/// In encoded code a tail call is a jump too, but never through the return address.
bool ConflictFinder::leavesToCaller(const Instruction &I) const {
  if (!I.is(Role::IndirectJump))
    return I.is(Role::Return);
  return I.reads(abi::ReturnAddress) && F.isReturn(I) && F.CalledAs == Convention::Callable;
}

std::optional<Conflict> ConflictFinder::findInMemory(const Instruction &I,
                                                     llvm::ArrayRef<Event> Events, const Pending &P,
                                                     LdsContents Lds) const {
  if (P.Owed != Pending::Duty::None) {
    const MemoryTraits &Traits = MemoryTraits::of(*I.Op);
    bool IsRelease = P.Owed != Pending::Duty::Acquire;
    // Whoever runs after a call or a return has waited for all but stores.
    bool Escapes =
        (I.isCall() || leavesToCaller(I)) && Counters.counterOf(P.Kind) == Counter::Store;
    bool StaysInLds = P.Kind == Event::Lds && Events == llvm::ArrayRef(Event::Lds);
    bool Accesses = accessesSharedMemory(I) && !StaysInLds && !(IsRelease && I.has(Trait::Load));
    if (Escapes || Accesses ||
        (IsRelease ? Traits.IsBarrier : Traits.IsInvalidate && P.Kind != Event::Invalidate))
      return Conflict{IsRelease ? Harm::Publishes : Harm::Overtakes, Doubt::None, P};
    return std::nullopt;
  }
  if (!F.Done.Waits)
    return std::nullopt;
  if ((P.Reg.Count || P.Kind == Event::Dma) && leavesToCaller(I))
    return Conflict{Harm::Returns, Doubt::None, P};
  // A run of atomics is safe, since the hardware knows which of them it has done.
  if (P.Kind == Event::VectorReplay && isUnrepeatable(I) &&
      !(I.has(Trait::Atomic) && F[P.Origin].has(Trait::Atomic)))
    return Conflict{Harm::Repeats, Doubt::None, P};
  if (const FindingKind *Reason = drainNeededBy(I, P))
    return Conflict{Harm::NeedsDrain, Doubt::None, P, nullptr, Reason};
  if (P.Kind == Event::AsyncStore && overwritesSourceOf(F, I, F[P.Origin]))
    return Conflict{Harm::OverwritesLds, Doubt::None, P, nullptr, &wait_kind::LdsSource};
  if (fillsLds(P.Kind) && accessesLds(I, Events))
    if (std::optional<Doubt> Unproved = aliases(P, I, Lds))
      return Conflict{Harm::TouchesLds, *Unproved, P};
  return std::nullopt;
}

const FindingKind *ConflictFinder::drainNeededBy(const Instruction &I, const Pending &P) const {
  Counter Counts = Counters.counterOf(P.Kind);
  if (I.is(Unit::Salu))
    return Counts == Counter::Load && endsGeometry(I, F.Chip) ? &wait_kind::GeometryDone : nullptr;
  if (P.Kind == Event::Scalar && P.Origin != Pending::FromCaller && I.is(Unit::Global) &&
      I.has(Trait::Store) && storesWhereItLoads(F, I, F[P.Origin]))
    return &wait_kind::OvertakenLoad;
  if (F.Chip.has(feature::SystemStoreWaits) &&
      (Counts <= Counter::Bvh || Counts == Counter::Scalar) && isPlainSystemStore(I))
    return &wait_kind::SystemStore;
  if (Cautious && F.Chip.has(feature::TwoPortCache) && Counts <= Counter::Store &&
      P.Memory >= Reach::Shared && MemoryTraits::of(*I.Op).Raises == Event::WriteBack)
    return &wait_kind::CacheOrder;
  return nullptr;
}

const FindingKind *ConflictFinder::kindOf(const Conflict &C) const {
  using namespace wait_kind;
  const Pending &P = C.Cause;
  Counter Counts = Counters.counterOf(P.Kind);
  if (isLongPast(P, Counters))
    return &LongPast;
  auto IsPrefetch = [&](InstrId Id) { return MemoryTraits::of(*F[Id].Op).IsPrefetch; };
  if (Counts >= Counter::Replay && IsPrefetch(isValu(P.Kind) ? C.At : P.Origin))
    return &Prefetch;
  if (Counts == Counter::Replay) {
    return OfReplay == RunsAhead::NotInItsMode ? &ReplayInFirstMode
           : C.Does == Harm::Repeats           ? &RepeatedAtomic
           : OfReplay == RunsAhead::Perhaps    ? &ReplayInUnknownMode
           : F[P.Origin].has(Trait::Async)     ? &ReplayOfTransfer
                                               : &Replay;
  }
  if (Counts >= Counter::Valu && C.Does == Harm::Returns)
    return &CallInExpertMode;
  if (Counts == Counter::Sources)
    return &AccessSource;
  if (Counts == Counter::Valu)
    return !P.IsSource                               ? &ValuResult
           : readsSourcesSlowly(F[P.Origin], F.Chip) ? &MatrixSource
                                                     : &ValuSource;
  if (P.Owed == Pending::Duty::ReleaseForOthers)
    return &ReleaseInCuMode;
  if (P.Kind == Event::Invalidate)
    return &CacheOrder;
  // Only a side in LDS can make one generic load pass another.
  bool NeedsLds = P.Kind == Event::FlatLds ||
                  (P.Kind == Event::FlatLoad && C.Does == Harm::Overwrites &&
                   F[C.At].is(Unit::Flat) && F.Chip.has(feature::LoadsWriteInOrder));
  if (NeedsLds && Counters.lacksLds())
    return &FlatWithoutLds;
  if (P.Owed != Pending::Duty::None)
    return &Ordering;
  if (C.Does == Harm::Returns || P.Origin == Pending::FromCaller)
    return &Call;
  return C.Does == Harm::TouchesLds ? &LdsTransfer : P.IsSource ? &LateSource : &Result;
}

void ConflictFinder::merge(std::optional<Conflict> &Into, const Instruction &I,
                           Conflict New) const {
  const Pending &P = New.Cause;
  New.At = F.idOf(I);
  if (!New.Kind)
    New.Kind = kindOf(New);
  if (!Cautious && gradeOf(New) == Grade::Cautious)
    return;
  unsigned Capacity = Counters.capacityFor(P.Kind);
  if (P.Age == Capacity && !New.Kind->Ground)
    New.Unproved = Doubt::CounterIsFull;
  Wait Needed = Into ? Into->Needed : Wait();
  Needed.tighten(Counters.counterOf(P.Kind), std::min<unsigned>(P.Age, Capacity - 1));
  // Name what is certain first, then what a fence owes, then what needs the strictest wait.
  auto Rank = [](const Conflict &C) {
    return std::tuple(gradeOf(C) == Grade::Cautious,
                      gradeOf(C) == Grade::Believed || C.Unproved != Doubt::None,
                      C.Cause.Fence == Pending::NoFence, C.Cause.Age, C.Does);
  };
  if (!Into || Rank(New) < Rank(*Into))
    Into = New;
  Into->Needed = Needed;
}

std::optional<Conflict> ConflictFinder::find(const Instruction &I, llvm::ArrayRef<Event> Events,
                                             const PendingSet &Outstanding, LdsContents Lds) const {
  std::optional<Conflict> Found;
  for (const Operand &O : I.Operands) {
    if (!Outstanding.mayHold(O.Reg) || !F.Done.Waits)
      continue;
    for (const Pending &P : Outstanding.entries())
      if (P.Reg.overlaps(O.Reg) && clashes(P, I, O, Events))
        merge(Found, I, {O.IsDef ? Harm::Overwrites : Harm::Reads, Doubt::None, P, &O});
  }
  if (!MemoryTraits::of(*I.Op).IsPlain)
    for (const Pending &P : Outstanding.entries())
      if (std::optional<Conflict> InMemory = findInMemory(I, Events, P, Lds))
        merge(Found, I, *InMemory);
  // One wait at the entry is the cure for everything that the caller left.
  if (Found && Found->Cause.Origin == Pending::FromCaller && Found->Cause.Reg.Count)
    for (const Pending &P : Outstanding.entries())
      if (P.Origin == Pending::FromCaller && P.Reg.Count)
        Found->Needed.tighten(Counters.counterOf(P.Kind), 0);
  return Found;
}

} // namespace amdgpulint
