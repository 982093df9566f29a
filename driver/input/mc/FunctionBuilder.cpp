#include "driver/input/mc/FlowGraph.h"

#include "driver/input/Clues.h"
#include "driver/input/mc/JumpTargets.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <bitset>

using llvm::ArrayRef;

namespace amdgpulint {
namespace {

constexpr llvm::StringRef Unresolved = "jumps to an address that cannot be resolved";

/// What an `s_setpc` can be whose address is not made from `s_getpc`.
enum class Jump : uint8_t { Return, ReturnOutsideAbi, TailCall, Unresolved };

class FunctionBuilder {
  auto runs() const {
    return llvm::map_range(Which.Runs,
                           [this](unsigned Index) -> const Run & { return Runs[Index]; });
  }

public:
  FunctionBuilder(const FlowGraph &Graph, const Routine &Which, ArrayRef<Remark> Remarks,
                  Function &F)
      : Runs(Graph.Runs), Where(Graph.Where), Which(Which), Remarks(Remarks), F(F),
        IsKernel(Where.Descriptor && Which.Entry == 0),
        HasEntryWait(!IsKernel && startsWithEntryWait(Runs[Which.Entry].Code)) {}

  std::optional<Obstacle> build() {
    size_t Size = 0;
    for (const Run &R : runs()) {
      if (std::optional<Obstacle> InTheWay = noteEnding(R))
        return InTheWay;
      Size += R.Code.size();
    }
    F.CalledAs = convention();
    F.Instructions.reserve(Size);
    // Analyses assume that nothing branches to the entry block, so an empty one may go first.
    bool IsBranchedTo = llvm::any_of(
        runs(), [&](const Run &R) { return llvm::is_contained(R.Targets, Which.Entry); });
    FirstBlock = IsBranchedTo || Which.Entry != Which.Runs.front();
    F.Blocks.reserve(FirstBlock + Which.Runs.size());
    if (FirstBlock)
      F.openBlock().Successors = {blockOf(Which.Entry)};
    for (unsigned Index : Which.Runs)
      addBlock(Index);
    F.finish();
    if (std::optional<Obstacle> InTheWay = chooseBanks())
      return InTheWay;
    return findOpenEnd();
  }

private:
  /// The scalar registers that the function reads and writes, leaving out its calls.
  struct Uses {
    std::bitset<cell::Vgpr> Read, Written;
    bool EndsProgram = false;
  };
  const Uses &uses() {
    if (KnownUses)
      return *KnownUses;
    Uses &U = KnownUses.emplace();
    for (const Run &R : runs())
      for (const Slot &S : R.Code) {
        if (S.What->Goes == Flow::Undecodable || S.What->Goes == Flow::Call)
          continue;
        U.EndsProgram |= S.model().is(Role::EndProgram);
        for (const Operand &O : S.model().Operands)
          if (O.Reg.isScalar())
            for (Cell C : O.Reg.cells())
              (O.IsDef ? U.Written : U.Read).set(C);
      }
    return U;
  }

  Jump kindOfJump(const Run &R) {
    Register Through = R.Code.back().model().Operands[0].Reg;
    if (IsKernel || !Through.Count)
      return Jump::Unresolved;
    if (Through.First == abi::ReturnAddress)
      return Jump::Return;
    // Old releases return through a copy, and do not put the address back in its place.
    if (uses().Read[abi::ReturnAddress] && !(HasEntryWait && uses().Written[abi::ReturnAddress]))
      return Jump::Return;
    if (HasEntryWait || isChainCall(&R))
      return leavesCodeBehind() ? Jump::Unresolved : Jump::TailCall;
    return uses().Written[Through.First] || uses().EndsProgram ? Jump::Unresolved
                                                               : Jump::ReturnOutsideAbi;
  }

  /// Code in the function that nothing else reaches may be where an indirect jump goes.
  bool leavesCodeBehind() const { return Where.IsSized && Which.Runs.size() + 1 < Runs.size(); }

  std::optional<Obstacle> noteEnding(const Run &R) {
    if (R.Code.empty())
      return std::nullopt;
    const Slot &Last = R.Code.back();
    if (Last.What->Goes == Flow::Undecodable)
      return Obstacle{Last.Offset, "cannot be decoded"};
    std::optional<Jump> Kind;
    if (R.Leaves == Run::Exit::Indirect)
      Kind = kindOfJump(R);
    if (R.Leaves == Run::Exit::Unresolved || Kind == Jump::Unresolved)
      return Obstacle{Last.Offset, Unresolved};
    Returns |= Kind == Jump::Return;
    HandlesTraps |= Last.model().is(Role::Return);
    ReturnsOutsideAbi |= Kind == Jump::ReturnOutsideAbi;
    if (R.Leaves == Run::Exit::TailCall || Kind == Jump::TailCall)
      TailCalls.insert(&R);
    return std::nullopt;
  }

  std::optional<Obstacle> chooseBanks() {
    if (!F.Chip.has(feature::VgprBanks))
      return std::nullopt;
    std::optional<InstrId> Unknown = applyVgprBanks(F, Banked);
    if (!Unknown)
      return std::nullopt;
    F.Blocks.clear();
    return Obstacle{F[*Unknown].Origin, "names a VGPR whose bank cannot be told"};
  }

