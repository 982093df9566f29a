/// \file
/// In allocated code, a read of an undefined value looks like any other, so only three kinds of
/// value are followed: the mask of a compare, the key of a waterfall loop, and a counter. One has
/// to reach the read on every path, so a loop that can be skipped hides the fault.
#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Padding.h"
#include "checkers/analysis/ssa/LoopEscapes.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

/// The branch that ends \p B, if it tests whether `exec` is empty after lanes were taken out of it.
std::optional<InstrId> branchOnLanesLeft(const Function &F, const Block &B) {
  std::optional<InstrId> Branch;
  for (const Instruction &I : llvm::reverse(F.body(B.Id))) {
    if (I.is(Role::Loop))
      return F.idOf(I);
    if (I.is(Role::BranchExecZero) || I.is(Role::BranchExecNonZero))
      Branch = F.idOf(I);
    else if (!Branch && !I.Op->isBranch() && !I.is(Unit::Meta))
      break;
    else if (I.writes(cell::Exec))
      return I.is(Role::WriteExec) || (I.is(Role::Bitwise) &&
                                       (I.Op->Truth == truth::AndNotB || I.Op->Truth == truth::Xor))
                 ? Branch
                 : std::nullopt;
  }
  return std::nullopt;
}

/// A waterfall loop picks the first lane's value, and then looks for the lanes that share it.
bool picksKey(const Function &F, const Instruction &I) {
  if (!I.is(Role::ReadFirstLane) || I.sources().empty())
    return false;
  Cell Key = I.results().front().Reg.First;
  for (const Instruction &Next : llvm::ArrayRef(&I + 1, F.body(I.Block).end())) {
    if ((Next.is(Role::Compare) || Next.is(Role::CompareExec)) && Next.reads(Key) &&
        Next.reads(I.sources().front().Reg.First))
      return true;
    if (Next.writes(Key))
      break;
  }
  return false;
}

std::optional<LoopEscape::Kind> kindOf(const Function &F, const Instruction &I) {
  static const OpcodeTable<bool> Adds(
      [](const Opcode &Op) { return Op.matches("S_ADD_I32 S_ADD_U32 S_SUB_I32 S_ADDK_I32"); });
  if (I.is(Role::Compare))
    return LoopEscape::Kind::Mask;
  if (I.results().empty())
    return std::nullopt;
  if (Adds[*I.Op] && I.reads(I.results().front().Reg.First) && I.find(Operand::Kind::Immediate))
    return LoopEscape::Kind::Counter;
  return picksKey(F, I) ? std::optional(LoopEscape::Kind::Value) : std::nullopt;
}

/// The one instruction whose result \p Reader finds in \p C, perhaps after an AND with `exec`.
const Instruction *soleSourceOf(Context &Ctx, const Instruction &Reader, Cell C) {
  const Function &F = Ctx.function();
  for (const Instruction *I = &Reader;;) {
    Origins::Set Found = Ctx.get<Origins>().before(*I, {C});
    if (Found.size() != 1 || !Found.front().isComputed())
      return nullptr;
    I = &F[Found.front().By];
    if (I->writes().empty() || I->writes().begin()->Reg.First != Found.front().At.Where)
      return nullptr;
    llvm::ArrayRef<Operand> From = I->sources();
    if (!I->is(Role::Bitwise) || I->Op->Truth != truth::And || !I->reads(cell::Exec) ||
        From.size() != 2)
      return I;
    const Operand &Other = From[From.front().Reg.contains(cell::Exec)];
    if (!Other.isRead())
      return nullptr;
    C = Other.Reg.First;
  }
}

} // namespace

std::vector<LoopEscape> escapesInRegisters(Context &Ctx) {
  const Function &F = Ctx.function();
  const Loops &Nest = Ctx.get<Loops>();
  // By header, the branch by which lanes leave that loop.
  llvm::DenseMap<BlockId, InstrId> Exits;
  unsigned FirstRank = F.Order.size();
  for (BlockId B : F.Order) {
    std::optional<InstrId> Branch = branchOnLanesLeft(F, F.Blocks[B]);
    llvm::SmallVector<BlockId, 4> Around = Nest.around(B);
    if (!Branch || Around.empty() || llvm::all_of(F.Blocks[B].Successors, [&](BlockId To) {
          return Nest.contains(Around[0], To);
        }))
      continue;
    Exits.try_emplace(Around[0], *Branch);
    FirstRank = std::min(FirstRank, Nest.rankOf(Around[0]));
  }

  std::vector<LoopEscape> Escapes;
  llvm::DenseSet<const Instruction *> Reported;
  for (const Instruction &I : F.Instructions) {
    // `v_writelane` spills whatever a register holds.
    if (Nest.rankOf(I.Block) < FirstRank || Nest.rankOf(I.Block) == NoBlock || !I.Op->isVector() ||
        I.is(Role::WriteLane))
      continue;
    for (auto [Index, O] : llvm::enumerate(I.Operands)) {
      if (O.IsDef || O.Reg.First > cell::Vcc || !accessOf(I, O, F.Chip).Count)
        continue;
      const Instruction *Source = soleSourceOf(Ctx, I, O.Reg.First);
      if (!Source || Source->Block == I.Block || Reported.contains(Source))
        continue;
      for (BlockId Header : Nest.around(Source->Block)) {
        if (!Exits.contains(Header) || Nest.contains(Header, I.Block))
          continue;
        if (std::optional<LoopEscape::Kind> Is = kindOf(F, *Source);
            Is && !isOnlyPadding(Ctx, I, O)) {
          Reported.insert(Source);
          Escapes.push_back({*Is, Source->writes().begin()->Reg, F.idOf(*Source), Exits[Header],
                             F.idOf(I), static_cast<unsigned>(Index)});
        }
        break;
      }
    }
  }
  return Escapes;
}

} // namespace amdgpulint
