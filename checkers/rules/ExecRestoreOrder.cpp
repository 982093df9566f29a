/// \file
/// Invariant: at a join, `exec` is restored before any vector code runs. Until then the lanes that
/// skipped the branch or left the loop are still off, so a copy, spill or reload that the register
/// allocator puts there does nothing for them.
#include "checkers/analysis/lanes/LostValues.h"
#include "checkers/core/Checker.h"
#include "checkers/repair/Repairs.h"

namespace amdgpulint {
namespace {

/// "the reload of v5"
std::string describeWrite(Context &Ctx, InstrId Write, Cell C) {
  const Function &F = Ctx.function();
  std::optional<Move> M = moveInto({C}, movesOf(Ctx, F[Write]));
  Register Reg = C >= cell::Virtual ? Register{C, 1} : Register::physical(C);
  if (!M || M->Is == Move::Kind::Undefined)
    return "the write of " + Reg.str();
  if (C >= cell::Stack)
    return "the spill of " + F[Write].Operands.front().Reg.str();
  return (M->Is == Move::Kind::Constant  ? "the constant for "
          : M->From.Where >= cell::Stack ? "the reload of "
                                         : "the copy to ") +
         Reg.str();
}

const char *parkedLanes(const Function &F, const Skip &S) {
  const Instruction &Narrowing = F[S.Narrowing];
  bool IsLoop = F[S.Branch].is(Role::BranchExecNonZero) ||
                (Narrowing.is(Role::Bitwise) && Narrowing.Op->Truth == truth::AndNotB);
  return IsLoop ? "the lanes that have left the loop" : "the lanes that skipped the branch";
}

Finding &reportLost(Context &Ctx, const LostValues::AtSkip &At, Reporter &R) {
  const Function &F = Ctx.function();
  const Skip &S = At.Where;
  const LostValue &First = At.Lost.front();
  std::string Lanes = parkedLanes(F, S);
  Finding &Found = R.report(First.Write, "{0} runs ahead of the exec restore, so {1} miss it",
                            describeWrite(Ctx, First.Write, First.Holder), Lanes);
  Found.Label = "does nothing for " + Lanes;
  Found.Why = "those lanes are off until the restore, so they go on with whatever the destination "
              "held before";
  Found.note(S.Restore, "wakes them too late")
      .note(S.Narrowing, "they are switched off here")
      .note(First.Use.Reader, "they read the stale value here");
  InstrId Noted = First.Write;
  for (const LostValue &Other : At.Lost)
    if (std::exchange(Noted, Other.Write) != Other.Write)
      Found.note(Other.Write,
                 "they miss " + describeWrite(Ctx, Other.Write, Other.Holder) + " too");

  if (First.Origin && *First.Origin != First.Write)
    Found.step(*First.Origin, "the value is computed");
  Found.step(S.Narrowing, "the lane is switched off")
      .step(S.Branch, "the wave goes on to the join")
      .step(First.Write, "the lane misses this write")
      .step(S.Restore, "the lane is woken");
  for (InstrId Carrier : First.Use.Carriers)
    Found.step(Carrier, "the stale value is passed on");
  return Found.step(First.Use.Reader, "the lane reads the stale value");
}

Finding *reportHarmless(Context &Ctx, const Skip &S, Reporter &R) {
  const Function &F = Ctx.function();
  auto IsMove = [&](InstrId I) { return !movesOf(Ctx, F[I]).empty(); };
  const InstrId *Write = llvm::find_if(S.MaskedWrites, IsMove);
  if (Write == S.MaskedWrites.end())
    return nullptr;
  Finding &Found =
      R.report(*Write, "{0} runs ahead of the exec restore",
               describeWrite(Ctx, *Write, perLaneCellsWritten(Ctx, F[*Write]).front()));
  Found.Label = std::string("does nothing for ") + parkedLanes(F, S);
  Found.Why =
      "no lane is harmed here, but LLVM's own rule is that the restore comes first (--strict)";
  return &Found.note(S.Restore, "the restore");
}

struct ExecRestoreOrder final : Checker {
  /// Late passes drop the branch that shows where a join begins, and can make the fault themselves.
  llvm::SmallVector<Look, 2> looks() const override {
    return {{.At = Stage::Allocated, .Screen = Stage::BeforeFences}, {Stage::Final}};
  }
  bool clears(Context &Later) const override { return showsOnlyCleanSkips(Later); }

  bool appliesTo(const Function &F) const override { return F.hasExplicitMasks(); }

  void check(Context &Now, Reporter &R) const override {
    const auto &Values = Now.get<LostValues>();
    // Several skips can lead to one restore.
    llvm::DenseSet<InstrId> Reported;
    for (bool Harmful : {true, false})
      for (const LostValues::AtSkip &At : Values.skips()) {
        if (At.Lost.empty() == Harmful || !(Harmful || R.strict()) ||
            Reported.contains(At.Where.Restore))
          continue;
        if (Finding *Found = Harmful ? &reportLost(Now, At, R) : reportHarmless(Now, At.Where, R)) {
          Reported.insert(At.Where.Restore);
          Found->LikelyPass = "greedy";
          Found->Fix = At.Where.Forks ? std::nullopt : moveWritesPastRestore(Now, At.Where);
        }
      }
    if (Values.gap())
      R.giveUp(*Values.gap());
  }
};

RegisterChecker<ExecRestoreOrder> Registration("exec-restore-order");

} // namespace
} // namespace amdgpulint
