#include "checkers/analysis/scalar/BorrowedMode.h"

#include "checkers/analysis/ForwardFlow.h"
#include "checkers/model/WaveEffects.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {
namespace {

struct Loan {
  uint8_t Bits = 0;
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
  size_t Index = F.idOf(I) - F.Blocks[I.Block].Begin;
  llvm::ArrayRef<Instruction> Before = F.body(I.Block).take_front(Index),
                              After = F.body(I.Block).drop_front(Index + 1);
  auto Matching = [](llvm::StringRef Patterns) {
    return [=](const Instruction &Other) { return Other.Op->matches(Patterns); };
  };
  // A single-precision division turns denormals on between its first and last steps.
  if ((Set & mode::Denorm32) == mode::Denorm32 && !(Write.Bits & mode::Round32))
    return {nearest(llvm::reverse(Before), Matching("V_DIV_SCALE_F32")) &&
                    nearest(After, Matching("V_DIV_FMAS_F32"))
                ? mode::Denorm32
                : uint8_t()};

  // Instruction selection gives a write that the source asks for the `_mode` form.
  if (!Set || Write.Bits & ~mode::RoundWide || I.Op->Name.ends_with("_mode"))
    return {};
  const Instruction *User = nearest(After, [](const Instruction &I) { return I.is(Unit::Valu); });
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

} // namespace

BorrowedMode::BorrowedMode(Context &Code) {
  const Function &F = Code.function();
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
    uint8_t Lowest = Borrowed & -Borrowed;
    CodePath Path = Problem.pathTo(F.idOf(I), Lowest);
    bool IsCertain = Problem.Loans.lookup(Path.front()).IsCertain;
    Leaks.push_back({std::move(Path), Lowest, IsCertain});
  });
}

} // namespace amdgpulint
