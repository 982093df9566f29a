/// \file
/// Allocated code no longer tells a value from leftovers, so only three kinds of value are
/// followed: the mask of a compare, the key of a waterfall loop, and a counter. The state is the
/// set of scalar registers that hold one on every path. An entry starts in a divergent loop, goes
/// stale on the edge that leaves the loop, moves through copies and through an AND with `exec`, and
/// ends at any other write. The meet is intersection, so a loop that can be skipped hides the
/// fault.
#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/Loops.h"
#include "checkers/analysis/ssa/LoopEscapes.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {
namespace {

constexpr uint8_t And = 0b1000, AndNot = 0b0100, Xor = 0b0110;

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
      return I.is(Role::WriteExec) ||
                     (I.is(Role::Bitwise) && (I.Op->Truth == AndNot || I.Op->Truth == Xor))
                 ? Branch
                 : std::nullopt;
  }
  return std::nullopt;
}

/// A waterfall loop picks the first lane's value, and at once looks for the lanes that share it.
bool picksKey(const Function &F, const Instruction &I) {
  constexpr size_t Nearby = 32;
  if (!I.is(Role::ReadFirstLane) || I.results().empty() || I.sources().empty())
    return false;
  llvm::ArrayRef<Instruction> Rest(&I + 1, F.body(I.Block).end());
  return llvm::any_of(Rest.take_front(Nearby), [&](const Instruction &Next) {
    return (Next.is(Role::Compare) || Next.is(Role::CompareExec)) &&
           Next.reads(I.results().front().Reg.First) && Next.reads(I.sources().front().Reg.First);
  });
}

bool counts(const Instruction &I) {
  static const OpcodeTable<bool> Adds(
      [](const Opcode &Op) { return Op.matches("S_ADD_I32 S_ADD_U32 S_SUB_I32 S_ADDK_I32"); });
  return Adds[*I.Op] && !I.results().empty() && I.reads(I.results().front().Reg.First) &&
         I.find(Operand::Kind::Immediate);
}

class LastTripValues {
public:
  struct Held {
    /// The register's first cell stands for all of it.
    Cell In;
    LoopEscape::Kind Is;
    InstrId Definition;
    /// Set once the loop has been left.
    std::optional<InstrId> Exit;
  };
  using State = llvm::SmallVector<Held, 2>;

  LastTripValues(Context &Ctx, llvm::ArrayRef<InstrId> Branches)
      : F(Ctx.function()), Nest(Ctx.get<Loops>()), Exits(F.Blocks.size()),
        IsInLoop(F.Blocks.size()) {
    llvm::DenseSet<BlockId> Headers;
    for (InstrId Branch : Branches) {
      const Block &B = F.Blocks[F[Branch].Block];
      llvm::SmallVector<BlockId, 4> Around = Nest.around(B.Id);
      if (Around.empty() ||
          llvm::all_of(B.Successors, [&](BlockId To) { return Nest.contains(Around[0], To); }))
        continue;
      Exits[B.Id] = {Around[0], Branch};
      if (Headers.insert(Around[0]).second)
        for (BlockId Inside : Nest.blocksOf(Around[0]))
          IsInLoop[Inside] = true;
    }
  }

  bool hasDivergentLoop() const { return llvm::is_contained(IsInLoop, true); }

  State entry() const { return {}; }

  void step(State &Now, const Instruction &I) const {
    if (Now.empty() && !IsInLoop[I.Block])
      return;
    std::optional<Held> Made = madeBy(I, Now);
    llvm::erase_if(Now, [&](const Held &H) {
      return I.writes(H.In) || I.is(Role::Call) || I.is(Unit::InlineAsm);
    });
    if (Made)
      Now.push_back(*Made);
  }

  bool follow(State &Now, BlockId From, BlockId To) const {
    if (Exits[From] && !Nest.contains(Exits[From]->Header, To))
      for (Held &H : Now)
        if (!H.Exit && Nest.contains(Exits[From]->Header, F[H.Definition].Block))
          H.Exit = Exits[From]->Branch;
    return true;
  }

  bool join(State &Into, const State &From) const {
    size_t Before = Into.size();
    llvm::erase_if(Into, [&](const Held &H) {
      return llvm::none_of(From, [&](const Held &Other) {
        return Other.In == H.In && Other.Definition == H.Definition && Other.Exit == H.Exit;
      });
    });
    return Into.size() != Before;
  }

private:
  struct Exit {
    BlockId Header;
    InstrId Branch;
  };

  std::optional<Held> madeBy(const Instruction &I, const State &Now) const {
    if (I.writes().empty() || I.writes().begin()->Reg.First > cell::Vcc)
      return std::nullopt;
    Cell Result = I.writes().begin()->Reg.First;
    if (I.is(Role::Copy) || (I.is(Role::Bitwise) && I.Op->Truth == And && I.reads(cell::Exec)))
      for (const Held &H : Now)
        if (llvm::any_of(I.reads(), [&](const Operand &O) { return O.Reg.First == H.In; }))
          return Held{Result, H.Is, H.Definition, H.Exit};
    if (!IsInLoop[I.Block])
      return std::nullopt;
    if (I.is(Role::Compare))
      return Held{Result, LoopEscape::Kind::Mask, F.idOf(I)};
    if (picksKey(F, I))
      return Held{Result, LoopEscape::Kind::Value, F.idOf(I)};
    if (counts(I))
      return Held{Result, LoopEscape::Kind::Counter, F.idOf(I)};
    return std::nullopt;
  }

  const Function &F;
  const Loops &Nest;
  std::vector<std::optional<Exit>> Exits;
  std::vector<bool> IsInLoop;
};

} // namespace

std::vector<LoopEscape> escapesInRegisters(Context &Ctx) {
  const Function &F = Ctx.function();
  llvm::SmallVector<InstrId> Branches;
  for (BlockId B : F.Order)
    if (std::optional<InstrId> Branch = branchOnLanesLeft(F, F.Blocks[B]))
      Branches.push_back(*Branch);
  if (Branches.empty())
    return {};
  LastTripValues Rules(Ctx, Branches);
  if (!Rules.hasDivergentLoop())
    return {};

  std::vector<LoopEscape> Escapes;
  llvm::DenseSet<InstrId> Reported;
  ForwardFlow(F, Rules).forEach([&](const Instruction &I, const LastTripValues::State &Now) {
    // `v_writelane` spills whatever a register holds.
    if (!I.Op->isVector() || I.is(Role::WriteLane))
      return;
    for (const LastTripValues::Held &H : Now)
      for (auto [Index, O] : llvm::enumerate(I.Operands))
        if (H.Exit && O.isRead() && O.Reg.First == H.In && Reported.insert(H.Definition).second)
          Escapes.push_back({H.Is, F[H.Definition].writes().begin()->Reg, H.Definition, *H.Exit,
                             F.idOf(I), static_cast<unsigned>(Index)});
  });
  return Escapes;
}

} // namespace amdgpulint
