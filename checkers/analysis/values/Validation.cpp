#include "checkers/analysis/values/Validation.h"

#include "checkers/analysis/values/Excuses.h"
#include "checkers/analysis/values/Explorer.h"
#include "checkers/model/semantics/Arithmetic.h"
#include "checkers/model/semantics/Transfer.h"

#include <set>

namespace amdgpulint::values {
namespace {

/// Each is multiplied by the effort. A budget is in runs through the whole of both programs.
constexpr uint64_t BudgetToExplore = 60, BudgetToRepeat = 30, SpareSteps = 8000;
constexpr unsigned FewestRuns = 4, RepeatsPerFork = 8, MostRepeats = 200;
/// A run that takes more steps than this many times its program's is cut short.
constexpr uint64_t LongestRun = 6, SlowestSpills = 30, StepsForLoops = 6000;

bool uses(const Function &F, Role Does) {
  return llvm::any_of(F.Instructions, [&](const Instruction &I) { return I.is(Does); });
}

bool usesQuads(const Function &F) {
  return uses(F, Role::WholeQuad) || uses(F, Role::EnterWholeQuad);
}

/// The opcodes whose meaning is only roughly known, so that a change among them cannot be judged.
/// A minimum tells the truth where the comparison that it stands for was steered.
std::set<llvm::StringRef> roughOpcodes(const Function &F, bool IsSteered) {
  static const OpcodeTable<bool> Compares([](const Opcode &Op) {
    return Op.matches("V_MIN_I* V_MIN_U* V_MAX_I* V_MAX_U* S_MIN_I* S_MIN_U* S_MAX_I* S_MAX_U*");
  });
  std::set<llvm::StringRef> Found;
  for (const Instruction &I : F.Instructions) {
    const Transfer *Moves = Transfer::of(*I.Op);
    Behaviour Kind = behaviourOf(*I.Op);
    if (Kind == Behaviour::Opaque || (Moves && Moves->IsFormatted) ||
        ((Kind == Behaviour::Effect || Kind == Behaviour::ImageRead) && I.Op->isVector()))
      Found.insert(I.has(Trait::Matrix) ? I.Op->Stem : I.Op->Name);
    else if (IsSteered && Compares[*I.Op])
      Found.insert(I.Op->Stem);
  }
  return Found;
}

/// Some 16-bit operations clear the upper half and some leave it, and MIR does not say whether a
/// call or a return needs it.
bool mayBeUnusedHalf(const Difference &Found, const Instruction &Maker) {
  const Arithmetic *Means = Arithmetic::of(*Maker.Op);
  return Found.Is == Difference::Kind::Value && Means && Means->MergesAtBit == 0 &&
         (Found.Later.What == Showing::Result || Found.Later.What == Showing::Argument) &&
         Found.Earlier.Value == (Found.Later.Value & 0xffff);
}

size_t changeableScalarLoads(const Program &Code) {
  return llvm::count_if(Code.Steps, [](const Step &S) {
    return S.is(Action::Load) && S.access().IsScalar && !S.access().IsInvariant;
  });
}

/// One snapshot, ready to run.
struct Side {
  Side(const Function &F, const Snapshots &Both, const Wave &Shape, Agreement &Agreed,
       const CalleeWrites &Callees)
      : Code(lower(F, Both, Callees)), Runs(Code, Shape, Both.Stack, Agreed, &F == &Both.Earlier) {}

  Program Code;
  Interpreter Runs;
};

class Validator {
public:
  Validator(const Function &Earlier, const Function &Later, const CalleeWrites &Callees)
      : Earlier(Earlier), Later(Later), Callees(Callees), Shape(Earlier.Chip.WaveSize),
        Stack(Earlier, Later), Agreed(Shape, Stack),
        Old(Earlier, {Earlier, Later, Stack}, Shape, Agreed, Callees),
        New(Later, {Earlier, Later, Stack}, Shape, Agreed, Callees),
        GainsQuads(usesQuads(Later) && !usesQuads(Earlier)) {}

