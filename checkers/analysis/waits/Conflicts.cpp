#include "checkers/analysis/waits/Conflicts.h"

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

} // namespace

ConflictFinder::ConflictFinder(const Function &F, const CounterModel &Counters)
    : F(F), Counters(Counters),
      HasAsyncMarks(F.WrittenAs == Form::Mir && llvm::any_of(F.Instructions, isAsyncMark)) {}

bool ConflictFinder::clashes(const Pending &P, const Instruction &I, const Operand &O,
                             llvm::ArrayRef<Event> Events) const {
  Register R = accessOf(I, O, F.Chip, Touch::Indirect);
  bool IsWrite = O.IsDef;
  if (!P.Reg.overlaps(R))
    return false;
  if (readsLate(P.Kind))
    return IsWrite && !(P.Kind == Event::ExportOther && discardsAllPixels(F, I));
  bool OtherHalf = P.Reg.Part != Half::Both && R.Part != Half::Both && P.Reg.Part != R.Part;
  if (OtherHalf && !(IsWrite && F.Chip.has(feature::HalfLoadWritesWhole)))
    return false;
  bool Follows = IsWrite && !Events.empty() && llvm::all_of(Events, [&](Event Later) {
                   return readsLate(Later) || Counters.writeInOrder(P.Kind, Later);
                 });
  return !Follows;
}

std::optional<Doubt> ConflictFinder::aliases(const Pending &Dma, const Instruction &I,
                                             LdsContents Lds) const {
  const Instruction &Transfer = F[Dma.Origin];
  bool CompilerAnswers = I.AddressSpaces && !Transfer.IsFromInlineAsm && !HasAsyncMarks;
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
    bool IsRelease = P.Owed == Pending::Duty::Release;
    // Whoever runs after a call or a return has waited for all but stores.
    bool Escapes =
        (I.isCall() || leavesToCaller(I)) && Counters.counterOf(P.Kind) == Counter::Store;
    bool StaysInLds = P.Kind == Event::Lds && Events == llvm::ArrayRef(Event::Lds);
    bool Accesses = accessesSharedMemory(I) && !StaysInLds && !(IsRelease && I.has(Trait::Load));
    if (Escapes || Accesses || (IsRelease ? Traits.IsBarrier : Traits.IsInvalidate))
      return Conflict{IsRelease ? Harm::Publishes : Harm::Overtakes, Doubt::None, P};
    return std::nullopt;
  }
  if (!F.Done.Waits)
    return std::nullopt;
  if ((P.Reg.Count || P.Kind == Event::Dma) && leavesToCaller(I))
    return Conflict{Harm::Returns, Doubt::None, P};
  if (P.Kind == Event::Dma && accessesLds(I, Events))
    if (std::optional<Doubt> Unproved = aliases(P, I, Lds))
      return Conflict{Harm::TouchesLds, *Unproved, P};
  return std::nullopt;
}

void ConflictFinder::merge(std::optional<Conflict> &Into, Conflict New) const {
  const Pending &P = New.Cause;
  unsigned Capacity = Counters.capacityFor(P.Kind);
  if (P.Age == Capacity)
    New.Unproved = Doubt::CounterIsFull;
  Wait Needed = Into ? Into->Needed : Wait();
  Needed.tighten(Counters.counterOf(P.Kind), std::min<unsigned>(P.Age, Capacity - 1));
  // Name what is certain first, then what a fence owes, then what needs the strictest wait.
  auto Rank = [](const Conflict &C) {
    return std::tuple(C.Unproved != Doubt::None, C.Cause.Fence == Pending::NoFence, C.Cause.Age,
                      C.Does);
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
        merge(Found, {O.IsDef ? Harm::Overwrites : Harm::Reads, Doubt::None, P, &O});
  }
  if (!MemoryTraits::of(*I.Op).IsPlain)
    for (const Pending &P : Outstanding.entries())
      if (std::optional<Conflict> InMemory = findInMemory(I, Events, P, Lds))
        merge(Found, *InMemory);
  if (Found)
    Found->At = F.idOf(I);
  // One wait at the entry is the cure for everything that the caller left.
  if (Found && Found->Cause.Origin == Pending::FromCaller && Found->Cause.Reg.Count)
    for (const Pending &P : Outstanding.entries())
      if (P.Origin == Pending::FromCaller && P.Reg.Count)
        Found->Needed.tighten(Counters.counterOf(P.Kind), 0);
  return Found;
}

} // namespace amdgpulint
