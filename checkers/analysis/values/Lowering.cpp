/// \file
/// Lowers blocks, phis and control flow, and hands each other instruction to its kind.
///
/// Structured control flow means what its masks will: `SI_END_CF` and `SI_ELSE` widen `exec` at the
/// start of their block. A vector phi is two copies, one at the end of each predecessor under that
/// block's mask, and one after the widening.
#include "checkers/analysis/values/Lowering.h"

#include "checkers/analysis/values/Observation.h"
#include "checkers/analysis/values/WholeWave.h"
#include "checkers/model/semantics/Arithmetic.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint::values {
namespace {

using enum Micro;

class Lowerer {
public:
  Lowerer(const Function &F, const Snapshots &Both, const CalleeWrites &Callees)
      : E(F, Both), F(F), Callees(Callees), WholeWave(awaitsWholeWave(F)),
        Incoming(F.Blocks.size()) {}

  Program run() {
    if (F.Instructions.empty())
      E.refuse("it has no code");
    survey();
    for (const Block &B : F.Blocks)
      if (E.Made.Obstacle.empty())
        lowerBlock(B);
    E.Made.BlockStarts.push_back(E.Made.Steps.size());
    return std::move(E.Made);
  }

private:
  /// What a predecessor has to copy for a phi.
  struct PhiSource {
    InstrId Phi;
    const Operand *Value;
  };

  void survey() {
    for (const Instruction &I : F.Instructions) {
      if (I.Op->Stem == "SI_SPILL_S32_TO_VGPR" && I.Operands.front().Reg.isVirtual())
        SpillHolders.insert(I.Operands.front().Reg.First);
      if (!I.is(Role::Phi) || I.results().empty())
        continue;
      for (unsigned Count = I.Operands.front().Reg.Count; Count--;)
        PhiSlots[F.idOf(I)].push_back(E.variable());
      for (auto Pairs = I.sources(); Pairs.size() >= 2; Pairs = Pairs.drop_front(2))
        if (Pairs[1].Is == Operand::Kind::Block)
          Incoming[Pairs[1].Value].push_back({F.idOf(I), &Pairs[0]});
    }
  }

  void lowerBlock(const Block &B) {
    E.Made.BlockStarts.push_back(E.Made.Steps.size());
    E.begin(std::min<InstrId>(B.Begin, F.Instructions.size() - 1));
    E.act(Action::Enter, {.Constant = B.Id});
    llvm::ArrayRef<Instruction> Body = F.body(B.Id);
    if (B.Id == 0 && !E.isEarlier() && F.hasPreloadProlog() && !E.Earlier.hasPreloadProlog())
      Body = {};
    Hoisted.clear();
    IsIndexing = false;
    receivePhis(Body, /*OfLanes=*/false);
    for (const Instruction &I : Body)
      if (startsBlock(I))
        hoist(I);
    receivePhis(Body, /*OfLanes=*/true);

    llvm::BitVector SetsScc = sccWritersThatMatter(Body);
    SentVectors = SentScalars = false;
    for (auto [Index, I] : llvm::enumerate(Body)) {
      bool Jumps = I.Op->isBranch() && !I.is(Unit::Meta);
      if (Jumps || narrowsMask(I) || I.Op->Name.ends_with("_term"))
        sendPhis(B, /*OfLanes=*/true);
      if (Jumps)
        leave(B);
      if (!I.is(Role::Phi) && !I.IsFromInlineAsm &&
          (I.is(Role::Else) || !llvm::is_contained(Hoisted, &I)))
        lowerInstruction(I, SetsScc[Index]);
    }
    leave(B);
    // The hardware knows nothing of successors.
    if (E.isEarlier() && !endsInInlineAsm(B) ? llvm::is_contained(B.Successors, B.Id + 1)
                                             : B.Id + 1 < F.Blocks.size())
      return;
    // The last block of a shader runs on into an epilogue, which is appended later.
    if (const Instruction *Return = B.Id + 1 == F.Blocks.size() ? shadersReturn() : nullptr)
      lowerReturn(E, *Return);
    stop(Ending::Cut);
  }

