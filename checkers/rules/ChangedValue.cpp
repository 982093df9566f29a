/// \file
/// Invariant: from instruction selection to the final code, each lane stores, passes and returns
/// the same values.
#include "checkers/analysis/ssa/Divergence.h"
#include "checkers/analysis/values/Validation.h"
#include "checkers/core/Checker.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace amdgpulint {
namespace {

using namespace values;
using llvm::formatv;

/// "this store", as a note at the instruction that shows a difference calls it.
llvm::StringRef nounFor(const Instruction &I) {
  if (I.isCall())
    return "call";
  if (I.is(Role::Return) || I.is(Role::EndProgram) || I.is(Role::IndirectJump))
    return "return";
  if (I.is(Unit::Export))
    return "export";
  return I.has(Trait::Store)    ? "store"
         : I.has(Trait::Atomic) ? "atomic"
         : I.has(Trait::Load)   ? "load"
                                : "operation";
}

std::string hex(uint32_t Value) { return formatv("{0:x8}", Value); }

class Wording {
public:
  Wording(const Verdict::Witness &W, const Function &Earlier, const Function &Later, Reporter &R)
      : W(W), Began(W.Began), Earlier(Earlier), Later(Later), R(R) {}

  void report() {
    Finding &Found = headline();
    Found.Why =
        formatv("both snapshots were run on the same inputs, and lane {0} {1}{2}", W.LaneNumber,
                consequence(),
                W.IsSteered ? "; comparisons were given chosen answers to reach this path" : "");
    if (Began.Destroyer && Began.Destroyer != Began.At)
      Found.note(*Began.Destroyer, "the right value is overwritten here");
    bool LaterShows =
        W.Shown.Is != Difference::Kind::Missing && W.Shown.Is != Difference::Kind::Order;
    if (LaterShows && W.LaterShower != Began.At)
      Found.note(W.LaterShower, formatv("this {0} shows it", nounFor(Later[W.LaterShower])));
    if (!LaterShows)
      Found.note(Place::earlier(W.EarlierShower),
                 formatv("the lane came to this {0} before the passes",
                         nounFor(Earlier[W.EarlierShower])));
    if (Began.EarlierMaker)
      Found.note(Place::earlier(*Began.EarlierMaker),
                 "before the passes, the value came from here");
    if (Began.Is == Cause::Kind::Operand)
      addPath(Found);
  }

private:
  Finding &headline() {
    switch (Began.Is) {
    case Cause::Kind::Operand:
      return ofOperand();
    case Cause::Kind::Result: {
      Finding &Found =
          R.report(Began.At, "a pass changed what this {0} gives", nounFor(Later[Began.At]));
      Found.Label = formatv("{0} in lane {1}, where it was {2}", hex(Began.Actual), W.LaneNumber,
                            hex(Began.Expected));
      return Found;
    }
    case Cause::Kind::Memory: {
      Finding &Found = R.report(Began.At, "a pass changed the order of memory accesses");
      Found.Label = Began.Actual == Began.Expected
                        ? "the order around this is no longer the same"
                        : formatv("finds {0} in lane {1}, where it found {2}", hex(Began.Actual),
                                  W.LaneNumber, hex(Began.Expected))
                              .str();
      return Found;
    }
    case Cause::Kind::Control:
      break;
    }
    Finding &Found = R.report(Began.At, "a pass changed the way that a lane takes");
    Found.Label = formatv("decides where lane {0} goes", W.LaneNumber);
    return Found;
  }

  Finding &ofOperand() {
    Place At = Began.At;
    std::string Name = "an operand";
    for (auto [Index, O] : llvm::enumerate(Later[Began.At].Operands))
      if (Began.Holder && !O.IsDef && O.Reg.contains(*Began.Holder) && !At.OperandIndex) {
        At.OperandIndex = Index;
        Name = (O.Reg.isVirtual() ? O.Reg : Register::physical(*Began.Holder)).str();
      }
    Finding &Found = R.report(At, "a pass changed the value that is read from {0}", Name);
    Found.Label =
        formatv("lane {0} reads {1}, and should read {2}", W.LaneNumber,
                Began.IsUnwritten ? "an undefined value" : hex(Began.Actual), hex(Began.Expected));
    return Found;
  }