  static bool isChainCall(const Run *R) {
    return endsInChainCall(llvm::map_range(R->Code, std::mem_fn(&Slot::model)));
  }

  /// The instruction after which control passes the end of the span, if that shows that code is
  /// missing.
  std::optional<Obstacle> findOpenEnd() {
    if (Where.MayBeCompiled)
      return std::nullopt;
    for (const Run &R : runs())
      if (Where.IsHandWritten && llvm::is_contained(R.Targets, Runs.size() - 1))
        return Obstacle{R.Code.back().Offset,
                        "branches past its last, so the code runs off its end"};
    const Run &Last = Runs[Runs.size() - 2];
    auto Code = llvm::make_filter_range(llvm::reverse(Last.Code),
                                        [](const Slot &S) { return !S.What->IsPadding; });
    const Slot &Final = Code.empty() ? Last.Code.back() : *Code.begin();
    if (!Last.FallsThrough || !llvm::binary_search(Which.Runs, Runs.size() - 2) ||
        (Final.model().Op && Final.model().Op->Stem == "S_TRAP"))
      return std::nullopt;
    return Obstacle{Final.Offset, "is its last, so the code runs off its end"};
  }

  Convention convention() const {
    if (IsKernel)
      return Convention::Entry;
    bool IsSubroutine = Which.Entry != 0 && !Where.Name.empty() && !HasEntryWait;
    if (ReturnsOutsideAbi || HandlesTraps || (IsSubroutine && Returns))
      return Convention::Unknown;
    if (Returns)
      return Convention::Callable;
    if (!HasEntryWait)
      return llvm::all_of(TailCalls, isChainCall) ? Convention::Entry : Convention::Unknown;
    return llvm::any_of(TailCalls, isChainCall) ? Convention::Chain : Convention::Callable;
  }

  BlockId blockOf(unsigned RunIndex) const {
    return FirstBlock + (llvm::lower_bound(Which.Runs, RunIndex) - Which.Runs.begin());
  }

  /// Adds the remarks at \p Offset for which \p Takes holds.
  template <typename Predicate> void addRemarks(uint32_t Offset, Predicate Takes) {
    const Remark *First =
        llvm::partition_point(Remarks, [&](const Remark &R) { return R.Offset < Offset; });
    for (const Remark *R = First; R != Remarks.end() && R->Offset == Offset; ++R)
      if (Operand Defined = Operand::def(R->Defines); Takes(*R))
        F.append(*R->Op, ArrayRef(&Defined, R->Defines.Count ? 1 : 0), R->Origin);
  }

  void addBlock(unsigned Index) {
    const Run &R = Runs[Index];
    Block &B = F.openBlock();
    for (unsigned Target : R.Targets)
      B.Successors.push_back(blockOf(Target));
    if (R.FallsThrough && llvm::binary_search(Which.Runs, Index + 1))
      B.Successors.push_back(B.Id + 1);
    if (R.Code.empty())
      return;
    for (const Slot &S : R.Code) {
      // A remark ahead of a label is not on the path of a branch to it.
      bool MayBePassedBy = &S == R.Code.begin() && Index != Which.Entry;
      if (!Remarks.empty())
        addRemarks(S.Offset, [&](const Remark &M) { return !(MayBePassedBy && M.PrecedesLabel); });
      F.append(S.model()).Origin = S.Offset;
      if (F.Chip.has(feature::VgprBanks)) {
        Banked.resize(F.Instructions.size());
        Banked.back() = S.What->Banked;
      }
    }
    Instruction &Last = F.Instructions.back();
    if (TailCalls.contains(&R))
      makeTailCall(Last);
    else if (Last.Op->isBranch())
      aim(Last, B.Successors.front());
  }

  static void makeTailCall(Instruction &I) {
    static const Opcode &TailCall = Opcode::named("SI_TCRETURN");
    I.Op = &TailCall;
  }

  void aim(Instruction &Branch, BlockId Target) {
    llvm::MutableArrayRef<Operand> Own = Branch.Operands.copy(*F.Arena);
    *llvm::find_if(Own, std::mem_fn(&Operand::isImmediate)) =
        Operand::of(Operand::Kind::Block, Target);
    Branch.Operands = Own;
  }

  const std::vector<Run> &Runs;
  const Span &Where;
  const Routine &Which;
  ArrayRef<Remark> Remarks;
  Function &F;
  const bool IsKernel, HasEntryWait;
  bool Returns = false, ReturnsOutsideAbi = false;
  /// It starts with the registers of the wave that trapped, and goes back to it.
  bool HandlesTraps = false;
  llvm::SmallPtrSet<const Run *, 2> TailCalls;
  std::optional<Uses> KnownUses;
  BlockId FirstBlock = 0;
  /// By instruction.
  std::vector<BankSlots> Banked;
};

} // namespace

std::optional<Obstacle> buildFunction(const FlowGraph &Graph, const Routine &Which,
                                      ArrayRef<Remark> Remarks, Function &Into) {
  return FunctionBuilder(Graph, Which, Remarks, Into).build();
}

} // namespace amdgpulint