  void stop(Ending How, Slot Unless = slot::Zero) {
    E.act(Action::Stop, {.Detail = static_cast<uint16_t>(How), .A = Unless});
  }

  bool endsInInlineAsm(const Block &B) const { return !B.empty() && F[B.End - 1].IsFromInlineAsm; }

  static bool narrowsMask(const Instruction &I) {
    return I.is(Role::If) || I.is(Role::Else) || I.is(Role::Loop) || I.is(Role::KillLanes);
  }

  const Instruction *shadersReturn() const {
    if (E.isEarlier())
      return nullptr;
    auto Found = llvm::find_if(E.Earlier.Instructions, [](const Instruction &I) {
      return I.Op->Stem == "SI_RETURN_TO_EPILOG" &&
             llvm::none_of(I.Operands, [](const Operand &O) { return O.Reg.isVirtual(); });
    });
    return Found == E.Earlier.Instructions.end() ? nullptr : &*Found;
  }

  bool startsBlock(const Instruction &I) const {
    if (behaviourOf(*I.Op) == Behaviour::WakeAllLanes)
      return true;
    if (!I.is(Role::EndIf) && !I.is(Role::Else) && behaviourOf(*I.Op) != Behaviour::InitExec)
      return false;
    if (I.sources().empty())
      return false;
    Register Mask = I.sources().front().Reg;
    return llvm::none_of(F.before(I), [&](const Instruction &Other) {
      return !Other.is(Role::Phi) && !Other.results().empty() &&
             Other.Operands.front().Reg.overlaps(Mask);
    });
  }

  void hoist(const Instruction &I) {
    Hoisted.push_back(&I);
    if (!I.is(Role::Else))
      return lowerInstruction(I, false);
    E.begin(F.idOf(I));
    enterElse(I);
  }

  void enterElse(const Instruction &I) {
    ThenLanes = {E.variable(), E.variable()};
    E.writeSlot(ThenLanes.Low, E.exec().Low);
    E.writeSlot(ThenLanes.High, E.exec().High);
    E.writeExec(both(Or, E.exec(), E.readMask(I.sources().front())));
    E.commit();
  }

  void receivePhis(llvm::ArrayRef<Instruction> Body, bool OfLanes) {
    for (const Instruction &I : Body) {
      if (!I.is(Role::Phi) || I.results().empty() || I.Operands.front().Reg.isPerLane() != OfLanes)
        continue;
      E.begin(F.idOf(I));
      Slots Values = PhiSlots[F.idOf(I)];
      // No copy brings the lanes that are off, yet whole-wave code would read them.
      bool IsWholeWave = OfLanes && isWholeWave(I);
      if (IsWholeWave)
        for (Slot &Value : Values)
          Value = E.emit(Select, E.laneBit(E.exec()), Value, slot::Undefined);
      E.writeAll(I.Operands.front(), Values, IsWholeWave);
      E.commit();
    }
  }

  void sendPhis(const Block &B, bool OfLanes) {
    if (std::exchange(OfLanes ? SentVectors : SentScalars, true))
      return;
    for (auto [Phi, Value] : Incoming[B.Id]) {
      const Operand &Result = F[Phi].Operands.front();
      if (Result.Reg.isPerLane() != OfLanes)
        continue;
      E.Made.CopiesLanesToScalars |= !OfLanes && Value->Reg.isPerLane();
      E.begin(Phi);
      for (auto [Index, To] : llvm::enumerate(PhiSlots[Phi]))
        E.writeSlot(To, E.read(*Value, Index), OfLanes);
      E.commit();
    }
  }

  /// What has to happen before the first branch of a block, or at its end.
  void leave(const Block &B) {
    sendPhis(B, /*OfLanes=*/true);
    sendPhis(B, /*OfLanes=*/false);
    if (const Instruction *I = std::exchange(Skip, nullptr)) {
      E.begin(F.idOf(*I));
      jump(*I, I->is(Role::Loop) ? Action::JumpUnlessZero : Action::JumpIfZero, E.exec());
    }
  }

