/// \file
/// In allocated code, a read of an undefined value looks like any other, so only three kinds of
/// value are followed: the mask of a compare, the key of a waterfall loop, and a counter. One has
/// to reach the read on every path, so a loop that can be skipped hides the fault.
#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ForwardFlow.h"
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
  for (const Instruction &Next : F.after(I)) {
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

/// Picks the few reads whose origin is worth asking for. The state is the scalar cells that, on
/// every path, were written in a divergent loop that has been left, or may be copies of such a
/// cell.
struct Suspects {
  using State = std::bitset<cell::Ttmp + 1>;
  /// Stands for every lane and stack slot.
  static constexpr Cell Spilled = cell::Ttmp;

  struct Loop {
    InstrId Exit;
    State Written;
  };
  const Loops &Nest;
  /// The divergent loops, by header.
  llvm::DenseMap<BlockId, Loop> Divergent;

  static bool mayCopy(const Instruction &I) {
    return I.is(Role::Copy) || I.is(Role::ReadLane) || I.is(Role::WriteLane) || I.is(Role::Spill) ||
           I.is(Role::Reload) || (I.is(Role::Bitwise) && I.Op->Truth == truth::And);
  }
  static void markWritten(State &Cells, const Instruction &I, bool Mark) {
    if (Mark && (I.is(Role::WriteLane) || I.is(Role::Spill)))
      Cells.set(Spilled);
    for (const Operand &O : I.Operands)
      if (O.IsDef && O.Reg.First < Spilled)
        for (Cell C = O.Reg.First; C < std::min(O.Reg.end(), Spilled); ++C)
          Cells[C] = Mark;
  }

  State entry() const { return {}; }
  void step(State &Now, const Instruction &I) const {
    if (Now.any())
      markWritten(Now, I, mayCopy(I) && llvm::any_of(I.reads(), [&](const Operand &O) {
                            return Now[std::min(O.Reg.First, Spilled)];
                          }));
  }
  bool follow(State &Now, BlockId From, BlockId To) const {
    if (BlockId Header = Nest.innermost(From);
        Header != NoBlock && Divergent.contains(Header) && !Nest.contains(Header, To))
      Now |= Divergent.at(Header).Written;
    return true;
  }
  bool join(State &Into, const State &From) const {
    State Old = Into;
    return (Into &= From) != Old;
  }
};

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
  Suspects Problem{Nest, llvm::DenseMap<BlockId, Suspects::Loop>()};
  for (BlockId B : F.Order) {
    std::optional<InstrId> Branch = branchOnLanesLeft(F, F.Blocks[B]);
    BlockId Header = Nest.innermost(B);
    if (!Branch || Header == NoBlock || Problem.Divergent.contains(Header) ||
        llvm::all_of(F.Blocks[B].Successors, [&](BlockId To) { return Nest.contains(Header, To); }))
      continue;
    Suspects::Loop &Found = Problem.Divergent[Header] = {*Branch};
    for (BlockId Inside : Nest.blocksOf(Header))
      for (const Instruction &I : F.body(Inside))
        if (kindOf(F, I) || (Suspects::mayCopy(I) && !I.reads().empty()) || I.is(Role::Reload))
          Suspects::markWritten(Found.Written, I, true);
  }
  if (Problem.Divergent.empty())
    return {};

  std::vector<LoopEscape> Escapes;
  llvm::DenseSet<const Instruction *> Reported;
  ForwardFlow(F, Problem).forEach([&](const Instruction &I, const Suspects::State &Now) {
    // `v_writelane` spills whatever a register holds.
    if (Now.none() || !I.Op->isVector() || I.is(Role::WriteLane))
      return;
    for (auto [Index, O] : llvm::enumerate(I.Operands)) {
      if (O.IsDef || O.Reg.First > cell::Vcc || !Now[O.Reg.First] || !accessOf(I, O, F.Chip).Count)
        continue;
      const Instruction *Source = soleSourceOf(Ctx, I, O.Reg.First);
      std::optional<LoopEscape::Kind> Is = Source ? kindOf(F, *Source) : std::nullopt;
      if (!Is || Reported.contains(Source))
        continue;
      llvm::SmallVector<BlockId, 4> Around = Nest.around(Source->Block);
      const BlockId *Left =
          llvm::find_if(Around, [&](BlockId H) { return Problem.Divergent.contains(H); });
      if (Left == Around.end() || Nest.contains(*Left, I.Block) || isOnlyPadding(Ctx, I, O))
        continue;
      Reported.insert(Source);
      Escapes.push_back({*Is, Source->writes().begin()->Reg, F.idOf(*Source),
                         Problem.Divergent[*Left].Exit, Place(F.idOf(I), Index)});
    }
  });
  return Escapes;
}

} // namespace amdgpulint