  std::string consequence() const {
    llvm::StringRef Noun = nounFor(Later[W.LaterShower]);
    switch (W.Shown.Is) {
    case Difference::Kind::Value:
      return formatv("gives the {0} {1} in place of {2}", Noun, hex(W.Shown.Later.Value),
                     hex(W.Shown.Earlier.Value));
    case Difference::Kind::Moved:
      return "makes this store on the other side of a barrier or a call";
    case Difference::Kind::Extra:
      return formatv("now comes to this {0}, or does so with another address", Noun);
    case Difference::Kind::Missing:
      return formatv("no longer comes to the {0}", nounFor(Earlier[W.EarlierShower]));
    case Difference::Kind::Order:
      return "no longer makes a volatile or atomic access at its turn";
    case Difference::Kind::Endless:
      break;
    }
    return "no longer comes to the same end";
  }

  void addPath(Finding &Found) const {
    constexpr size_t MostCarriers = 8;
    if (Began.Maker)
      Found.step(*Began.Maker, "the value that is read is made here");
    for (InstrId Carrier : llvm::ArrayRef(Began.Carriers).take_back(MostCarriers))
      Found.step(Carrier, "it is passed on");
    if (!Found.Path.empty())
      Found.step(Found.At, "it is read in place of the right one");
  }

  const Verdict::Witness &W;
  const Cause &Began;
  const Function &Earlier, &Later;
  Reporter &R;
};

/// A phi behind \p Shower that keeps in one SGPR the values of lanes that came different ways. Such
/// code is wrong as it is selected, and any later pass may change how.
std::optional<InstrId> findDivergentScalarPhi(Context &Selected, InstrId Shower) {
  const Function &F = Selected.function();
  if (!F.HasStructuredControlFlow || Selected.get<Loops>().isTooDeep())
    return std::nullopt;
  const Values &Defined = Selected.get<Values>();
  const Divergence &Lanes = Selected.get<Divergence>();
  std::vector<bool> Feeds =
      Defined.markBackwards({&F[Shower]}, [](const Instruction &) { return true; });
  for (const Instruction &I : F.Instructions) {
    Register Result = resultOf(I);
    if (!Feeds[F.idOf(I)] || !I.is(Role::Phi) || !Result.isScalar() || !Lanes.isDivergent(Result))
      continue;
    llvm::SmallPtrSet<const Instruction *, 2> Incoming;
    for (const Operand &O : virtualReads(I))
      if (const Instruction *From = Defined.originOf(O.Reg); From && !From->is(Role::Undef))
        Incoming.insert(From);
    // A lane mask has inputs that differ from lane to lane themselves.
    if (Incoming.size() > 1 &&
        llvm::none_of(virtualReads(I), [&](const Operand &O) { return Lanes.isDivergent(O.Reg); }))
      return F.idOf(I);
  }
  return std::nullopt;
}

struct ChangedValue final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final, Stage::Selected}}; }
  InputForm lastInputForm() const override { return InputForm::Mir; }
  bool samples() const override { return true; }
  bool appliesTo(const Function &F) const override { return F.WrittenAs == Form::Mir; }

  void compare(Context &Before, Context &After, Reporter &R) const override {
    const Function &Earlier = Before.function(), &Later = After.function();
    auto &Callees = After.module().get<CalleeWrites>();
    Verdict Found = validate(Earlier, Later, Callees, R.effort());
    R.Sampled = {static_cast<unsigned>(Earlier.Instructions.size()), Found.InstructionsRun,
                 Found.WhyNot};
    // Until its prologue is there, a function does not keep what it has to.
    if (Later.Done.Frame && Later.CalledAs == Convention::Callable)
      Callees.try_emplace(Later.Name, Found.Changed);
    if (!Found.Fault)
      return;
    Wording(*Found.Fault, Earlier, Later, R).report();
    if (std::optional<InstrId> Phi = findDivergentScalarPhi(Before, Found.Fault->EarlierShower))
      R.Findings.back()
          .note(Place::earlier(*Phi), "lanes come here by different ways, and share one SGPR")
          .LikelyPass = "regbankselect";
  }
};

RegisterChecker<ChangedValue> Registration("changed-value");

} // namespace
} // namespace amdgpulint
