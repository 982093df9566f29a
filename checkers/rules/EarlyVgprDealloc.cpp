/// \file
/// Invariant: no store to scratch is outstanding when a wave releases its VGPRs. The message frees
/// the wave's scratch too, so such a store may land in the scratch of the wave that comes next.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/waits/InFlight.h"
#include "checkers/core/Checker.h"
#include "checkers/model/WaveEffects.h"

namespace amdgpulint {
namespace {

/// A kernel's scratch is its own stack and those of its callees.
bool mayHaveScratch(const Function &F) {
  return F.WrittenAs != Form::Mir || F.CalledAs != Convention::Entry || !F.Done.Frame ||
         !F.Frame.empty() || llvm::any_of(F.Instructions, std::mem_fn(&Instruction::isCall));
}

/// A store that is known to go to scratch if there is one, else one that may.
const Pending *scratchStoreAmong(llvm::ArrayRef<Pending> Events, const Function &F) {
  const Pending *Suspect = nullptr;
  for (const Pending &P : Events) {
    if (P.Kind != Event::Store && P.Kind != Event::FlatStore)
      continue;
    if (P.Memory == Reach::Private)
      return &P;
    if (P.Memory == Reach::Any &&
        (P.Kind != Event::FlatStore || (!F.FlatAvoidsScratch && mayHaveScratch(F))))
      Suspect = &P;
  }
  return Suspect;
}

void report(const Function &F, InFlight &Flight, InstrId At, const Pending &Store, Reporter &R) {
  bool IsCertain = Store.Memory == Reach::Private;
  Finding &Found = R.report(At, "VGPRs are released while a {0} may be outstanding",
                            IsCertain ? "scratch store" : "store that can reach scratch");
  Found.Label = "frees the wave's scratch too";
  Found.Why = "the store may land after another wave has been given that scratch";
  if (!IsCertain) {
    Found.Severity = Level::Warning;
    Found.Why = Store.Kind == Event::FlatStore
                    ? "could not prove that the generic address lies outside scratch"
                    : "could not prove that the other function leaves no scratch store outstanding";
  }
  std::string Start = "the caller may leave stores outstanding";
  if (Store.Origin != Pending::FromCaller) {
    Start = F[Store.Origin].is(Role::Call) ? "may leave stores outstanding" : "stored here";
    Found.note(Store.Origin, Start);
  }
  addWitness(Found, F, Flight.pathOf(Store, At), Start, "no wait on the way covers the store");
  Found.LikelyPass = "si-insert-waitcnts";
  Found.Fix = Repair{"drop the message", {{CodeEdit::Kind::Remove, At}}};
}

struct EarlyVgprDealloc final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool isAboutValues() const override { return false; }
  bool appliesTo(const Function &F) const override {
    return F.WrittenAs != Form::Ir && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (!F.Chip.has(feature::VgprDealloc))
      return;
    for (const Block &B : F.Blocks) {
      if (llvm::none_of(F.body(B.Id), [&](auto &I) { return releasesVgprs(I, F.Chip); }))
        continue;
      if (std::optional<std::string> Lack = CounterModel::lacksFactsFor(F))
        return R.giveUp(*Lack);
      InFlight &Flight = Now.get<InFlight>();
      if (Flight.exceededBudget())
        R.giveUp(InFlight::OverBudgetReason);
      Flight.forEachIn(B.Id, [&](const Instruction &I, llvm::ArrayRef<Pending> Events) {
        if (const Pending *Store =
                releasesVgprs(I, F.Chip) ? scratchStoreAmong(Events, F) : nullptr)
          report(F, Flight, F.idOf(I), *Store, R);
      });
    }
  }
};

RegisterChecker<EarlyVgprDealloc> Registration("early-vgpr-dealloc");

} // namespace
} // namespace amdgpulint
