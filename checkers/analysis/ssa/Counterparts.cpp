#include "checkers/analysis/ssa/Counterparts.h"

#include "checkers/analysis/Pairing.h"
#include "checkers/model/CrossLane.h"

namespace amdgpulint {
namespace {

/// Keeps the work linear where one value was cloned for many users, or has many candidates.
constexpr size_t MaxHeirs = 4, MaxChoices = 32;
/// So many packs are looked through at once. The next is paired like any other instruction, and its
/// operands in their turn.
constexpr size_t MaxPacks = 16;

bool sameOperation(const Instruction &A, const Instruction &B) {
  return A.Op == B.Op || A.Op->Stem == B.Op->Stem;
}

/// Passes turn a phi into a select, and a value into a phi of its copies.
bool isChoice(const Instruction &I) { return I.is(Role::Phi) || I.is(Role::Select); }

/// An instruction that passes leave in its block, such as a store, a call or a phi.
bool isEffect(const Instruction &I) {
  return !I.is(Unit::Meta) &&
         (!resultOf(I).Count || I.is(Role::Call) || I.has(Trait::Atomic) || I.is(Role::Phi));
}

std::optional<llvm::StringRef> keyOfEffect(const Instruction &I) {
  return isEffect(I) ? std::optional(I.Op->Stem) : std::nullopt;
}

/// The successors in the order that the branches name them, which a change of layout keeps.
llvm::SmallVector<BlockId, 2> waysOutOf(const Function &F, BlockId B) {
  if (F.WrittenAs != Form::Ir || F.Blocks[B].empty())
    return F.Blocks[B].Successors;
  llvm::SmallVector<BlockId, 2> Ways;
  for (const Operand &O : F.body(B).back().Operands)
    if (O.Is == Operand::Kind::Block)
      Ways.push_back(O.Value);
  return Ways;
}

size_t workIn(const Function &F, BlockId B) {
  return llvm::count_if(F.body(B), [](const Instruction &I) { return !isEffect(I); });
}

bool onlyForwards(const Block &B) { return B.Predecessors.size() == 1 && B.Successors.size() == 1; }

/// Passes that merge stores pack their values together.
bool onlyPacks(const Instruction &I) {
  static const OpcodeTable<bool> Packs(
      [](const Opcode &Op) { return Op.matches("REG_SEQUENCE INSERT_SUBREG insertelement"); });
  return Packs[*I.Op];
}

/// The instructions whose results \p Users read, in the order of the operands.
llvm::SmallVector<const Instruction *> originsOf(llvm::ArrayRef<const Instruction *> Users,
                                                 const Values &Uses) {
  llvm::SmallVector<const Instruction *> Origins, Readers(Users);
  for (size_t Next = 0; Next < Readers.size(); ++Next)
    for (const Operand &O : virtualReads(*Readers[Next]))
      if (const Instruction *Origin = Uses.originOf(O.Reg)) {
        bool Unpacks = onlyPacks(*Origin) && Readers.size() < MaxPacks * Users.size();
        (Unpacks ? Readers : Origins).push_back(Origin);
      }
  return Origins;
}

} // namespace

Counterparts::Counterparts(Context &Before, Context &After)
    : Old(Before.function()), New(After.function()), OldValues(Before.get<Values>()),
      NewValues(After.get<Values>()), LaterBlocks(Old.Blocks.size(), NoBlock),
      EarlierBlocks(New.Blocks.size(), NoBlock), Heirs(Old.Instructions.size()),
      Survives(Old.Instructions.size()), Unfollowed(Survives) {
  bool IsIr = Old.WrittenAs == Form::Ir;
  std::vector<Pair> Known = IsIr ? pairsByName() : pairsByNumber();
  if (IsIr)
    pairBlocksByName();
  pairBlocks(0, 0);
  for (auto [Earlier, Later] : Known) {
    if (!sameOperation(*Earlier, *Later))
      continue;
    Survives[Old.idOf(*Earlier)] = true;
    Heirs[Old.idOf(*Earlier)].push_back(New.idOf(*Later));
    if (Earlier->is(Role::Phi) || Earlier->Op->isStructuredControlFlow())
      pairBlocks(Earlier->Block, Later->Block);
  }
  pairBlocksByEdges();
  pairEffectsInOrder();
  pairBlocksByEdges();
  for (BlockId B : Old.Order)
    if (LaterBlocks[B] != NoBlock)
      pairEffectsOf(B, LaterBlocks[B]);
  for (auto [Earlier, Later] : Known)
    pairOperands(Earlier, Later);
  follow();
  pairBlocksByContents();
  Inheritances.resize(New.Instructions.size());
  for (llvm::ArrayRef<InstrId> Some : Heirs)
    for (InstrId Heir : Some)
      ++Inheritances[Heir];
}

std::vector<Counterparts::Pair> Counterparts::pairsByName() const {
  llvm::DenseMap<llvm::StringRef, unsigned> Numbers(New.VirtualNames.size());
  for (auto [Number, Name] : New.VirtualNames)
    Numbers[Name] = Number;
  std::vector<Pair> Pairs;
  for (auto [Number, Name] : Old.VirtualNames)
    if (auto Found = Numbers.find(Name); Found != Numbers.end())
      Pairs.emplace_back(OldValues.definitionOf(Number), NewValues.definitionOf(Found->second));
  return Pairs;
}

/// LLVM renumbers the registers of a file that was written by hand. Few instructions then look as
/// they did, and only names count.
std::vector<Counterparts::Pair> Counterparts::pairsByNumber() const {
  std::vector<Pair> Pairs;
  size_t Alike = 0;
  for (const Instruction &Earlier : Old.Instructions) {
    const Instruction *Later = NewValues.definitionOf(resultOf(Earlier));
    if (!Later || OldValues.definitionOf(resultOf(Earlier)) != &Earlier)
      continue;
    Pairs.emplace_back(&Earlier, Later);
    Alike += sameOperation(Earlier, *Later) &&
             (virtualReads(Earlier).empty() ||
              llvm::any_of(virtualReads(Earlier),
                           [&](const Operand &O) { return Later->reads(O.Reg.First); }));
  }
  if (Alike * 2 < Pairs.size())
    llvm::erase_if(Pairs, [&](Pair P) {
      return !Old.VirtualNames.contains(resultOf(*P.first).virtualNumber());
    });
  return Pairs;
}

void Counterparts::pairBlocks(BlockId Earlier, BlockId Later) {
  if (LaterBlocks[Earlier] != NoBlock || EarlierBlocks[Later] != NoBlock)
    return;
  LaterBlocks[Earlier] = Later;
  EarlierBlocks[Later] = Earlier;
  UnexploredBlocks.push_back(Earlier);
}

void Counterparts::pairBlocksByName() {
  llvm::DenseMap<llvm::StringRef, BlockId> Ids(New.Blocks.size());
  for (const Block &B : New.Blocks)
    if (!B.IrName.empty())
      Ids[B.IrName] = B.Id;
  for (const Block &B : Old.Blocks)
    if (auto Found = Ids.find(B.IrName); Found != Ids.end())
      pairBlocks(B.Id, Found->second);
}

/// Steps over a block that only one side has on an edge, such as a new preheader.
void Counterparts::pairBlocksByEdges() {
  while (!UnexploredBlocks.empty()) {
    BlockId From = UnexploredBlocks.back();
    UnexploredBlocks.pop_back();
    auto OldWays = waysOutOf(Old, From), NewWays = waysOutOf(New, LaterBlocks[From]);
    if (OldWays.size() != NewWays.size())
      continue;
    for (auto [OldWay, NewWay] : llvm::zip(OldWays, NewWays)) {
      const Block *Earlier = &Old.Blocks[OldWay], *Later = &New.Blocks[NewWay];
      if (onlyForwards(*Later) && !onlyForwards(*Earlier))
        Later = &New.Blocks[Later->Successors.front()];
      else if (onlyForwards(*Earlier) && !onlyForwards(*Later))
        Earlier = &Old.Blocks[Earlier->Successors.front()];
      if (Earlier->IrName == Later->IrName &&
          Earlier->Successors.size() == Later->Successors.size())
        pairBlocks(Earlier->Id, Later->Id);
    }
  }
}

/// This works where the flow graph has changed, as long as no effect was added or removed.
void Counterparts::pairEffectsInOrder() {
  // Branches and phis do not outlast the merging and splitting of blocks.
  std::optional<Peers> Effects = pairInOrder(Old, New, [](const Instruction &I) {
    return I.find(Operand::Kind::Block) ? std::nullopt : keyOfEffect(I);
  });
  if (!Effects)
    return;
  for (auto [A, B] : Effects->pairs()) {
    if (LaterBlocks[A->Block] != NoBlock)
      continue;
    if (Old.Blocks[A->Block].IrName == New.Blocks[B->Block].IrName)
      pairBlocks(A->Block, B->Block);
    Pending.emplace_back(A, B);
  }
}

/// Effects of one opcode are paired in order, if there are as many as before. The rest were
/// merged or rewritten, and are taken together as one user.
void Counterparts::pairEffectsOf(BlockId Earlier, BlockId Later) {
  Peers Rest;
  for (const Peers &Effects : peersByKey(Old.body(Earlier), New.body(Later), keyOfEffect)) {
    if (!Effects.areAsMany()) {
      Rest.Were.append(Effects.Were);
      Rest.Are.append(Effects.Are);
      continue;
    }
    for (auto [A, B] : Effects.pairs())
      Pending.emplace_back(A, B);
  }
  // A phi that is gone may just have been dead.
  for (auto *Other : {&Rest.Were, &Rest.Are})
    llvm::erase_if(*Other, [](const Instruction *I) { return I->is(Role::Phi); });
  pairOperands(Rest.Were, Rest.Are);
}

/// A block without a name is matched with one that holds the heirs of its instructions and no more.
void Counterparts::pairBlocksByContents() {
  for (const Block &B : Old.Blocks) {
    if (LaterBlocks[B.Id] != NoBlock || !B.IrName.empty())
      continue;
    llvm::SmallVector<BlockId> Homes;
    for (InstrId Id : B.ids())
      for (InstrId Heir : Heirs[Id])
        Homes.push_back(New[Heir].Block);
    if (!Homes.empty() && llvm::all_equal(Homes) && workIn(Old, B.Id) == workIn(New, Homes.front()))
      pairBlocks(B.Id, Homes.front());
  }
}

/// Operands may have been swapped or folded, so they are paired by opcode and not by position.
void Counterparts::pairOperands(llvm::ArrayRef<const Instruction *> Earlier,
                                llvm::ArrayRef<const Instruction *> Later) {
  llvm::SmallVector<const Instruction *> Were = originsOf(Earlier, OldValues);
  if (llvm::all_of(Were, [&](const Instruction *I) { return Survives[Old.idOf(*I)]; }))
    return;
  llvm::SmallVector<const Instruction *> Are = originsOf(Later, NewValues);
  std::reverse(Are.begin(), Are.end());
  auto Take = [&](auto Fits) -> const Instruction * {
    auto Found = std::find_if(Are.rbegin(), Are.rend(), Fits);
    if (Found == Are.rend())
      return nullptr;
    const Instruction *Taken = *Found;
    Are.erase(std::prev(Found.base()));
    return Taken;
  };
  llvm::erase_if(Were, [&](const Instruction *Was) {
    InstrId Id = Old.idOf(*Was);
    if (Survives[Id])
      Take([&](const Instruction *Is) { return New.idOf(*Is) == Heirs[Id].front(); });
    return Survives[Id];
  });
  llvm::erase_if(Were, [&](const Instruction *Was) {
    const Instruction *Heir = Take([&](const Instruction *Is) { return sameOperation(*Was, *Is); });
    if (Heir)
      Pending.emplace_back(Was, Heir);
    return Heir;
  });
  if (Were.size() == 1 && Are.size() == 1)
    Pending.emplace_back(Were.front(), Are.front());
}

void Counterparts::follow() {
  while (!Pending.empty()) {
    auto [Earlier, Later] = Pending.back();
    Pending.pop_back();
    llvm::SmallVector<InstrId, 1> &Known = Heirs[Old.idOf(*Earlier)];
    if (Survives[Old.idOf(*Earlier)] || llvm::is_contained(Known, New.idOf(*Later)))
      continue;
    if (Known.size() == MaxHeirs) {
      leaveUnfollowed(Earlier);
      continue;
    }
    if (sameOperation(*Earlier, *Later) || (isChoice(*Earlier) && isChoice(*Later))) {
      Known.push_back(New.idOf(*Later));
      pairOperands(Earlier, Later);
      continue;
    }
    if (!Tried.insert({Earlier, Later}).second)
      continue;
    if (++Attempts[Earlier] <= MaxChoices)
      followChange(Earlier, Later);
    else
      leaveUnfollowed(Earlier);
  }
}

/// What only \p Earlier could have led to is not followed either.
void Counterparts::leaveUnfollowed(const Instruction *Earlier) {
  for (llvm::SmallVector<const Instruction *> Left = {Earlier}; !Left.empty();)
    if (InstrId Id = Old.idOf(*Left.pop_back_val()); !Survives[Id] && !Unfollowed[Id]) {
      Unfollowed[Id] = true;
      Left.append(originsOf(&Old[Id], OldValues));
    }
}

/// For two instructions of different opcodes. If one is a phi or a select, the other may be one of
/// its choices. If not, a pass rewrote the instruction, and its operands may still be matched.
void Counterparts::followChange(const Instruction *Earlier, const Instruction *Later) {
  const Instruction *Choice = isChoice(*Later) ? Later : isChoice(*Earlier) ? Earlier : nullptr;
  if (!Choice)
    return pairOperands(Earlier, Later);
  for (const Instruction *Way : originsOf(Choice, Choice == Later ? NewValues : OldValues))
    Pending.push_back(Choice == Later ? Pair(Earlier, Way) : Pair(Way, Later));
}

bool Counterparts::readsTheSame(const Instruction &Earlier, const Instruction &Later) const {
  llvm::SmallVector<const Instruction *> Are = originsOf(&Later, NewValues);
  return llvm::all_of(originsOf(&Earlier, OldValues), [&](const Instruction *Was) {
    llvm::ArrayRef<InstrId> Known = Heirs[Old.idOf(*Was)];
    return Known.empty() || (Was->is(Role::Copy) && Was->find(Operand::Kind::Immediate)) ||
           llvm::any_of(Known, [&](InstrId Heir) { return llvm::is_contained(Are, &New[Heir]); });
  });
}

/// The signs are that the condition has lost a user, and the graph an edge. A branch that became a
/// select, or whose arms had the same operation hoisted, shows them too and does not count.
bool Counterparts::wasDecided(const Instruction &Branch) const {
  Register Condition = Branch.Operands.empty() ? Register() : Branch.Operands.front().Reg;
  const Instruction *Test = OldValues.definitionOf(Condition);
  if (!Test || Old.WrittenAs != Form::Ir)
    return false;
  size_t UsersLeft = 0, LivingArms = 0;
  for (InstrId Heir : Heirs[Old.idOf(*Test)])
    if (Survives[Old.idOf(*Test)] || !Old.VirtualNames.contains(Condition.virtualNumber()))
      UsersLeft += NewValues.usersOf(resultOf(New[Heir])).size();
  auto BecameSelect = [&](InstrId Id) {
    return Old[Id].is(Role::Phi) && !Heirs[Id].empty() && New[Heirs[Id].front()].is(Role::Select) &&
           !isShared(Heirs[Id].front());
  };
  auto LivesOn = [&](InstrId Id) {
    return !Heirs[Id].empty() && crossLaneOf(Old, Old[Id]) &&
           readsTheSame(Old[Id], New[Heirs[Id].front()]);
  };
  bool LostEdge = false;
  for (BlockId To : Old.Blocks[Branch.Block].Successors) {
    const Block &Arm = Old.Blocks[To];
    const Block &Join = Arm.Predecessors.size() == 1 && Arm.Successors.size() == 1
                            ? Old.Blocks[Arm.Successors.front()]
                            : Arm;
    if (llvm::any_of(Join.ids(), BecameSelect))
      return false;
    LostEdge |= LaterBlocks[To] == NoBlock ||
                New.Blocks[LaterBlocks[To]].Predecessors.size() < Arm.Predecessors.size();
    LivingArms += Arm.Predecessors.size() == 1 && llvm::any_of(Arm.ids(), LivesOn);
  }
  return UsersLeft < OldValues.usersOf(Condition).size() && LostEdge && LivingArms < 2;
}

} // namespace amdgpulint