  void jump(const Instruction &I, Action When, SlotPair Value = {}) {
    const Operand *Target = I.find(Operand::Kind::Block);
    const auto &Successors = F.Blocks[I.Block].Successors;
    if (!Target && (!I.is(Role::IndirectJump) || Successors.size() != 1))
      return E.refuse(I);
    E.act(When, {.A = Value.Low,
                 .B = Value.High,
                 .Constant = static_cast<uint32_t>(Target ? Target->Value : Successors.front())});
  }

  /// Most writes of SCC are by-products, which a later one in the block replaces unread.
  static llvm::BitVector sccWritersThatMatter(llvm::ArrayRef<Instruction> Body) {
    llvm::BitVector Matters(Body.size());
    bool IsNeeded = true;
    for (size_t Index = Body.size(); Index--;) {
      const Instruction &I = Body[Index];
      Matters[Index] = IsNeeded;
      const Arithmetic *Means =
          I.is(Unit::Salu) && !I.IsFromInlineAsm ? Arithmetic::of(*I.Op) : nullptr;
      if (Means && (Means->TestsResult || Means->Computes.Flag || Means->HoldsFor))
        IsNeeded = false;
      IsNeeded |= (Means && Means->Sources.back() == ValueType::Bit) || I.is(Role::BranchScc) ||
                  I.is(Role::Select) || I.reads(cell::Scc);
    }
    return Matters;
  }

  bool isWholeWave(const Instruction &I) const {
    return !WholeWave.empty() && WholeWave[F.idOf(I)];
  }

  SlotPair both(Micro Op, SlotPair A, SlotPair B) {
    return {E.emit(Op, A.Low, B.Low), E.isWave64() ? E.emit(Op, A.High, B.High) : slot::Zero};
  }

  void lowerInstruction(const Instruction &I, bool SetsScc) {
    Behaviour Kind = behaviourOf(*I.Op);
    if (Kind == Behaviour::Nothing)
      return;
    E.begin(F.idOf(I));
    if (Kind == Behaviour::SetIndex || Kind == Behaviour::EndIndex)
      IsIndexing = Kind == Behaviour::SetIndex;
    // Up to release 13 an indexed read has no opcode of its own.
    if (IsIndexing && I.Op->Stem == "V_MOV_B32" && Kind == Behaviour::Computes && I.reads(cell::M0))
      Kind = Behaviour::IndexedRead;
    if (isInWrongIndexMode(I, Kind)) {
      E.writeAll(I.Operands.front(), {});
      return E.commit();
    }
    std::optional<SlotPair> Saved;
    if (isWholeWave(I) && Kind != Behaviour::SetInactive)
      Saved = E.enableAllLanes();
    dispatch(I, Kind, SetsScc);
    E.commit();
    if (Saved) {
      E.writeExec(*Saved);
      E.commit();
    }
  }

  /// The mode adds the index to the registers of any vector instruction, and to none outside it.
  bool isInWrongIndexMode(const Instruction &I, Behaviour Kind) const {
    if (IsIndexing)
      return I.is(Unit::Valu) && !I.reads(cell::M0) && !I.results().empty() &&
             I.Operands.front().Reg.isPerLane();
    return Kind == Behaviour::IndexedRead && I.Op->Name.ends_with("_indirect_read") &&
           !I.results().empty();
  }

  void dispatch(const Instruction &I, Behaviour Kind, bool SetsScc) {
    switch (Kind) {
      using enum Behaviour;
    case Unknown:
      return E.refuse(I.Op->isGeneric() ? "its instructions are not selected yet"
                                        : "what " + I.Op->Stem + " does is not known");
    case Computes:
    case Dual:
      return lowerArithmetic(E, I, Kind, SetsScc);
    case Transfers:
      return lowerTransfer(E, I);
    case ByRole:
      return lowerByRole(I);
    case Opaque:
    case OpaqueAcrossLanes:
    case ImageRead:
      return lowerOpaque(E, I, Kind);
    case Effect:
    case Export:
    case Barrier:
    case SetMode:
    case Placeholder:
    case InlineAsm:
      return lowerEffect(E, I, Kind);
    case Trap:
      return lowerTrap(I);
    case Lifetime:
      return lowerLifetime(I);
    case InitExec:
      return lowerInitExec(I);
    case WakeAllLanes:
      if (!I.results().empty())
        E.writeMask(I.Operands.front(), E.exec());
      return E.writeExec({E.constant(~0U), E.constant(~0U)});
    case EndIndex:
      return;
    case LiveMask:
      if (!I.results().empty())
        E.writeMask(I.Operands.front(), {slot::LiveLow, slot::LiveHigh});
      return;
    case EndIfNoLanes:
      return stop(Ending::Returned, E.slotOf(cell::Scc));
    default:
      return lowerMove(E, I, Kind);
    }
  }

