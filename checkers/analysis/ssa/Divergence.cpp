#include "checkers/analysis/ssa/Divergence.h"

#include "checkers/model/CrossLane.h"

#include "llvm/ADT/DenseMap.h"

#include <map>

namespace amdgpulint {
namespace {

enum class Spread : uint8_t { AsOperands, Uniform, Divergent, ByAddress };

Spread spreadOf(const Opcode &Op) {
  if (CrossLane Cross = crossLaneOf(Op); Cross && !Op.is(Role::Compare)) {
    if (Cross.IsUniform)
      return Spread::Uniform;
    if (Op.is(Unit::Image) || Op.matches("*wwm* *wqm* *WWM *WQM *.image.*"))
      return Spread::AsOperands;
    return Spread::Divergent;
  }
  if (Op.matches("load G_LOAD G_SEXTLOAD G_ZEXTLOAD") || Op.is(Unit::Buffer))
    return Op.has(Trait::Atomic) ? Spread::Divergent : Spread::ByAddress;
  if (Op.matches("llvm.amdgcn.if.break*"))
    return Spread::AsOperands;
  bool Differs =
      Op.is(Role::If) || Op.is(Role::Else) || Op.is(Role::Loop) || Op.is(Role::BranchExecZero) ||
      Op.is(Role::BranchExecNonZero) || (Op.has(Trait::Atomic) && !Op.is(Unit::Smem)) ||
      Op.is(Unit::Flat) || Op.is(Unit::Scratch) || Op.is(Unit::LdsParam) ||
      Op.is(Unit::InlineAsm) ||
      Op.matches("argument call invoke *.workitem.id.* *.mbcnt.* "
                 "*.interp.* *.lds.param.load *.lds.direct.load *.ps.live *.live.mask *.ds.bvh.* "
                 "*.init.whole.wave llvm.amdgcn.if* llvm.amdgcn.else* llvm.amdgcn.loop* "
                 "llvm.amdgcn.ds.f* V_MBCNT_* V_INTERP_* SI_PS_LIVE SI_LIVE_MASK "
                 "SI_NON_UNIFORM_* G_ATOMIC* G_AMDGPU_ATOMIC* G_AMDGPU_BUFFER_ATOMIC*");
  return Differs ? Spread::Divergent : Spread::AsOperands;
}

Spread spreadOf(const Function &F, const Instruction &I) {
  static const OpcodeTable<Spread> Table(spreadOf);
  Spread Kind = Table[operationOf(F, I)];
  if (Kind == Spread::ByAddress)
    return I.accesses(AddressSpace::Private) || I.accesses(AddressSpace::Generic)
               ? Spread::Divergent
               : Spread::AsOperands;
  // In IR the scalar bank marks a kernel's argument, `inreg` and an `=s` constraint.
  bool IsDeclared = F.WrittenAs == Form::Ir || I.is(Unit::InlineAsm);
  return IsDeclared && resultOf(I).isScalar() ? Spread::Uniform : Kind;
}

/// A vector instruction that reads a lane mask as a number sees the same in each lane.
bool readsPerLane(const Instruction &User, Register R) {
  return !R.isScalar() || !resultOf(User).isPerLane() ||
         llvm::any_of(User.Operands,
                      [&](const Operand &O) { return O.Reg == R && readsAsLaneMask(User, O); });
}

} // namespace

Divergence::Divergence(Context &Ctx, llvm::ArrayRef<InstrId> Decided)
    : F(Ctx.function()), Uses(Ctx.get<Values>()), Nest(Ctx.get<Loops>()),
      Meets(Ctx.get<Reconvergence>()), DivergentValues(F.VirtualRegisterCount),
      Marked(F.Instructions.size()), Joins(F.Blocks.size()), Branches(F.Blocks.size()),
      Exits(F.Blocks.size()) {
  for (InstrId Branch : Decided)
    Marked[Branch] = true;
  auto IsLaneRegister = [](const Operand &O) { return !O.Reg.isVirtual() && O.Reg.isPerLane(); };
  for (const Instruction &I : F.Instructions) {
    Spread Kind = spreadOf(F, I);
    if (Kind == Spread::Uniform)
      Marked[F.idOf(I)] = true;
    else if (Kind == Spread::Divergent || llvm::any_of(I.reads(), IsLaneRegister))
      markInstruction(I);
  }
  while (!Pending.empty()) {
    const Instruction &I = F[Pending.back()];
    Pending.pop_back();
    if (!I.is(Role::Phi) && I.find(Operand::Kind::Block))
      markBranch(I);
    for (const Operand &Result : virtualWrites(I)) {
      DivergentValues[Result.Reg.virtualNumber()] = true;
      for (InstrId User : Uses.usersOf(Result.Reg))
        if (!Marked[User] && readsPerLane(F[User], Result.Reg))
          markInstruction(F[User]);
    }
  }
}

void Divergence::markInstruction(const Instruction &I) {
  if (!Marked[F.idOf(I)])
    Pending.push_back(F.idOf(I));
  Marked[F.idOf(I)] = true;
}

void Divergence::markBranch(const Instruction &Branch) {
  BlockId B = Branch.Block;
  if (F.Blocks[B].Successors.size() < 2 || !F.Blocks[B].isReached())
    return;
  Branches[B] = F.idOf(Branch);
  BlockId Meeting = Meets.after(B);
  for (BlockId Header : Nest.around(B))
    if (!Nest.contains(Header, Meeting))
      markLoop(Header, F.idOf(Branch));
  markJoins(Branch);
}

/// Labels each block with the way that led to it. Where two labels meet, the block is a join and
/// starts a label of its own. With one way left open, only the meeting point is still to come.
void Divergence::markJoins(const Instruction &Branch) {
  BlockId Meeting = Meets.after(Branch.Block);
  llvm::SmallDenseMap<BlockId, BlockId> Labels;
  std::map<unsigned, BlockId> Open;
  auto Follow = [&](BlockId From, BlockId To, BlockId Label) {
    auto [Known, IsNew] = Labels.try_emplace(To, Label);
    if (!IsNew && Known->second != Label) {
      Known->second = To;
      markPhis(To);
    }
    if (To == Meeting)
      return;
    if (!F.isBackEdge(From, To))
      Open.emplace(F.Blocks[To].Rank, To);
    else if (Nest.contains(To, Branch.Block))
      markLoop(To, F.idOf(Branch));
  };
  for (BlockId To : F.Blocks[Branch.Block].Successors)
    Follow(Branch.Block, To, To);
  while (Open.size() > 1 && --StepsLeft >= 0) {
    BlockId B = Open.extract(Open.begin()).mapped();
    for (BlockId To : F.Blocks[B].Successors)
      Follow(B, To, Labels.lookup(B));
  }
  if (Meeting != NoBlock)
    markPhis(Meeting);
}

void Divergence::markPhis(BlockId B) {
  if (Joins[B])
    return;
  Joins[B] = true;
  for (const Instruction &I : F.body(B)) {
    if (!I.is(Role::Phi))
      continue;
    llvm::SmallVector<std::pair<Cell, int64_t>> Choices;
    for (const Operand &O : I.sources()) {
      const Instruction *Origin = Uses.originOf(O.Reg);
      if (O.Is != Operand::Kind::Block && !O.IsUndef && !(Origin && Origin->is(Role::Undef)))
        Choices.emplace_back(O.Reg.First, O.Value);
    }
    if (!llvm::all_equal(Choices))
      markInstruction(I);
  }
}

void Divergence::markLoop(BlockId Header, InstrId Exit) {
  if (Exits[Header])
    return;
  Exits[Header] = Exit;
  for (BlockId B : Nest.blocksOf(Header))
    for (const Instruction &I : F.body(B))
      for (InstrId User : Uses.usersOf(resultOf(I)))
        if (!Marked[User] && !Nest.contains(Header, F[User].Block))
          markInstruction(F[User]);
}

} // namespace amdgpulint
