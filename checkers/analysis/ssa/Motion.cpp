#include "checkers/analysis/ssa/Motion.h"

#include "checkers/analysis/ssa/ActiveLanes.h"
#include "checkers/analysis/ssa/Counterparts.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

/// Each bit of the result comes from the same bit of the operands.
bool worksBitByBit(const Instruction &I) {
  return (I.is(Role::Bitwise) || I.is(Role::Copy) || I.is(Role::Phi)) && resultOf(I).isScalar();
}

/// The instructions whose scalar result is read as a number, so that the bits of inactive lanes
/// count.
std::vector<bool> readAsData(const Function &F, const Values &Uses) {
  std::vector<const Instruction *> Read;
  for (const Instruction &I : F.Instructions)
    if (!worksBitByBit(I) && !I.is(Unit::Meta) && !(I.is(Role::Bitwise) && I.reads(cell::Exec)))
      for (const Operand &O : virtualReads(I))
        if (O.Reg.isScalar() && !readsAsLaneMask(I, O))
          Read.push_back(Uses.definitionOf(O.Reg));
  return Uses.markBackwards(std::move(Read), [](const Instruction &I) {
    return worksBitByBit(I) && !I.reads(cell::Exec);
  });
}

std::vector<InstrId> decidedBranches(const Function &Before, const Counterparts &Match) {
  std::vector<InstrId> Decided;
  for (const Block &B : Before.Blocks)
    if (B.Successors.size() > 1 && !B.empty() && Match.wasDecided(Before[B.End - 1]))
      Decided.push_back(B.End - 1);
  return Decided;
}

bool liesOnEveryWayTo(const Function &F, BlockId Earlier, BlockId Later) {
  auto IsEarlier = [&](BlockId B) { return B == Earlier; };
  return !llvm::is_contained(blocksReached(F, Later, &Block::Predecessors, IsEarlier), 0);
}

/// Ties the names for lanes in the earlier snapshot to those in the later one.
class LaneTies {
public:
  LaneTies(Context &Before, Context &After, const Counterparts &Match)
      : Parts(Before, decidedBranches(Before.function(), Match)), Old(Before, Parts),
        New(After.get<ActiveLanes>()) {
    const Function &Earlier = Before.function(), &Later = After.function();
    llvm::DenseMap<InstrId, ActiveLanes::Name> KnownChanges;
    for (InstrId Change : Old.changes())
      for (InstrId Heir : Match.heirsOf(Change))
        KnownChanges[Heir] = Old.at(Earlier[Change]);
    for (BlockId B : Earlier.Order) {
      BlockId Now = Match.blockAfter(B);
      if (Now == NoBlock)
        continue;
      ActiveLanes::Name Was = Old.atStartOf(B);
      tie(Was, New.atStartOf(Now));
      // A write of `exec` that a pass added, as for whole quad mode, moves nothing.
      for (InstrId Change : New.changesIn(Now, Later.Blocks[Now].End)) {
        Was = KnownChanges.lookup_or(Change, Was);
        tie(Was, New.at(Later[Change]));
      }
    }
  }

  bool isComplete() const { return Parts.isComplete(); }

  Motion::Lanes compare(const Instruction &From, const Instruction &To) const {
    if (Ties.contains({Old.at(From), New.at(To)}))
      return Motion::Lanes::Same;
    bool IsKnown = TiedBefore.contains(Old.at(From)) || TiedAfter.contains(New.at(To));
    return IsKnown ? Motion::Lanes::Other : Motion::Lanes::Unknown;
  }

private:
  void tie(ActiveLanes::Name Earlier, ActiveLanes::Name Later) {
    Ties.insert({Earlier, Later});
    TiedBefore.insert(Earlier);
    TiedAfter.insert(Later);
  }

  Divergence Parts;
  ActiveLanes Old;
  const ActiveLanes &New;
  llvm::DenseSet<std::pair<ActiveLanes::Name, ActiveLanes::Name>> Ties;
  llvm::DenseSet<ActiveLanes::Name> TiedBefore, TiedAfter;
};

