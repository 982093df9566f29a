/// \file
/// Invariant: an instruction that acts for the whole wave runs only if some lane has come to it.
/// `exec` does not mask such an instruction, so a branch has to skip it when no lane is active.
#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/Origins.h"
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/scalar/AddressesFromLanes.h"
#include "checkers/core/Checker.h"
#include "checkers/model/WaveEffects.h"

#include "llvm/ADT/DenseSet.h"

#include <array>

namespace amdgpulint {
namespace {

/// What is known of the value in a register.
enum Fact : uint8_t {
  /// As a mask, it may have no lane.
  MayBeEmpty = 1 << 0,
  /// Adding it to `exec` restores a mask that may have no lane.
  RestoresEmpty = 1 << 1,
  /// At least one active lane is in it.
  KeepsALane = 1 << 2,
  /// It was read from one lane.
  FromALane = 1 << 3,
};

/// The facts that have to hold on every path.
constexpr uint8_t Certainties = KeepsALane | FromALane;

using truth::And, truth::AndNotB, truth::Or, truth::Xor;

bool isExec(const Operand &O) { return O.Reg.contains(cell::Exec); }

/// Where a condition may have switched off every lane, with no branch since that tests for it.
///
/// Lattice: whether `exec` may be empty, and a set of `Fact`s for each scalar register. Meet:
/// union of what may be, intersection of what is sure. Transfer: narrowing `exec` by a condition
/// makes it maybe empty; a branch that depends on the lanes ends that, on both edges, since the
/// side with no lanes is then meant to run; a restore brings back what held where the mask was
/// saved.
///
/// Precision: any condition counts as able to be false in every lane. Taking lanes away with
/// `s_andn2`, as kills and loops do, does not count.
class EmptyExec {
public:
  struct State {
    /// By the first cell of a scalar register. `MayBeEmpty` is all that is kept for `exec`.
    std::array<uint8_t, cell::Exec + 1> Facts{};
    /// The outermost narrowing that made `exec` maybe empty.
    InstrId Cause = 0;
    std::optional<InstrId> SccFrom;
    bool SccTellsOfLanes = false;

    bool mayBeEmpty() const { return Facts[cell::Exec] & MayBeEmpty; }
  };

  explicit EmptyExec(Context &Ctx) : Ctx(Ctx), F(Ctx.function()) {}

  State entry() const { return {}; }

  void step(State &Now, const Instruction &I) const {
    if (testsLanes(Now, I))
      Now.Facts[cell::Exec] = 0;
    if (I.Op->isBranch())
      trustTested(Now, I);
    if (llvm::any_of(I.Operands, [](const Operand &O) { return O.IsDef && O.Reg.isScalar(); }))
      write(Now, I);
  }

  bool join(State &Into, const State &From) const {
    if (!Into.mayBeEmpty() && (From.mayBeEmpty() || !Into.Cause))
      Into.Cause = From.Cause;
    auto Old = std::pair(Into.Facts, Into.SccTellsOfLanes);
    for (auto [Fact, Other] : llvm::zip(Into.Facts, From.Facts))
      Fact = ((Fact | Other) & ~Certainties) | (Fact & Other);
    Into.SccTellsOfLanes |= From.SccTellsOfLanes;
    return Old != std::pair(Into.Facts, Into.SccTellsOfLanes);
  }

private:
  void write(State &Now, const Instruction &I) const {
    uint8_t Result = resultOf(Now, I), Exec = execAfter(Now, I, Result);
    for (const Operand &O : I.writes()) {
      if (!accessOf(I, O, F.Chip).Count)
        continue;
      for (Cell C = O.Reg.First; C < std::min(O.Reg.end(), cell::Exec); ++C)
        Now.Facts[C] = Result;
      if (O.Reg.First != cell::Scc)
        continue;
      Now.SccFrom = F.idOf(I);
      Now.SccTellsOfLanes = I.writes(cell::Exec) || (operandFacts(Now, I) & MayBeEmpty) ||
                            I.reads(cell::Exec) || I.reads(cell::Vcc);
    }
    if (!I.writes(cell::Exec))
      return;
    if (Exec & MayBeEmpty && !Now.mayBeEmpty() && !restores(Now, I))
      Now.Cause = F.idOf(I);
    Now.Facts[cell::Exec] = Exec & MayBeEmpty;
  }