  /// It does not trap with no lane active, and a debugger's trap comes back.
  void lowerTrap(const Instruction &I) {
    constexpr int64_t ForDebugger = 3;
    if (I.sources().empty() || I.sources().front().Value != ForDebugger)
      stop(Ending::Trapped, E.emit(Equal, E.emit(Or, E.exec().Low, E.exec().High)));
  }

  void lowerLifetime(const Instruction &I) {
    const Operand *Object = I.find(Operand::Kind::StackSlot);
    auto Address = Object && E.isEarlier() ? E.Stack.addressOf(F, Object->Value) : std::nullopt;
    if (auto Index = Address ? E.Stack.objectAt(*Address) : std::nullopt)
      E.act(Action::Lifetime, {.Detail = I.Op->Stem.ends_with("START"), .Constant = *Index});
  }

  void lowerInitExec(const Instruction &I) {
    llvm::ArrayRef<Operand> Given = I.sources();
    if (Given.empty())
      return E.refuse(I);
    if (Given.size() == 1)
      return E.writeExec(E.readMask(Given[0]));
    // A field of an argument holds the number of lanes.
    Slot Count = E.emit(Field, E.read(Given[0]), E.read(Given[1]), E.constant(7));
    Slot All = E.constant(~0U), IsFull = E.emit(Equal, Count, E.constant(E.Shape.Size));
    // More than the wave has would be undefined.
    Count = E.emit(And, Count, E.constant(E.Shape.Size - 1));
    auto Half = [&](Micro Shift) {
      return E.emit(Select, IsFull, All, E.emit(Xor, E.emit(Shift, All, All, Count), All));
    };
    E.writeExec({Half(ShlLow), Half(ShlHigh)});
  }

  void lowerKill(const Instruction &I) {
    llvm::ArrayRef<Operand> Given = I.sources();
    if (Given.size() < 2)
      return E.refuse(I);
    SlotPair Killed;
    if (Given.size() == 2) {
      // The second operand is the value of the first that kills.
      Killed = both(Given[1].Value ? And : AndNot, E.exec(), E.readMask(Given[0]));
    } else {
      // `ISD::CondCode` has the relations in another order, and says when the lane lives.
      int64_t Code = Given[2].Value;
      uint8_t Lives = (Code & 1 ? relation::Equal : 0) | (Code & 2 ? relation::Greater : 0) |
                      (Code & 4 ? relation::Less : 0) | (Code & 8 ? relation::Unordered : 0);
      Killed = E.ballot(compareFloats(E, E.read(Given[0]), E.read(Given[1]), Lives ^ 15));
    }
    SlotPair Live = both(AndNot, {slot::LiveLow, slot::LiveHigh}, Killed);
    E.writeSlot(slot::LiveLow, Live.Low);
    E.writeSlot(slot::LiveHigh, Live.High);
    E.writeExec(both(AndNot, E.exec(), Killed));
  }

  void lowerUndefined(const Instruction &I) {
    // For a physical register there is no code.
    if (I.results().empty() || (!E.isEarlier() && !I.Operands.front().Reg.isVirtual()))
      return;
    const Operand &Result = I.Operands.front();
    E.writeAll(Result, {}, SpillHolders.contains(Result.Reg.First));
  }