class MotionFinder {
public:
  MotionFinder(Context &Before, Context &After)
      : Before(Before), After(After), Old(Before.function()), New(After.function()),
        Match(Before, After), HasKills(hasKillOrMaskWrite(Old)) {
    for (const auto &Op : Before.get<LaneDependence>().Operations)
      ++Surplus[{Old[Op.Id].Block, Old[Op.Id].Op->Stem}];
    for (const auto &Op : After.get<LaneDependence>().Operations)
      if (BlockId Home = Match.blockBefore(New[Op.Id].Block); Home != NoBlock)
        --Surplus[{Home, New[Op.Id].Op->Stem}];
  }

  std::optional<Motion> motionOf(const LaneDependence::Operation &Op) {
    const Instruction &From = Old[Op.Id];
    // An heir that was inferred from users counts only if the block has lost such an operation.
    if (!Match.survives(Op.Id) && Surplus.lookup({From.Block, From.Op->Stem}) <= 0)
      return std::nullopt;
    for (InstrId Heir : Match.heirsOf(Op.Id)) {
      const Instruction &To = New[Heir];
      BlockId Home = Match.blockAfter(From.Block);
      if ((To.Block == Home && !HasKills) || !After.get<Values>().isUsed(To))
        continue;
      if (!Match.survives(Op.Id) && Match.isShared(Heir) && !canBeMerged(From, To))
        continue;
      if (!Ties)
        Ties.emplace(Before, After, Match);
      if (!Ties->isComplete() || !After.get<Divergence>().isComplete())
        Gap = Divergence::IncompleteReason;
      Motion Found{Op.Id, Heir, Op.Is, kindOf(From, To), Ties->compare(From, To)};
      bool CrossedBlocks = Home != NoBlock && Home != To.Block;
      if (Found.RunsUnder == Motion::Lanes::Same &&
          !(Found.Was == Motion::Kind::Merged && CrossedBlocks))
        continue;
      if (std::optional<BlockId> Header = loopMaybeUnrolled(From, To)) {
        // What differs from trip to trip cannot be moved out. This is the copy for one trip.
        if (variesIn(*Header, From))
          continue;
        if (Found.RunsUnder == Motion::Lanes::Other)
          Found.RunsUnder = Motion::Lanes::Unknown;
      }
      bool IsSunk = Found.Was == Motion::Kind::Sunk;
      const ActiveLanes &Inner = (IsSunk ? After : Before).get<ActiveLanes>();
      Found.Across = Inner.causeOf(Inner.at(IsSunk ? To : From));
      Found.OperandsFollowed =
          IsSunk && llvm::any_of(virtualReads(To), [&](const Operand &O) {
            const Instruction *Origin = After.get<Values>().originOf(O.Reg);
            return Origin && !O.Reg.isScalar() && Inner.at(*Origin) == Inner.at(To);
          });
      return Found;
    }
    if (Match.isUnfollowed(Op.Id) && Op.Is.Depends != Dependence::None)
      Gap = "a cross-lane operation was rewritten too much to tell where it went";
    return std::nullopt;
  }

  const char *Gap = nullptr;

private:
  /// The loop around \p From, if an IR pass may have made \p To by peeling or unrolling it: the
  /// loop is gone, or the operation is a new one and did not run in every trip.
  std::optional<BlockId> loopMaybeUnrolled(const Instruction &From, const Instruction &To) {
    const Loops &Was = Before.get<Loops>(), &Is = After.get<Loops>();
    llvm::SmallVector<BlockId, 4> Around = Was.around(From.Block);
    if (Old.WrittenAs != Form::Ir || Around.empty())
      return std::nullopt;
    BlockId Header = Around.front();
    bool LoopRemains = llvm::any_of(Was.blocksOf(Header), [&](BlockId B) {
      return Match.blockAfter(B) != NoBlock &&
             Is.around(Match.blockAfter(B)).size() >= Around.size();
    });
    bool RunsEveryTrip = llvm::all_of(Old.Blocks[Header].Predecessors, [&](BlockId Latch) {
      return !Old.isBackEdge(Latch, Header) || liesOnEveryWayTo(Old, From.Block, Latch);
    });
    bool IsNew = !Match.survives(Old.idOf(From)) && To.Block != Match.blockAfter(From.Block);
    return !LoopRemains || (IsNew && (!RunsEveryTrip || variesIn(Header, From)))
               ? std::optional(Header)
               : std::nullopt;
  }

