/// \file
/// Invariant: the wait that opens a callable function comes after all the meta instructions that
/// lead its entry block. They describe the function from its first address on, and a wait ahead of
/// them takes that address.
#include "checkers/core/Checker.h"
#include "checkers/model/Wait.h"
#include "checkers/model/WaveEffects.h"

namespace amdgpulint {
namespace {

/// Meta instructions that order code, such as `SCHED_BARRIER`, need not come first.
bool describesCode(const Instruction &I) {
  return I.is(Unit::Meta) &&
         !I.Op->matches("SI_* SCHED_* IGLP_OPT *BARRIER ARITH_FENCE *ASYNCMARK");
}

size_t leadersOf(const Function &F) { return F.body(0).take_while(describesCode).size(); }

/// The start of the entry block, up to its first instruction that is neither a meta instruction nor
/// part of the entry wait.
struct Opening {
  llvm::SmallVector<InstrId> Waits;
  /// The meta instructions that follow the first wait.
  llvm::SmallVector<InstrId> Displaced;
};

Opening openingOf(const Function &F) {
  Opening Result;
  if (F.CalledAs == Convention::Entry)
    return Result;
  Wait SoFar;
  for (InstrId Id : F.Blocks[0].ids()) {
    if (describesCode(F[Id])) {
      if (!Result.Waits.empty())
        Result.Displaced.push_back(Id);
      continue;
    }
    // Expert scheduling is switched on as a part of it.
    if (Result.Waits.empty() && hardwareWriteOf(F[Id], hwreg::SchedulingMode)) {
      Result.Waits.push_back(Id);
      continue;
    }
    // The entry wait names each counter once, so a wait that adds nothing belongs to the body.
    Wait Earlier = SoFar;
    if (F[Id].has(Trait::Soft) || SoFar.tighten(Wait::of(F[Id], F.Chip)) == Earlier)
      break;
    Result.Waits.push_back(Id);
  }
  return SoFar.drains(Counter::Load) && SoFar.drains(Counter::Ds) ? Result : Opening();
}

Repair moveWaits(const Opening &Start) {
  Repair Cure{"move the entry wait past the meta instructions"};
  InstrId Last = Start.Displaced.back();
  for (InstrId Id : Start.Waits)
    if (Id < Last)
      Cure.Code.push_back({.Does = CodeEdit::Kind::MoveAfter, .At = Id, .Destination = Last});
  return Cure;
}

/// The entry wait absorbs a fence that opens the body, so a debug value that followed the fence now
/// follows the wait.
bool mayHaveAbsorbedFence(const Function &F, const Opening &Start) {
  auto IsDebug = [](const Instruction &I) { return I.Op->Stem.starts_with("DBG_"); };
  if (!llvm::all_of(Start.Displaced, [&](InstrId Id) { return IsDebug(F[Id]); }))
    return false;
  // Assembly has no IR. A debug value ahead of the wait shows that its compiler places the wait
  // rightly.
  return F.WrittenAs == Form::Encoded ? llvm::any_of(F.body(0).take_front(leadersOf(F)), IsDebug)
                                      : F.HadFences;
}

Finding &report(const Opening &Start, Reporter &R) {
  size_t Count = Start.Displaced.size();
  Finding &Found =
      R.report(Start.Waits.front(), "the entry wait comes before {0} leading meta instruction{1}",
               Count, Count == 1 ? "" : "s");
  Found.Label = "takes the function's first address";
  Found.Why = "what a meta instruction describes holds only from its own address on, so a "
              "debugger or unwinder that stops at the entry does not have it yet";
  Found.note(Start.Displaced.front(), "belongs ahead of the wait")
      .step(Start.Waits.front(), "the function starts here")
      .step(Start.Displaced.front(), "this takes effect only after the wait");
  Found.LikelyPass = "si-insert-waitcnts";
  Found.Fix = moveWaits(Start);
  return Found;
}

struct EntryWaitOrder final : Checker {
  llvm::SmallVector<Look, 2> looks() const override {
    return {{Stage::Final, Stage::BeforeFences}};
  }
  bool judgesAlone() const override { return true; }

  InputForm lastInputForm() const override { return InputForm::Assembly; }
  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && F.Done.Waits;
  }

  void compare(Context &Before, Context &After, Reporter &R) const override {
    Opening Start = openingOf(After.function());
    if (!Start.Displaced.empty() && leadersOf(After.function()) < leadersOf(Before.function()))
      report(Start, R);
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    Opening Start = openingOf(F);
    if (Start.Displaced.empty())
      return;
    Finding &Found = report(Start, R);
    if (mayHaveAbsorbedFence(F, Start)) {
      Found.Severity = Level::Warning;
      Found.Why = "could not prove that they led the function: the wait may have absorbed a fence "
                  "that stood before them";
      Found.Fix.reset();
    }
  }
};

RegisterChecker<EntryWaitOrder> Registration("entry-wait-order");

} // namespace
} // namespace amdgpulint
