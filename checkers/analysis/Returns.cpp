#include "checkers/analysis/Returns.h"

#include "checkers/analysis/Calls.h"
#include "checkers/analysis/Witness.h"

namespace amdgpulint {

bool hasFinishedFrame(const Function &F) {
  auto IsRealReturn = [&](const Instruction &I) { return I.is(Unit::Salu) && F.isReturn(I); };
  return F.WrittenAs != Form::Ir &&
         (F.Done.Frame || (!F.VirtualRegisterCount && llvm::any_of(F.Instructions, IsRealReturn)));
}

bool returnsToCaller(const Function &F, const Instruction &I) {
  return F.leaves(I) && F.Blocks[I.Block].Successors.empty() &&
         !I.Op->matches("*_CHAIN* S_RFE_* S_ADD_PC_* *_EPILOG");
}

Returns::Returns(Context &Ctx) : Ctx(Ctx), F(Ctx.function()) {
  for (BlockId B : F.Order)
    if (F.Blocks[B].Successors.empty())
      for (const Instruction &I : F.body(B))
        if (returnsToCaller(F, I))
          Exits.push_back(&I);
  llvm::sort(Exits);
}

Returns::Verdict Returns::judge(const Instruction &Exit, Register Through, Register AtEntry) {
  auto &Values = Ctx.get<Origins>();
  Verdict Result;
  for (unsigned Part : llvm::seq<unsigned>(AtEntry.Count)) {
    Origins::Set Found = Values.before(Exit, {Through.First + Part});
    for (size_t Index = 0; Index < Found.size(); ++Index) {
      ValueOrigin From = Found[Index];
      if (From == ValueOrigin::in(AtEntry.First + Part))
        continue;
      // Old releases spill an SGPR to every lane of a VGPR, and read the first one back.
      if (From.isComputed() && F[From.By].is(Role::ReadFirstLane) &&
          !F[From.By].sources().empty()) {
        for (ValueOrigin Earlier : Values.before(F[From.By], {F[From.By].sources()[0].Reg.First}))
          if (!llvm::is_contained(Found, Earlier))
            Found.push_back(Earlier);
      } else if (mayBringBack(From, AtEntry)) {
        Result.IsUntraced = true;
      } else if (!Result.Wrong) {
        Result.Wrong = From;
      }
    }
  }
  return Result;
}

std::optional<InstrId> Returns::lossBefore(const Instruction &Exit, Register AtEntry,
                                           ValueOrigin Wrong) {
  auto Destroys = [&](const Instruction &I) {
    auto IsLost = [&](Home H) {
      bool Changes = I.is(Role::Call) && Ctx.get<Calls>().fateOf(I, H.Where) != Calls::Fate::Kept;
      ValueOrigin Kept{ValueOrigin::Kind::Held, H}, Now = Kept.before(F, I, movesOf(Ctx, I));
      return (Changes || Now != Kept) && holds(I, H, AtEntry) &&
             (Changes || !Now.isHeld() || !holds(I, Now.At, AtEntry));
    };
    return llvm::any_of(copiesOf(AtEntry).Homes, IsLost) ? Search::Found : Search::Continue;
  };
  const Instruction &Last = Wrong.isComputed() ? F[Wrong.By] : Exit;
  if (Destroys(Last) == Search::Found)
    return F.idOf(Last);
  CodePath Path = shortestPathTo(F, F.idOf(Last), Destroys);
  return Path.empty() ? std::nullopt : std::optional(Path.front());
}

bool Returns::mayEndInCall(InstrId At) const {
  const Block &Home = F.Blocks[F[At].Block];
  return F.WrittenAs == Form::Encoded && F[Home.End - 1].is(Role::Call) &&
         llvm::all_of(Home.Successors,
                      [&](BlockId B) { return F.Blocks[B].Predecessors.size() > 1; });
}

bool Returns::holds(const Instruction &I, Home H, Register AtEntry) {
  return llvm::any_of(Ctx.get<Origins>().before(I, H), [&](const ValueOrigin &From) {
    return From.isHeld() && AtEntry.contains(From.At.Where);
  });
}

const Returns::Copies &Returns::copiesOf(Register AtEntry) {
  auto [Entry, IsNew] = Known.try_emplace(AtEntry.First);
  Copies &All = Entry->second;
  if (!IsNew)
    return All;
  for (Cell C : AtEntry.cells())
    All.Homes.insert({C});
  for (BlockId B : F.Order)
    for (const Instruction &I : F.body(B)) {
      MoveList Moves = movesOf(Ctx, I);
      for (Home H : llvm::to_vector(All.Homes)) {
        for (const Move &M : Moves)
          if (M.Is == Move::Kind::Copy && (M.From == H || M.From == Home{H.Where}) &&
              holds(I, H, AtEntry))
            All.Homes.insert(M.From == H ? M.To : Home{M.To.Where, H.Lane});
        All.Escapes |= Moves.empty() && (I.has(Trait::Store) || I.is(Role::WriteLane)) &&
                       operandReading(I, H.Where, F.Chip) && holds(I, H, AtEntry);
      }
    }
  return All;
}

/// Whether \p From is a load or a lane move whose place cannot be compared with a copy's.
bool Returns::mayBringBack(ValueOrigin From, Register AtEntry) {
  auto InAnyCopy = [&](auto Fits) {
    return copiesOf(AtEntry).Escapes || llvm::any_of(copiesOf(AtEntry).Homes, Fits);
  };
  if (From.isHeld())
    return From.At.Where >= cell::Stack && InAnyCopy([&](Home H) {
             return H.Where >= cell::Stack && !shareBase(H.Where, From.At.Where);
           });
  if (!From.isComputed())
    return false;
  const Instruction &I = F[From.By];
  // A whole VGPR is wrong unless the lane that is written gets its own value.
  if (I.is(Role::WriteLane) && AtEntry.isPerLane() && From.At.Lane == Home::AllLanes)
    return !I.sources().empty() && holds(I, {I.sources()[0].Reg.First}, AtEntry);
  if (I.is(Role::ReadLane) || I.is(Role::WriteLane))
    return InAnyCopy([&](Home H) { return I.reads(H.Where) && holds(I, H, AtEntry); });
  bool MayReadStack = I.is(Unit::Buffer) || I.is(Unit::Scratch) || I.is(Unit::Flat) ||
                      I.is(Role::Reload) || I.Op->Stem.contains("S_BUFFER_LOAD");
  return (I.has(Trait::Load) || I.is(Role::Reload)) &&
         InAnyCopy([&](Home H) { return MayReadStack && H.Where >= cell::Stack; });
}

} // namespace amdgpulint