  /// A branch on a mask proves that the mask has a lane, on the side where that matters.
  void trustTested(State &Now, const Instruction &Branch) const {
    bool OnVcc = Branch.is(Role::BranchVccZero) || Branch.is(Role::BranchVccNonZero);
    if (OnVcc)
      Now.Facts[cell::Vcc] = KeepsALane;
    if (!Now.SccFrom || !(OnVcc ? F[*Now.SccFrom].writes(cell::Vcc) : Branch.is(Role::BranchScc)))
      return;
    for (const Operand &O : F[*Now.SccFrom].Operands)
      if (O.Reg.Count && O.Reg.First < cell::Exec && !F[*Now.SccFrom].writes(cell::Exec))
        Now.Facts[O.Reg.First] = KeepsALane | (Now.Facts[O.Reg.First] & RestoresEmpty);
  }

  bool testsLanes(const State &Now, const Instruction &I) const {
    // `SI_MASK_BRANCH` marks where a skip may go, and in finished code is only a comment.
    if (I.is(Unit::Meta))
      return I.Op->isBranch() && (!F.Done.WaitStates || F.InDoubt.WaitStates);
    if (I.is(Role::BranchScc))
      return Now.SccTellsOfLanes;
    return I.Op->isBranch() && !I.is(Role::Branch);
  }

  static uint8_t factsOf(const State &Now, const Operand &O) {
    if (isExec(O))
      return KeepsALane | (Now.mayBeEmpty() ? MayBeEmpty | RestoresEmpty : 0);
    if (O.isImmediate())
      return O.Value == 0 ? 0 : KeepsALane;
    return O.Reg.Count && O.Reg.First < cell::Exec ? Now.Facts[O.Reg.First] : 0;
  }

  static uint8_t sourceFacts(const State &Now, const Instruction &I, size_t Index) {
    llvm::ArrayRef<Operand> Sources = I.sources();
    return Index < Sources.size() ? factsOf(Now, Sources[Index]) : 0;
  }

  /// Of all its explicit register sources but `exec`.
  static uint8_t operandFacts(const State &Now, const Instruction &I) {
    uint8_t All = 0;
    for (const Operand &O : I.sources())
      All |= O.isRegister() && !isExec(O) ? factsOf(Now, O) : 0;
    return All;
  }

  static uint8_t intersection(uint8_t A, uint8_t B) {
    if (A & B & KeepsALane)
      return KeepsALane | ((A | B) & MayBeEmpty);
    return MayBeEmpty;
  }

  static uint8_t logic(const State &Now, const Instruction &I) {
    uint8_t A = sourceFacts(Now, I, 0), B = sourceFacts(Now, I, 1);
    switch (I.Op->Truth) {
    case And:
      return intersection(A, B);
    case AndNotB:
      // A kill takes lanes from `exec` or from a copy of it. One that reads `exec` and writes
      // another register computes a condition.
      return I.writes(cell::Exec) || !I.reads(cell::Exec) ? A : MayBeEmpty;
    case Or:
      return (A | B) & RestoresEmpty;
    case Xor:
      // The lanes of the other arm.
      return MayBeEmpty | (operandFacts(Now, I) & RestoresEmpty);
    default:
      return 0;
    }
  }

  /// Any other mask that comes back from a spill is taken for a saved `exec`.
  bool reloadsCondition(const Instruction &I) const {
    MoveList Moves = movesOf(Ctx, I);
    Origins::Set Found =
        Moves.empty() ? Origins::Set() : Ctx.get<Origins>().before(I, Moves.front().From);
    if (Found.size() != 1 || !Found.front().isComputed() || !F[Found.front().By].is(Role::Compare))
      return false;
    const Instruction &Compare = F[Found.front().By];
    return llvm::none_of(Compare.sources(), [&](const Operand &O) {
      return O.Reg.isScalar() &&
             llvm::any_of(Ctx.get<Origins>().before(Compare, {O.Reg.First}), [&](auto &Key) {
               return Key.isComputed() && F[Key.By].is(Role::ReadFirstLane);
             });
    });
  }

  /// What its scalar destination takes.
  uint8_t resultOf(const State &Now, const Instruction &I) const {
    switch (I.Op->Does) {
    case Role::Copy:
    case Role::WholeQuad:
      return sourceFacts(Now, I, 0);
    case Role::Bitwise:
      return logic(Now, I);
    case Role::SaveExec:
    case Role::EnterWholeWave:
    case Role::EnterWholeQuad: {
      // The start of an `else` hands on the mask that its `if` saved.
      uint8_t Old = factsOf(Now, Operand::use(Register::physical(cell::Exec)));
      bool StartsElse = (I.Op->Truth == Or || I.Op->Truth == AndNotB) && !I.sources().empty() &&
                        I.sources().front().isRegister();
      return StartsElse ? (Old & MayBeEmpty) | (operandFacts(Now, I) & RestoresEmpty) : Old;
    }
    case Role::ReadFirstLane:
      return FromALane;
    case Role::ReadLane:
    case Role::Reload:
      return reloadsCondition(I) ? 0 : KeepsALane;
    case Role::Compare:
    case Role::CompareExec:
      // A waterfall loop: the lane that a value was read from compares equal to it.
      return operandFacts(Now, I) & FromALane && I.Op->Stem.contains("_EQ_") ? KeepsALane : 0;
    default:
      return 0;
    }
  }

