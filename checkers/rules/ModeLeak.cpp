/// \file
/// Invariant: at a call or return, the floating-point mode is what the source program left it as.
/// Other functions are compiled for that mode, and do not set it on entry.
///
/// The compiler borrows the mode for a few instructions of its own. Lattice: the set of borrowed
/// bits. Meet: union. Transfer: a write takes its bits out of the set, and one that borrows puts in
/// those that it sets, which are 0 otherwise. A call empties the set, so a leak is found once.
///
/// On gfx1250 MODE also holds the banks of VGPRs. They are 0 at a call or return, and everywhere
/// those of the registers that MIR names.
#include "checkers/analysis/BankSetting.h"
#include "checkers/analysis/ForwardFlow.h"
#include "checkers/analysis/Witness.h"
#include "checkers/core/Checker.h"
#include "checkers/model/WaveEffects.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {
namespace {

struct Loan {
  uint8_t Bits = 0;
  /// The write is known to be the compiler's. Only MIR can show that.
  bool IsCertain = false;
};

/// The nearest instruction of \p Code that passes \p Test, short of another write of the mode.
template <typename Range, typename Predicate>
const Instruction *nearest(Range &&Code, Predicate Test) {
  for (const Instruction &I : Code) {
    if (modeWriteOf(I))
      break;
    if (Test(I))
      return &I;
  }
  return nullptr;
}

Loan loanBy(const Function &F, const Instruction &I, ModeWrite Write) {
  uint8_t Set = Write.Value.value_or(0);
  auto Matching = [](llvm::StringRef Patterns) {
    return [=](const Instruction &Other) { return Other.Op->matches(Patterns); };
  };
  // A single-precision division turns denormals on between its first and last steps.
  if ((Set & mode::Denorm32) == mode::Denorm32 && !(Write.Bits & mode::Round32))
    return {nearest(llvm::reverse(F.before(I)), Matching("V_DIV_SCALE_F32")) &&
                    nearest(F.after(I), Matching("V_DIV_FMAS_F32"))
                ? mode::Denorm32
                : uint8_t()};

  // Instruction selection gives a write that the source asks for the `_mode` form.
  if (!Set || Write.Bits & ~mode::RoundWide || I.Op->Name.ends_with("_mode"))
    return {};
  const Instruction *User =
      nearest(F.after(I), [](const Instruction &I) { return I.is(Unit::Valu); });
  bool IsMir = F.WrittenAs == Form::Mir;
  if (User && User->Op->matches("V_CVT_F16_F32 V_CVT_F32_F64 V_INTERP_*"))
    return {Set, IsMir};
  return {User && IsMir ? Set : uint8_t()};
}

/// A shader that "returns" runs on into an epilogue that belongs to it.
bool handsOver(const Function &F, const Instruction &I) {
  return I.isCall() || (F.isReturn(I) && F.CalledAs != Convention::Entry);
}

struct Flow {
  using State = uint8_t;
  using LoanMap = llvm::DenseMap<InstrId, Loan>;

  const Function &F;
  LoanMap Loans;

  State entry() const { return 0; }
  void step(State &Borrowed, const Instruction &I) const {
    if (std::optional<ModeWrite> Write = modeWriteOf(I))
      Borrowed = (Borrowed & ~Write->Bits) | Loans.lookup(F.idOf(I)).Bits;
    else if (handsOver(F, I))
      Borrowed = 0;
  }
  bool join(State &Into, State From) const {
    State Old = std::exchange(Into, Into | From);
    return Into != Old;
  }

  CodePath pathTo(InstrId Exit, uint8_t Bit) const {
    return shortestPathTo(F, Exit, [&](const Instruction &I) {
      if (Loans.lookup(F.idOf(I)).Bits & Bit)
        return Search::Found;
      std::optional<ModeWrite> Write = modeWriteOf(I);
      return Write && Write->Bits & Bit ? Search::DeadEnd : Search::Continue;
    });
  }
};

constexpr FindingKind FloatingPoint = {"floating-point",
                                       "the rounding or denormal mode is not put back"};
constexpr FindingKind VgprBank = {"vgpr-bank", "on gfx1250, MODE chooses the wrong bank of VGPRs"};

void checkBanks(const Function &F, Reporter &R) {
  if (F.CalledAs == Convention::Unknown && F.WrittenAs == Form::Encoded)
    return;
  // Until a late pass sets the banks, MIR names its registers without regard to them.
  if (llvm::none_of(F.Instructions, BankSetting::isSwitch))
    return;
  // One wrong setting is one fault.
  bool IsReported = false;
  std::optional<InstrId> LastSwitch;
  BankSetting Problem(F.Chip);
  ForwardFlow(F, Problem).forEach([&](const Instruction &I, BankSetting::State Banks) {
    if (BankSetting::isSwitch(I) || hardwareWriteOf(I, hwreg::Mode)) {
      LastSwitch = F.idOf(I);
      IsReported = false;
    }
    const Operand *Wrong = F.WrittenAs == Form::Mir ? operandInWrongBank(I, Banks) : nullptr;
    bool Leaks = Banks.Bits & Banks.Known && handsOver(F, I) && (!F.IsHandWritten || F.leaves(I));
    if ((!Wrong && !Leaks) || std::exchange(IsReported, true))
      return;
    Finding &Found = Wrong ? R.report(placeOf(F, F.idOf(I), Wrong),
                                      "{0} is used while MODE chooses another bank", Wrong->Reg)
                           : R.report(F.idOf(I), "the VGPR banks are not put back before this {0}",
                                      F.isReturn(I) ? "return" : "call");
    Found.Label = Wrong ? "reaches another register" : "hands the banks on";
    Found.Why =
        Wrong
            ? "an instruction holds only the low 8 bits of a VGPR's number, and MODE gives the rest"
            : "other functions take all four banks to be 0, and so reach the wrong registers";
    if (LastSwitch)
      Found.note(*LastSwitch, "the last setting above it");
    Found.ofKind(VgprBank).LikelyPass = "amdgpu-lower-vgpr-encoding";
  });
}

struct ModeLeak final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  std::vector<FindingKind> kinds() const override { return {FloatingPoint, VgprBank}; }
  bool appliesTo(const Function &F) const override { return F.WrittenAs != Form::Ir; }

  void check(Context &Now, Reporter &R) const override {
    const Function &F = Now.function();
    if (F.Chip.has(feature::VgprBanks))
      checkBanks(F, R);
    Flow Problem{F, Flow::LoanMap()};
    for (const Instruction &I : F.Instructions)
      if (std::optional<ModeWrite> Write = I.is(Unit::Salu) ? modeWriteOf(I) : std::nullopt)
        if (Loan Taken = loanBy(F, I, *Write); Taken.Bits)
          Problem.Loans[F.idOf(I)] = Taken;
    if (Problem.Loans.empty())
      return;
    ForwardFlow(F, Problem).forEach([&](const Instruction &I, uint8_t Borrowed) {
      if (!Borrowed || !handsOver(F, I))
        return;
      uint8_t Bits = Borrowed & -Borrowed;
      CodePath Path = Problem.pathTo(F.idOf(I), Bits);
      bool IsCertain = Problem.Loans.lookup(Path.front()).IsCertain;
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
      Found.ofKind(FloatingPoint).LikelyPass = IsRounding ? "si-mode-register" : "";
    });
  }
};

RegisterChecker<ModeLeak> Registration("mode-leak");

} // namespace
} // namespace amdgpulint