  void lowerStructured(const Instruction &I) {
    llvm::ArrayRef<Operand> Given = I.sources();
    bool HasResult = !I.is(Role::Loop) && !I.is(Role::EndIf) && !I.is(Role::LeaveWholeWave);
    if (Given.size() < 1U + I.is(Role::IfBreak) || (HasResult && I.results().empty()))
      return E.refuse(I);
    const Operand &Result = I.Operands.front();
    SlotPair Mask = E.readMask(Given[0]), Exec = E.exec();
    switch (I.Op->Does) {
    case Role::If:
      E.writeMask(Result, both(AndNot, Exec, Mask));
      E.writeExec(both(And, Exec, Mask));
      Skip = &I;
      return;
    case Role::Else:
      if (!llvm::is_contained(Hoisted, &I))
        enterElse(I);
      E.writeMask(Result, both(And, Exec, ThenLanes));
      E.writeExec(both(AndNot, Exec, ThenLanes));
      Skip = &I;
      return;
    case Role::Loop:
      Skip = &I;
      return E.writeExec(both(AndNot, Exec, Mask));
    case Role::IfBreak:
      return E.writeMask(Result, both(Or, both(And, Exec, Mask), E.readMask(Given[1])));
    case Role::EndIf:
      return E.writeExec(both(Or, Exec, Mask));
    case Role::LeaveWholeWave:
      return E.writeExec(Mask);
    default:
      E.writeMask(Result, Exec);
      return E.writeExec(I.is(Role::EnterWholeWave) ? SlotPair{E.constant(~0U), E.constant(~0U)}
                                                    : both(Quads, Exec, {}));
    }
  }

  void lowerByRole(const Instruction &I) {
    Action When = I.Op->branchesIfZero() ? Action::JumpIfZero : Action::JumpUnlessZero;
    switch (I.Op->Does) {
      using enum Role;
    case Undef:
      return lowerUndefined(I);
    case Spill:
    case Reload:
      return lowerSpill(E, I);
    case Swap:
    case ReadLane:
    case WriteLane:
    case ReadFirstLane:
      return lowerLaneMove(E, I);
    case If:
    case Else:
    case Loop:
    case IfBreak:
    case EndIf:
    case EnterWholeWave:
    case EnterWholeQuad:
    case LeaveWholeWave:
      return lowerStructured(I);
    case KillLanes:
      return lowerKill(I);
    case Branch:
      return jump(I, Action::JumpIfZero);
    case BranchExecZero:
    case BranchExecNonZero:
      return jump(I, When, E.exec());
    case BranchVccZero:
    case BranchVccNonZero:
      return jump(I, When,
                  isUndefined(I) ? SlotPair{slot::Undefined}
                                 : E.readMask(E.maskRegister(cell::Vcc)));
    case BranchScc:
      return jump(I, When, {isUndefined(I) ? slot::Undefined : E.slotOf(cell::Scc)});
    case BranchOther:
      return jump(I, Action::JumpIfZero, {slot::Undefined});
    case IndirectJump:
      return F.isReturn(I) ? lowerReturn(E, I) : jump(I, Action::JumpIfZero);
    case Call:
    case TailCall:
      return lowerCall(E, I, Callees);
    case Return:
    case EndProgram:
      return lowerReturn(E, I);
    default:
      return E.refuse("what " + I.Op->Stem + " does is not known");
    }
  }

  bool isUndefined(const Instruction &Branch) const {
    return E.isEarlier() && Branch.Operands.back().IsUndef;
  }

  Emitter E;
  const Function &F;
  const CalleeWrites &Callees;
  llvm::BitVector WholeWave;
  /// By predecessor.
  std::vector<llvm::SmallVector<PhiSource, 0>> Incoming;
  llvm::DenseMap<InstrId, Slots> PhiSlots;
  /// The virtual registers whose lanes hold spilled scalars.
  llvm::DenseSet<Cell> SpillHolders;

  /// \name For the block in hand.
  /// @{
  llvm::SmallVector<const Instruction *, 2> Hoisted;
  SlotPair ThenLanes;
  /// Structured control flow whose branch is still to come.
  const Instruction *Skip = nullptr;
  bool SentVectors = false, SentScalars = false, IsIndexing = false;
  /// @}
};

} // namespace

Program lower(const Function &F, const Snapshots &Both, const CalleeWrites &Callees) {
  return Lowerer(F, Both, Callees).run();
}

} // namespace amdgpulint::values