  Verdict run(uint64_t Effort) {
    Result.WhyNot = Old.Code.Obstacle.empty() ? New.Code.Obstacle : Old.Code.Obstacle;
    if (!Result.WhyNot.empty())
      return Result;
    // A pass may forget that a load is of constant memory.
    Agreed.Constant.ScalarsSeeStores =
        changeableScalarLoads(Old.Code) == changeableScalarLoads(New.Code);
    Explorer Guide(Old.Code, limits(), Effort);
    uint64_t Size = Old.Code.Steps.size() + New.Code.Steps.size(), Exploring = 0;
    unsigned Compared = 0, Repeats = 0;
    // Each selection hides a value from some runs.
    size_t Forks = Old.Code.Sites.size() + llvm::count_if(Old.Code.Steps, [](const Step &S) {
                     return S.is(Micro::Select);
                   });
    size_t RepeatsWanted = Effort * std::min<size_t>(RepeatsPerFork * (Forks + 1), MostRepeats);
    while (!Result.Fault && Repeats < RepeatsWanted &&
           (Repeats < FewestRuns ||
            Spent - Exploring < Effort * (BudgetToRepeat * Size + SpareSteps))) {
      const Scenario &Run = Guide.next(Exploring < Effort * (BudgetToExplore * Size + SpareSteps));
      uint64_t SpentBefore = Spent;
      const Record &Due = runEarlier(Old, Run);
      bool IsNew = Guide.learn(Old.Runs, Agreed.Answers, Due);
      if (Due.Ended != Ending::Void && (IsNew || !Guide.isExploring() || Compared < FewestRuns)) {
        Guide.countComparison(Old.Runs);
        Compared += check(Run, Due, Guide);
      }
      Guide.isExploring() ? void(Exploring += Spent - SpentBefore) : void(++Repeats);
    }
    Result.InstructionsRun = Guide.instructionsRun();
    if (Result.Fault)
      Result.WhyNot.clear();
    else if (!Compared && Result.WhyNot.empty())
      Result.WhyNot = "no run of it was defined";
    return Result;
  }

private:
  Explorer::Limits limits() const {
    auto Synchronizes = [](const Step &S) { return S.is(Action::Synchronize); };
    return {.IsUniform = Old.Code.CopiesLanesToScalars,
            .HasQuads = usesQuads(Later),
            .Synchronizes = llvm::any_of(Old.Code.Steps, Synchronizes)};
  }

  const Record &runEarlier(Side &Which, const Scenario &Run, Trace *Into = nullptr) {
    size_t Size = Which.Code.Steps.size();
    const Record &Seen = Which.Runs.run(Run, LongestRun * Size + StepsForLoops, Into);
    // Setting a run up has its price too.
    Spent += Seen.StepsRun + Size / 16 + 50;
    return Seen;
  }

  const Record &runLater(const Scenario &Run, const Record &Due, Trace *Into = nullptr) {
    uint64_t Factor = Due.isWhole() ? SlowestSpills : 2;
    const Record &Seen =
        New.Runs.run(Run, Factor * (Due.StepsRun + New.Code.Steps.size()) + StepsForLoops, Into);
    Spent += Seen.StepsRun;
    return Seen;
  }

  /// Returns whether the run was one that can be judged.
  bool check(const Scenario &Run, const Record &Due, Explorer &Guide) {
    const Record &Made = runLater(Run, Due);
    if (!firstDifference(Due, Made)) {
      if (Due.Ended == Ending::Returned && Stack.hasCaller() && Run.Are == Scenario::Inputs::Wide)
        New.Runs.addChangedRegisters(Result.Changed);
      return Due.isWhole() || !Due.Observations.empty();
    }
    return examine(Run, Guide);
  }

