/// \file
/// The hazards that are about a run of instructions or a whole function, not about a pair.
#include "checkers/analysis/hazard/Hazards.h"
#include "checkers/model/KernelDescriptor.h"
#include "checkers/model/Wait.h"
#include "checkers/model/hazard/Sources.h"

namespace amdgpulint::hazard {
namespace {

constexpr Hazard Replayed{
    Gfx8 | Gfx9 | Gfx101x, "clause-replay",
    documented("AMD's ISA manuals, on scalar memory clauses"),
    "a run of memory instructions both reads and writes {0}, and a page fault replays the run"};
constexpr Hazard doubting(Hazard Certain, llvm::StringRef Doubt) {
  Certain.Doubt = Doubt;
  return Certain;
}
constexpr Hazard ReplayedIfXnack =
    doubting(Replayed, "that this code runs with XNACK on, which its target allows");
/// Where xcnt guards the sources, this is left for a load that overwrites its own.
constexpr Hazard ReplayedGroup{Gfx125x, Replayed.Name, LlvmPads, Replayed.Trigger};
constexpr Hazard StoreInClause =
    doubting({Replayed.On, "clause-replay-store", LlvmPads,
              "a store directly follows a load, and a page fault replays both"},
             "that XNACK is on, and that the store changes what the load reads");
constexpr Hazard LastShift{
    Gfx90a, "shift-last-vgpr",
    documented("the Shift64HighReg bug in LLVM's GCNHazardRecognizer.cpp"),
    "a 64-bit shift takes its amount from {0}, the last VGPR that is allocated", Cure::None};
constexpr Hazard LastShiftInCallee = doubting(LastShift, "that no caller allocates a higher VGPR");
constexpr Hazard ExportPriority{Gfx115x, "export-priority", LlvmPads,
                                "a run of exports ends, and the wave does not give way to others",
                                Cure::ExportPause};
constexpr Hazard HastyRelease{
    .On = Gfx11 | Gfx120x,
    .Name = "dealloc-vgprs-nop",
    .Ground =
        cautious("LLVM puts an s_nop there, but kernels from its releases 15 and 16 have none"),
    .Trigger = "the wave releases its VGPRs, and no s_nop comes first",
    .Pass = WaitPass};
constexpr Hazard FatalOffset{Gfx101x, "branch-offset-3f", MesaErrata,
                             "a branch has the offset 0x3f", Cure::None};
constexpr Hazard ScatteredInClause{
    Gfx101x, "nsa-in-clause", MesaErrata,
    "an image instruction with scattered addresses stands in a hard clause", Cure::None};
constexpr Hazard FirstAccess{
    .On = Gfx125x,
    .Name = "first-vmem",
    .Ground =
        cautious("newer LLVM starts every kernel so, but release 22 and shipped kernels do not"),
    .Trigger = "a kernel's first vector memory instruction is not a prefetch",
    .CuredBy = Cure::Prefetch,
    .Pass = WaitPass};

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
    const Hazard &Certain = ReplayedGroup.existsOn(F.Chip) ? ReplayedGroup
                            : XnackIsOn                    ? Replayed
                                                           : ReplayedIfXnack;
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
    Classes Kind = (P.Is & Vmem ? Classes{Vmem} : P.Is) & Members;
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
  // A descriptor may ask for more than the code uses.
  const KernelDescriptor *Asked = F.Descriptor.get();
  bool HasSpare =
      Asked && Asked->Unresolved.empty() &&
      cell::Vgpr + std::min(Asked->Vgprs, Asked->AgprOffset.value_or(Asked->Vgprs)) > End;
  if (End % 8 || HasSpare || (Code.Present & Opaque && End != Vgprs.end()))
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

void findHastyReleases(const ProfiledCode &Code, std::vector<Breach> &Found) {
  bool IsAfterNop = false;
  for (auto [At, P] : llvm::enumerate(Code.Profiles)) {
    if (P.Is & ReleasesVgprs && !IsAfterNop)
      Found.push_back({.Of = &HastyRelease, .Path = {InstrId(At)}, .Needs = 1});
    if (P.WaitStates)
      IsAfterNop = P.Is & Nop;
  }
}

/// The offset counts words from the end of the branch. LLVM's assembler pads such a branch.
void findFatalOffsets(const ProfiledCode &Code, std::vector<Breach> &Found) {
  const Function &F = Code.F;
  for (InstrId At : F.ids()) {
    const Operand *Target =
        Code.Profiles[At].Is & Branch ? F[At].find(Operand::Kind::Block) : nullptr;
    if (Target && !F.Blocks[Target->Value].empty() &&
        F[F.Blocks[Target->Value].Begin].Origin == F[At].Origin + 4 + 4 * 0x3f)
      Found.push_back({&FatalOffset, {At}});
  }
}

void findScatteredImagesInClauses(const ProfiledCode &Code, std::vector<Breach> &Found) {
  InstrId Start = 0;
  unsigned Left = 0;
  for (InstrId At : Code.F.ids()) {
    const Profile &P = Code.Profiles[At];
    if (P.Is & Clause) {
      Start = At;
      Left = (immediateAt(Code.F[At], 0).value_or(0) & 63) + 1;
    } else if (Left && P.Is & ScatteredImage) {
      Found.push_back({&ScatteredInClause, {Start, At}});
      Left = 0;
    } else if (Left && P.WaitStates) {
      --Left;
    }
  }
}

void findFirstAccess(const ProfiledCode &Code, std::vector<Breach> &Found) {
  for (BlockId B : Code.F.Order)
    for (InstrId At : Code.F.Blocks[B].ids())
      if (Code.Profiles[At].Is & Vmem) {
        if (!Code.F[At].Op->matches("GLOBAL_PREFETCH_* GLOBAL_WB"))
          Found.push_back({&FirstAccess, {At}});
        return;
      }
}

} // namespace

void findBadSequences(const ProfiledCode &Code, std::vector<Breach> &Found) {
  const Function &F = Code.F;
  if (((Code.asksFor(Replayed) || Code.asksFor(StoreInClause)) && F.Chip.mayReplay()) ||
      (Code.asksFor(ReplayedGroup) && F.Chip.Xnack != Target::Replay::Off))
    findReplayedClauses(Code, Found);
  if (Code.Present & Shift64 && Code.asksFor(LastShift))
    findLastShifts(Code, Found);
  if (Code.Present & Export && Code.asksFor(ExportPriority))
    findHastyExports(Code, Found);
  if (Code.Present & ReleasesVgprs && Code.asksFor(HastyRelease))
    findHastyReleases(Code, Found);
  if (F.WrittenAs == Form::Encoded && Code.asksFor(FatalOffset))
    findFatalOffsets(Code, Found);
  if (Code.Present & ScatteredImage && Code.asksFor(ScatteredInClause))
    findScatteredImagesInClauses(Code, Found);
  if (F.CalledAs == Convention::Entry && Code.asksFor(FirstAccess))
    findFirstAccess(Code, Found);
}

llvm::ArrayRef<const Hazard *> sequenceHazards() {
  static constexpr std::array All{&Replayed,    &ReplayedGroup,     &StoreInClause,
                                  &LastShift,   &ExportPriority,    &HastyRelease,
                                  &FatalOffset, &ScatteredInClause, &FirstAccess};
  return All;
}

} // namespace amdgpulint::hazard
