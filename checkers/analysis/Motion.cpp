#include "checkers/analysis/Motion.h"

#include "checkers/analysis/ActiveLanes.h"
#include "checkers/analysis/Counterparts.h"

namespace amdgpulint {
namespace {

/// Ties the names for lanes in the earlier snapshot to those in the later one.
class LaneTies {
public:
  LaneTies(Context &Before, Context &After, const Counterparts &Match)
      : Old(Before.get<ActiveLanes>()), New(After.get<ActiveLanes>()) {
    for (BlockId B : Before.function().Order)
      if (Match.blockAfter(B) != NoBlock)
        tie(Old.atStartOf(B), New.atStartOf(Match.blockAfter(B)));
    for (const Instruction &I : Before.function().Instructions)
      if (Old.changesMask(I))
        for (InstrId Heir : Match.heirsOf(Before.function().idOf(I)))
          tie(Old.at(I), New.at(After.function()[Heir]));
  }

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

  const ActiveLanes &Old, &New;
  llvm::DenseSet<std::pair<ActiveLanes::Name, ActiveLanes::Name>> Ties;
  llvm::DenseSet<ActiveLanes::Name> TiedBefore, TiedAfter;
};

class MotionFinder {
public:
  MotionFinder(Context &Before, Context &After)
      : Before(Before), After(After), Old(Before.function()), New(After.function()),
        Match(Before, After), HasKills(hasKillOrMaskWrite(Old)) {
    for (const auto &Op : Before.get<LaneDependence>().operations()) {
      ++Surplus[{Old[Op.Id].Block, Old[Op.Id].Op->Stem}];
      for (InstrId Heir : Match.heirsOf(Op.Id))
        ++Inheritances[Heir];
    }
    for (const auto &Op : After.get<LaneDependence>().operations())
      if (BlockId Home = Match.blockBefore(New[Op.Id].Block); Home != NoBlock)
        --Surplus[{Home, New[Op.Id].Op->Stem}];
  }

  std::optional<Motion> motionOf(const LaneDependence::Operation &Op) {
    const Instruction &From = Old[Op.Id];
    // An heir that was only inferred is believed if the block has lost such an operation.
    if (!Match.survives(Op.Id) && Surplus.lookup({From.Block, From.Op->Stem}) <= 0)
      return std::nullopt;
    for (InstrId Heir : Match.heirsOf(Op.Id)) {
      const Instruction &To = New[Heir];
      BlockId Home = Match.blockAfter(From.Block);
      if ((To.Block == Home && !HasKills) || !After.get<Values>().isUsed(To))
        continue;
      if (!Ties)
        Ties.emplace(Before, After, Match);
      Motion Found{Op.Id, Heir, Op.Is, kindOf(From, To), Ties->compare(From, To)};
      bool CrossedBlocks = Home != NoBlock && Home != To.Block;
      if (Found.RunsUnder == Motion::Lanes::Same &&
          !(Found.Was == Motion::Kind::Merged && CrossedBlocks))
        continue;
      bool IsSunk = Found.Was == Motion::Kind::Sunk;
      const ActiveLanes &Inner = (IsSunk ? After : Before).get<ActiveLanes>();
      Found.Across = Inner.causeOf(Inner.at(IsSunk ? To : From));
      return Found;
    }
    return std::nullopt;
  }

private:
  Motion::Kind kindOf(const Instruction &From, const Instruction &To) {
    if (movedDown(From, To))
      return Motion::Kind::Sunk;
    return Inheritances.lookup(New.idOf(To)) > 1 ? Motion::Kind::Merged : Motion::Kind::Hoisted;
  }

  bool movedDown(const Instruction &From, const Instruction &To) {
    BlockId Home = Match.blockAfter(From.Block), Target = Match.blockBefore(To.Block);
    if (Home == To.Block)
      return After.get<ActiveLanes>().changesAhead(To) >
             Before.get<ActiveLanes>().changesAhead(From);
    if (Home != NoBlock)
      return After.get<Loops>().rankOf(Home) < After.get<Loops>().rankOf(To.Block);
    return Target != NoBlock &&
           Before.get<Loops>().rankOf(From.Block) < Before.get<Loops>().rankOf(Target);
  }

  Context &Before, &After;
  const Function &Old, &New;
  Counterparts Match;
  bool HasKills;
  std::optional<LaneTies> Ties;
  /// How many more operations of an opcode a block had than it has.
  llvm::DenseMap<std::pair<BlockId, llvm::StringRef>, int> Surplus;
  /// How many operations an instruction is the heir of.
  llvm::DenseMap<InstrId, unsigned> Inheritances;
};

} // namespace

std::vector<Motion> motionsBetween(Context &Before, Context &After) {
  MotionFinder Finder(Before, After);
  std::vector<Motion> Motions;
  for (const auto &Op : Before.get<LaneDependence>().operations())
    if (std::optional<Motion> Found = Finder.motionOf(Op))
      Motions.push_back(*Found);
  return Motions;
}

} // namespace amdgpulint
