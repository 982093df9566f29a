/// \file
/// Invariant: at a call or return, the floating-point mode is what the source program left it as.
/// Other functions are compiled for that mode, and do not set it on entry.
#include "checkers/analysis/Witness.h"
#include "checkers/analysis/scalar/BorrowedMode.h"
#include "checkers/core/Checker.h"
#include "checkers/model/WaveEffects.h"

namespace amdgpulint {
namespace {

struct ModeLeak final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool appliesTo(const Function &F) const override { return F.WrittenAs != Form::Ir; }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    for (const auto &[Path, Bits, IsCertain] : Now.get<BorrowedMode>().leaks()) {
      bool IsRounding = Bits & mode::RoundWide, Returns = F.isReturn(F[Path.back()]);
      const char *Mode = IsRounding ? "rounding" : "denormal";
      Finding &Found = R.report(Path.back(), "the {0} mode is not put back before this {1}", Mode,
                                Returns ? "return" : "call");
      Found.Label = llvm::formatv("the {0} gets the changed mode", Returns ? "caller" : "callee");
      Found.Severity = IsCertain ? Level::Error : Level::Warning;
      Found.Why = IsCertain ? "other functions expect to round to nearest, so their half- and "
                              "double-precision results change"
                            : "could not prove that the source did not ask for this mode";
      Found.note(Path.front(), "changes the mode for the instructions that follow");
      addWitness(Found, F, Path, "the mode is changed", "and is still in force here");
      Found.LikelyPass = IsRounding ? "si-mode-register" : "";
    }
  }
};

RegisterChecker<ModeLeak> Registration("mode-leak");

} // namespace
} // namespace amdgpulint