  static bool restores(const State &Now, const Instruction &I) {
    return I.Op->Truth == Or || (I.is(Role::Copy) && operandFacts(Now, I) & RestoresEmpty);
  }

  static uint8_t execAfter(const State &Now, const Instruction &I, uint8_t Result) {
    uint8_t Old = KeepsALane | Now.Facts[cell::Exec];
    if (I.is(Role::CompareExec))
      return intersection(Old, Result);
    if (I.Op->Truth == Or)
      return operandFacts(Now, I) & RestoresEmpty ? MayBeEmpty : 0;
    if (I.is(Role::SaveExec) && I.Op->Truth == And)
      return intersection(Old, sourceFacts(Now, I, 0));
    if (I.is(Role::SaveExec))
      return operandFacts(Now, I) & MayBeEmpty;
    if (I.is(Role::LeaveWholeWave))
      return operandFacts(Now, I);
    return I.is(Role::EnterWholeWave) ? 0 : Result;
  }

  Context &Ctx;
  const Function &F;
};

/// A mode that is set and put back within a block is not seen outside it.
bool isLoneModeWrite(const Function &F, const Instruction &I) {
  std::optional<ModeWrite> Write = modeWriteOf(I);
  auto Overlaps = [&](const Instruction &Other) {
    std::optional<ModeWrite> Second = modeWriteOf(Other);
    return Second && Second->Bits & Write->Bits;
  };
  return Write && llvm::none_of(llvm::reverse(F.before(I)), Overlaps) &&
         llvm::none_of(F.after(I), Overlaps);
}

llvm::StringRef effectOf(const Function &F, const Instruction &I) {
  if (I.is(Unit::Valu))
    return "";
  return modeWriteOf(I) && isLoneModeWrite(F, I) ? "changes the floating-point mode"
                                                 : effectWithoutLanes(I, F.Chip);
}

/// A scalar access has its kind of offset in its opcode, and a tensor its dimensions.
std::string mnemonicOf(const Instruction &I) {
  const char *Form = I.is(Unit::Smem) ? "_IMM" : I.is(Unit::Image) ? "_D2" : "_DONE";
  return I.Op->Stem.split("_SGPR").first.split(Form).first.lower();
}

struct ExecZeroSideEffect final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool appliesTo(const Function &F) const override {
    return F.hasExplicitMasks() && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    llvm::DenseMap<InstrId, InstrId> Loads = findAddressesFromLanes(F);
    if (Loads.empty() &&
        llvm::all_of(F.Instructions, [&](auto &I) { return effectOf(F, I).empty(); }))
      return;
    // One missing skip is one fault.
    llvm::DenseSet<InstrId> Reported;
    EmptyExec Problem(Now);
    ForwardFlow(F, Problem).forEach([&](const Instruction &I, const EmptyExec::State &Before) {
      llvm::StringRef Effect = Before.mayBeEmpty() ? effectOf(F, I) : "";
      InstrId At = F.idOf(I);
      std::optional<InstrId> Cause = Before.Cause;
      if (auto Load = Loads.find(At); Load != Loads.end()) {
        Cause = Before.mayBeEmpty() ? Cause : exactRegionInArm(F, I);
        At = Load->second;
        Effect = Cause ? "loads from an address that nothing has computed," : "";
      }
      // A shader has to end its exports even when a kill has left no lane.
      if (Effect.empty() || (I.is(Unit::Export) && !F[*Cause].is(Role::SaveExec)) ||
          !Reported.insert(*Cause).second)
        return;
      Finding &Found = R.report(At, "{0} is not skipped when no lane is active", mnemonicOf(F[At]));
      Found.Label = "runs even if exec is empty";
      Found.Why = "exec does not mask it, so it " + Effect.str() +
                  " although no lane has taken this branch";
      Found.note(*Cause, "may switch off every lane, and no s_cbranch_execz follows");
      if (At != F.idOf(I))
        Found.note(F.idOf(I), "then gives what an earlier value left in lane 0");
      addWitness(Found, F, shortestPathBetween(F, *Cause, At),
                 "the condition is false in every lane", "the wave gets here all the same");
      Found.LikelyPass = Before.mayBeEmpty() ? "si-pre-emit-peephole" : "si-wqm";
    });
  }
};

RegisterChecker<ExecZeroSideEffect> Registration("exec-zero-side-effect");

} // namespace
} // namespace amdgpulint