  /// Whether \p I depends on a phi of that loop's header.
  bool variesIn(BlockId Header, const Instruction &I) {
    std::vector<bool> Feeds =
        Before.get<Values>().markBackwards({&I}, [&](const Instruction &Source) {
          return Before.get<Loops>().contains(Header, Source.Block);
        });
    return llvm::any_of(Old.Blocks[Header].ids(),
                        [&](InstrId Id) { return Feeds[Id] && Old[Id].is(Role::Phi); });
  }

  /// Users also get another operation when a phi loses a dead predecessor. That is not a merge.
  bool canBeMerged(const Instruction &From, const Instruction &To) const {
    BlockId Target = Match.blockBefore(To.Block);
    return Match.readsTheSame(From, To) &&
           (Match.blockAfter(From.Block) != NoBlock || Target == NoBlock || Target == 0 ||
            liesOnEveryWayTo(Old, Target, From.Block));
  }

  Motion::Kind kindOf(const Instruction &From, const Instruction &To) {
    if (movedDown(From, To))
      return Motion::Kind::Sunk;
    return Match.isShared(New.idOf(To)) ? Motion::Kind::Merged : Motion::Kind::Hoisted;
  }

  bool movedDown(const Instruction &From, const Instruction &To) {
    BlockId Home = Match.blockAfter(From.Block), Target = Match.blockBefore(To.Block);
    if (Home == To.Block)
      return After.get<ActiveLanes>().changesIn(To.Block, New.idOf(To)).size() >
             Before.get<ActiveLanes>().changesIn(From.Block, Old.idOf(From)).size();
    if (Home != NoBlock)
      return New.Blocks[Home].Rank < New.Blocks[To.Block].Rank;
    return Target != NoBlock && Old.Blocks[From.Block].Rank < Old.Blocks[Target].Rank;
  }

  Context &Before, &After;
  const Function &Old, &New;
  Counterparts Match;
  bool HasKills;
  std::optional<LaneTies> Ties;
  /// How many more operations of an opcode a block had than it has.
  llvm::DenseMap<std::pair<BlockId, llvm::StringRef>, int> Surplus;
};

} // namespace

LaneDependence::LaneDependence(Context &Ctx) {
  const Function &F = Ctx.function();
  std::vector<const Instruction *> WholeWaveResults;
  for (const Instruction &I : F.Instructions)
    if (CrossLane Cross = crossLaneOf(F, I)) {
      Operations.push_back({F.idOf(I), Cross});
      if (Cross.Family == "wwm")
        WholeWaveResults.push_back(&I);
    }
  if (Operations.empty())
    return;

  const Values &Uses = Ctx.get<Values>();
  std::vector<bool> IsData = F.WrittenAs == Form::Mir ? readAsData(F, Uses) : std::vector<bool>();
  llvm::erase_if(Operations, [&](const Operation &Op) {
    return !Uses.isUsed(F[Op.Id]) || !F.Blocks[F[Op.Id].Block].isReached() ||
           (F[Op.Id].is(Role::Compare) && !IsData[Op.Id]);
  });

  // What feeds a `wwm` runs on every lane wherever it stands, back to the `set.inactive`.
  auto IsInside = [&](const Instruction &I) { return crossLaneOf(F, I).Family != "set.inactive"; };
  std::vector<bool> FeedsWholeWave = Uses.markBackwards(std::move(WholeWaveResults), IsInside);
  for (Operation &Op : Operations)
    if (FeedsWholeWave[Op.Id] && IsInside(F[Op.Id]))
      Op.Is.Depends = Dependence::None;
}

Motions::Motions(Context &Before, Context &After) {
  MotionFinder Finder(Before, After);
  for (const auto &Op : Before.get<LaneDependence>().Operations)
    if (std::optional<Motion> Moved = Finder.motionOf(Op))
      Found.push_back(*Moved);
  Gap = Finder.Gap;
}

} // namespace amdgpulint