  /// Runs it again with traces.
  bool examine(const Scenario &Run, Explorer &Guide) {
    std::optional<Record> Elsewhere;
    if (Stack.hasUnplaced()) {
      if (!Moved) {
        MovedStack.emplace(Earlier, Later, /*Shift=*/0x1234000);
        Moved.emplace(Earlier, Snapshots{Earlier, Later, *MovedStack}, Shape, Agreed, Callees);
      }
      Elsewhere = runEarlier(*Moved, Run);
      Record Due = runEarlier(Old, Run);
      if (!keepCommon(Due, *Elsewhere))
        return false;
      if (!firstDifference(Due, runLater(Run, Due)))
        return true;
    }
    Trace OfEarlier, OfLater;
    Record Due = runEarlier(Old, Run, &OfEarlier);
    if (Elsewhere)
      keepCommon(Due, *Elsewhere);
    std::optional<Difference> Found = firstDifference(Due, runLater(Run, Due, &OfLater));
    Spent += 10 * Due.StepsRun;
    if (!Found)
      return true;
    if (GainsQuads && Due.SplitQuad && !isOfHelperLane(*Found, Run))
      return false;
    if (reordersSeparateAccesses(OfEarlier, OfLater, Run)) {
      Guide.Allowed.AllowsAliases = false;
      return false;
    }
    Cause Began = causeOf(*Found, OfEarlier, OfLater, Shape);
    if (std::optional<llvm::StringRef> Rough = roughChange()) {
      Result.WhyNot =
          ("it differs in a way that cannot be judged, since a pass rewrote " + *Rough).str();
      return false;
    }
    if (mayBeUnusedHalf(*Found, Later[Began.At])) {
      Result.WhyNot = "it differs only above what may be a result of 16 bits";
      return false;
    }
    Result.Fault = {.Shown = *Found,
                    .Began = Began,
                    .EarlierShower = Old.Code.Origins[Found->Earlier.At.StepIndex],
                    .LaterShower = New.Code.Origins[Found->Later.At.StepIndex],
                    .LaneNumber = Shape.Numbers[Began.Lane],
                    .IsSteered = Agreed.Answers.hasLied()};
    return true;
  }

  /// Helper lanes change what lanes see of each other. LLVM keeps them from writing buffers and
  /// images and from exports, and leaves other stores to the front end.
  bool isOfHelperLane(const Difference &Found, const Scenario &Run) const {
    const Instruction &I = New.Code.instructionOf(Found.Later.At.StepIndex);
    return Found.Is == Difference::Kind::Extra && !(Run.Active >> Found.Later.Lane & 1) &&
           (I.is(Unit::Buffer) || I.is(Unit::Image) || I.is(Unit::Export));
  }

  /// A rough opcode that the later code has and the earlier code has not.
  std::optional<llvm::StringRef> roughChange() const {
    // A copy of SCC gives 1, but just after selection it stands for a mask of all lanes.
    auto CopiesScc = [](const Instruction &I) { return I.is(Role::Copy) && I.reads(cell::Scc); };
    auto Spreads = [](const Instruction &I) {
      return I.is(Role::Select) && !I.sources().empty() && I.sources().front().Value == -1;
    };
    if (llvm::any_of(Earlier.Instructions, CopiesScc) &&
        llvm::count_if(Later.Instructions, Spreads) > llvm::count_if(Earlier.Instructions, Spreads))
      return "a copy of scc";
    bool IsSteered = Agreed.Answers.hasLied();
    std::set<llvm::StringRef> Known = roughOpcodes(Earlier, IsSteered);
    for (llvm::StringRef Name : roughOpcodes(Later, IsSteered))
      if (!Known.contains(Name))
        return Name;
    return std::nullopt;
  }

  const Function &Earlier, &Later;
  const CalleeWrites &Callees;
  Wave Shape;
  StackLayout Stack;
  Agreement Agreed;
  Side Old, New;
  /// The earlier code with its unplaced objects elsewhere, to tell what depends on their addresses.
  std::optional<StackLayout> MovedStack;
  std::optional<Side> Moved;
  bool GainsQuads;
  uint64_t Spent = 0;
  Verdict Result;
};

} // namespace

Verdict validate(const Function &Earlier, const Function &Later, const CalleeWrites &Callees,
                 unsigned Effort) {
  return Validator(Earlier, Later, Callees).run(Effort);
}

} // namespace amdgpulint::values
