#include "checkers/analysis/ssa/ActiveLanes.h"

#include "checkers/model/CrossLane.h"

namespace amdgpulint {
namespace {

/// The first word of a key tells what kind of name it is.
enum KeyKind : uint32_t { Entry, Way, Trip, Union };

/// A demoted lane stays active for as long as its quad needs it, so a demote is not counted.
bool isKill(const Function &F, const Instruction &I) {
  static const OpcodeTable<bool> Kills(
      [](const Opcode &Op) { return Op.matches("llvm.amdgcn.kill SI_KILL_I1* SI_KILL_F32*"); });
  return Kills[operationOf(F, I)];
}

bool writesMask(const Instruction &I) {
  return I.is(Role::SaveExec) || I.is(Role::CompareExec) ||
         (!I.Operands.empty() && I.Operands.front().IsDef &&
          I.Operands.front().Reg.contains(cell::Exec));
}

} // namespace

bool hasKillOrMaskWrite(const Function &F) {
  return llvm::any_of(F.Instructions,
                      [&](const Instruction &I) { return isKill(F, I) || writesMask(I); });
}

ActiveLanes::ActiveLanes(Context &Ctx, const Divergence &Parts)
    : F(Ctx.function()), Uses(Ctx.get<Values>()), Nest(Ctx.get<Loops>()), Parts(Parts),
      Controls(F.Blocks.size()), MaskAtStart(F.Blocks.size(), F.Instructions.size()),
      Masks(F.Instructions.size(), F.Instructions.size()) {
  nameControls(Ctx.get<Reconvergence>());
  llvm::copy_if(F.ids(), std::back_inserter(Changes),
                [&](InstrId Id) { return changesMask(F[Id]); });
  std::vector<bool> StartsAnew(F.Blocks.size());
  for (bool Stable = Changes.empty(); !Stable;)
    Stable = nameMasks(StartsAnew);
}

bool ActiveLanes::changesMask(const Instruction &I) const {
  if (!isKill(F, I))
    return writesMask(I);
  return llvm::any_of(virtualReads(I), [&](const Operand &O) { return Parts.isDivergent(O.Reg); });
}

llvm::ArrayRef<InstrId> ActiveLanes::changesIn(BlockId B, InstrId End) const {
  return {llvm::lower_bound(changes(), F.Blocks[B].Begin), llvm::lower_bound(changes(), End)};
}

std::optional<InstrId> ActiveLanes::causeOf(Name Lanes) const {
  if (!Causes[Lanes.first] && Lanes.second < F.Instructions.size())
    return Lanes.second;
  return Causes[Lanes.first];
}

/// A block is control dependent on an edge if every path from the edge to the meeting point passes
/// it. Back edges are left out, since the name of their loop covers them.
void ActiveLanes::nameControls(const Reconvergence &Meets) {
  intern({Entry}, std::nullopt);
  std::vector<llvm::SmallVector<Edge, 1>> Deciders(F.Blocks.size());
  for (BlockId B = 0; B != NoBlock; B = Meets.after(B))
    Deciders[B].emplace_back(NoBlock, 0);
  for (BlockId From : F.Order) {
    Controls[From] = controlOf(From, Deciders[From]);
    for (BlockId To : F.Blocks[From].Successors)
      if (!F.isBackEdge(From, To))
        for (BlockId B = To; B != NoBlock && B != Meets.after(From); B = Meets.after(B))
          Deciders[B].emplace_back(From, To);
  }
}

uint32_t ActiveLanes::controlOf(BlockId B, llvm::ArrayRef<Edge> Deciders) {
  llvm::SmallVector<BlockId, 4> Around = Nest.around(B);
  const BlockId *Loop = llvm::find_if(Around, [&](BlockId H) { return Parts.exitOf(H); });
  std::vector<uint32_t> Names;
  for (auto [From, To] : Deciders) {
    if (Loop != Around.end() && !Nest.contains(*Loop, From))
      Names.push_back(intern({Trip, *Loop}, Parts.exitOf(*Loop)));
    else if (From == NoBlock)
      Names.push_back(0);
    else if (std::optional<InstrId> Branch = Parts.branchOf(From))
      Names.push_back(intern({Way, From, To}, Branch));
    else
      Names.push_back(Controls[From]);
  }
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  if (Names.size() <= 1)
    return Names.empty() ? 0 : Names.front();
  std::optional<InstrId> Cause = Causes[Names.back()];
  Names.insert(Names.begin(), Union);
  return intern(std::move(Names), Cause);
}

uint32_t ActiveLanes::intern(std::vector<uint32_t> Key, std::optional<InstrId> Cause) {
  auto [Known, IsNew] = ControlNames.try_emplace(std::move(Key), Causes.size());
  if (IsNew)
    Causes.push_back(Cause);
  return Known->second;
}

/// A mask is named by the instruction that made it or, past those numbers, by the block where it
/// starts. Returns false if a loop turned out to change the mask, and the sweep has to be repeated.
bool ActiveLanes::nameMasks(std::vector<bool> &StartsAnew) {
  std::vector<std::optional<uint32_t>> Arriving(F.Blocks.size());
  bool Stable = true;
  for (BlockId B : F.Order) {
    uint32_t Own = F.Instructions.size() + B;
    uint32_t Mask = MaskAtStart[B] = StartsAnew[B] ? Own : Arriving[B].value_or(Own);
    for (const Instruction &I : F.body(B))
      Masks[F.idOf(I)] = Mask = changesMask(I) ? maskAfter(I) : Mask;
    for (BlockId To : F.Blocks[B].Successors) {
      if (!F.isBackEdge(B, To)) {
        Arriving[To] = Arriving[To].value_or(Mask) == Mask ? Mask : F.Instructions.size() + To;
      } else if (MaskAtStart[To] != Mask && !StartsAnew[To]) {
        StartsAnew[To] = true;
        Stable = false;
      }
    }
  }
  return Stable;
}

uint32_t ActiveLanes::maskAfter(const Instruction &I) const {
  bool MayRestore = I.is(Role::Copy) || (I.is(Role::Bitwise) && I.Op->Truth == truth::Or);
  if (!MayRestore || virtualReads(I).empty())
    return F.idOf(I);
  const Instruction *Save = Uses.originOf(virtualReads(I).begin()->Reg);
  if (!Save)
    return F.idOf(I);
  bool IsSave = Save->is(Role::SaveExec) || (Save->is(Role::Copy) && Save->reads(cell::Exec)) ||
                (Save->is(Role::Bitwise) && I.is(Role::Bitwise));
  return IsSave ? maskBefore(*Save) : F.idOf(I);
}

uint32_t ActiveLanes::maskBefore(const Instruction &I) const {
  return F.idOf(I) == F.Blocks[I.Block].Begin ? MaskAtStart[I.Block] : Masks[F.idOf(I) - 1];
}

} // namespace amdgpulint
