/// \file
/// The three hazards that are about a run of instructions or a whole function, not about a pair.
/// Source: LLVM's GCNHazardRecognizer.cpp.
#include "checkers/analysis/hazard/Hazards.h"
#include "checkers/model/Wait.h"

namespace amdgpulint::hazard {
namespace {

constexpr Hazard Clause{
    Gfx8 | Gfx9 | Gfx101x,
    "a run of memory instructions both reads and writes {0}, and a page fault replays the run"};
constexpr Hazard ClauseIfXnack{Clause.On, Clause.Trigger, Cure::WaitStates, 0,
                               "that this code runs with XNACK on, which its target allows"};
constexpr Hazard StoreInClause{
    Clause.On, "a store directly follows a load, and a page fault replays both", Cure::WaitStates,
    0, "that XNACK is on, and that the store changes what the load reads"};
constexpr Hazard LastShift{
    Gfx90a, "a 64-bit shift takes its amount from {0}, the last VGPR that is allocated",
    Cure::None};
constexpr Hazard LastShiftInCallee{LastShift.On, LastShift.Trigger, Cure::None, 0,
                                   "that no caller allocates a higher VGPR"};
constexpr Hazard ExportPriority{
    Gfx115x, "a run of exports ends, and the wave does not give way to others", Cure::ExportPause};

/// LLVM looks back no further, so longer runs are common in code that only may run with XNACK on.
constexpr unsigned SuspectedReach = 5;

/// The loads of one kind since the last instruction of another, which are replayed as one.
class ClauseTracker {
public:
  ClauseTracker(const Function &F, std::vector<Breach> &Found) : F(F), Found(Found) {}

  void close() {
    Reads.clear();
    LastLoad.reset();
    Clash.reset();
  }

  void add(InstrId At) {
    bool Stores = F[At].has(Trait::Store) || F[At].has(Trait::Atomic);
    std::optional<InstrId> Previous = LastLoad;
    record(At);
    bool XnackIsOn = F.Chip.Xnack == Target::Replay::On;
    if (Clash && !XnackIsOn && Position - Clash->Position > SuspectedReach)
      Clash.reset();
    // One instruction alone may overwrite its own address.
    if (!Previous || !(Stores || Clash))
      return;
    const Hazard &Certain = XnackIsOn ? Clause : ClauseIfXnack;
    Breach Result{Clash ? &Certain : &StoreInClause, {*Previous, At}, nullptr, nullptr, 1};
    if (Clash) {
      Result.Path.front() = Clash->Reader == At ? *Previous : Clash->Reader;
      (Clash->Reader == At ? Result.Consumed : Result.Produced) = Clash->Source;
    }
    Found.push_back(std::move(Result));
    close();
    record(At);
  }

private:
  struct Read {
    InstrId Reader;
    const Operand *Source;
    unsigned Position;
  };

  void record(InstrId At) {
    const Instruction &I = F[At];
    ++Position;
    for (const Operand &Source : I.sources())
      if (accessOf(I, Source, F.Chip, Touch::Direct).Count) {
        llvm::erase_if(Reads, [&](const Read &R) { return R.Source->Reg == Source.Reg; });
        Reads.push_back({At, &Source, Position});
      }
    for (const Operand &Result : I.results()) {
      LastLoad = At;
      for (const Read &R : Reads)
        if (R.Source->Reg.overlaps(Result.Reg))
          Clash = R;
    }
  }

  const Function &F;
  std::vector<Breach> &Found;
  /// Each register once, which bounds the list.
  llvm::SmallVector<Read, 16> Reads;
  std::optional<InstrId> LastLoad;
  std::optional<Read> Clash;
  unsigned Position = 0;
};

/// A branch ends a clause, so one runs on only into the next block in layout.
void findReplayedClauses(const ProfiledCode &Code, std::vector<Breach> &Found) {
  Classes Members = Code.F.Chip.has(feature::ImplicitVmemClauses) ? Smem | Vmem : Smem;
  ClauseTracker Tracker(Code.F, Found);
  Classes Open = 0;
  for (auto [At, P] : llvm::enumerate(Code.Profiles)) {
    if (!P.WaitStates)
      continue;
    Classes Kind = (P.Is & Vmem ? Vmem : P.Is) & Members;
    if (Kind != Open)
      Tracker.close();
    Open = Kind;
    if (Open)
      Tracker.add(At);
  }
}

/// VGPRs are allocated in eights, and the shift reads its amount as if it were a pair.
void findLastShifts(const ProfiledCode &Code, std::vector<Breach> &Found) {
  const Function &F = Code.F;
  Cell End = 0;
  for (const Instruction &I : F.Instructions)
    for (const Operand &O : I.Operands)
      if (O.Reg.File == Bank::Vector)
        End = std::max(End, O.Reg.end());
  if (End % 8 || (Code.Present & Opaque && End != Vgprs.end()))
    return;
  for (InstrId At : F.ids()) {
    if (!(Code.Profiles[At].Is & Shift64) || F[At].sources().empty())
      continue;
    const Operand &Amount = F[At].sources().front();
    if (Amount.Reg.File == Bank::Vector && Amount.Reg.end() == End)
      Found.push_back({F.CalledAs == Convention::Callable ? &LastShiftInCallee : &LastShift,
                       {At},
                       nullptr,
                       &Amount});
  }
}

/// `s_setprio 0`, a wait for the exports unless the program ends, and two wait states.
bool pausesAt(const ProfiledCode &Code, InstrId At) {
  const Function &F = Code.F;
  if (!F[At].Op->matches("S_SETPRIO") || immediateAt(F[At], 0) != 0)
    return false;
  bool Drained = false;
  unsigned Idle = 0;
  for (++At; At < F.Instructions.size(); ++At) {
    if (F[At].is(Role::Nop))
      Idle += Code.Profiles[At].WaitStates;
    else if (F[At].is(Role::Wait))
      Drained |= Wait::of(F[At], F.Chip).drains(Counter::Export);
    else if (Code.Profiles[At].WaitStates)
      return Idle >= 2 && (Drained || F[At].is(Role::EndProgram) || F[At].Op->matches("S_SENDMSG"));
  }
  return Idle >= 2;
}

void findHastyExports(const ProfiledCode &Code, std::vector<Breach> &Found) {
  std::optional<InstrId> LastExport;
  for (InstrId At : Code.F.ids()) {
    const Profile &P = Code.Profiles[At];
    if (!P.WaitStates)
      continue;
    if (LastExport && !(P.Is & (Export | Opaque)) && !pausesAt(Code, At))
      Found.push_back({&ExportPriority, {*LastExport, At}});
    LastExport = P.Is & Export ? std::optional(At) : std::nullopt;
  }
}

} // namespace

void findBadSequences(const ProfiledCode &Code, std::vector<Breach> &Found) {
  const Target &Chip = Code.F.Chip;
  if (Clause.existsOn(Chip) && Chip.mayReplay())
    findReplayedClauses(Code, Found);
  if (LastShift.existsOn(Chip) && Code.Present & Shift64)
    findLastShifts(Code, Found);
  if (ExportPriority.existsOn(Chip) && Code.Present & Export)
    findHastyExports(Code, Found);
}

} // namespace amdgpulint::hazard
