/// \file
/// Invariant: code that runs on the whole wave leaves alone whatever a parked lane, or a lane that
/// the caller has switched off, will need again. The register allocator sees one thread, so to it a
/// register that is dead in this arm is free in every lane.
///
/// Such a write is a clobber if the lane later uses the register as its own, and the write does not
/// put back what the lane held when it was parked. A caller's lane needs every VGPR at the return.
#include "checkers/analysis/Calls.h"
#include "checkers/analysis/lanes/LaneReturns.h"
#include "checkers/analysis/lanes/LaneUses.h"
#include "checkers/analysis/lanes/LaneValues.h"
#include "checkers/analysis/lanes/Skips.h"
#include "checkers/core/Checker.h"

#include <set>

namespace amdgpulint {
namespace {

struct Clobber {
  InstrId Write;
  Cell Holder;
  /// The write of `exec` that parked the lane; empty if it was off from the start.
  std::optional<InstrId> Parking;
  /// What computed the value that is destroyed.
  std::optional<InstrId> Origin;
  LaneUse Use;
};

struct WholeWaveWrite {
  InstrId Instr;
  Cell Holder;
};

/// A `v_writelane` is a spill if its lane is read back. Any other was asked for by the source.
void addLaneSpills(const Function &F, llvm::ArrayRef<InstrId> LaneMoves,
                   std::vector<WholeWaveWrite> &Writes) {
  std::set<Home> ReadBack;
  for (InstrId I : LaneMoves)
    for (const Move &M : registerMovesOf(F[I]))
      ReadBack.insert(M.From);
  for (InstrId I : LaneMoves)
    for (const Move &M : registerMovesOf(F[I]))
      if (F[I].is(Role::WriteLane) && ReadBack.contains(M.To))
        Writes.push_back({I, M.To.Where});
}

/// Drops the writes of registers and slots that only whole-wave code reads, as most are.
void dropUnshared(Context &Ctx, std::vector<WholeWaveWrite> &Writes) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  llvm::BitVector Shared(cell::PhysicalEnd);
  bool WritesStack = llvm::any_of(Writes, [](WholeWaveWrite W) { return W.Holder >= cell::Stack; });
  llvm::DenseSet<Cell> SharedSlots;
  for (const Instruction &I : F.Instructions) {
    if (Exec.isInWindow(F.idOf(I)) || I.is(Role::ReadLane) || I.is(Role::WriteLane))
      continue;
    for (const Operand &O : I.reads())
      if (O.Reg.isPerLane() && !O.Reg.isVirtual() && accessOf(I, O, F.Chip).Count)
        Shared.set(O.Reg.First, O.Reg.end());
    if (WritesStack && !I.has(Trait::WholeWave) && (I.has(Trait::Load) || I.is(Role::Reload)))
      for (const Move &M : movesOf(Ctx, I))
        SharedSlots.insert(M.From.Where);
  }
  llvm::erase_if(Writes, [&](WholeWaveWrite W) {
    return W.Holder >= cell::Stack ? !SharedSlots.contains(W.Holder) : !Shared[W.Holder];
  });
}

std::vector<WholeWaveWrite> wholeWaveWrites(Context &Ctx) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  std::vector<WholeWaveWrite> Writes;
  std::vector<InstrId> LaneMoves;
  for (InstrId I : F.ids()) {
    if (F[I].is(Role::ReadLane) || F[I].is(Role::WriteLane))
      LaneMoves.push_back(I);
    else if (Exec.isInWindow(I) || F[I].has(Trait::WholeWave))
      for (Cell C : perLaneCellsWritten(Ctx, F[I]))
        if ((C < cell::PhysicalEnd || C >= cell::Stack) && !F[I].is(Role::Call))
          Writes.push_back({I, C});
  }
  addLaneSpills(F, LaneMoves, Writes);
  return Writes;
}

std::optional<InstrId> lastParking(const LaneGraph &Graph, llvm::ArrayRef<NodeId> Path) {
  for (NodeId N : llvm::reverse(Path))
    if (Graph[N].Awake)
      return Graph[N].End - 1;
  return std::nullopt;
}

std::optional<Clobber> findClobber(LaneSearch &Search, LaneUses &Uses, WholeWaveWrite W) {
  const LaneGraph &Graph = Search.graph();
  const Function &F = Graph.function();
  for (NodeId N : Graph.nodesOf(W.Instr)) {
    if (Graph[N].Awake || Graph.misses(Graph[N], F[W.Instr]))
      continue;
    LanePoint After{N, W.Instr + 1};
    std::optional<LaneUse> Use = Uses.find(After, W.Holder);
    ValueOrigin Value = ValueOrigin::in(W.Holder);
    std::optional<LaneDifference> Difference =
        Use ? findDifference(Search, After, Value, Value) : std::nullopt;
    if (!Difference)
      continue;
    std::vector<NodeId> &Path = Difference->Path;
    std::optional<InstrId> Parking = lastParking(Graph, Path);
    llvm::append_range(Path, llvm::drop_begin(Use->Path));
    if (!Search.confirms(Path))
      return std::nullopt;
    return Clobber{W.Instr, W.Holder, Parking, Difference->Origin, std::move(*Use)};
  }
  return std::nullopt;
}

/// A callee keeps only the lanes that are off, and here a window has switched the parked ones on.
bool callsOverParkedLanes(Context &Ctx) {
  const Function &F = Ctx.function();
  const auto &Exec = Ctx.get<ExecWrites>();
  return llvm::any_of(F.ids(), [&](InstrId Call) {
    return F[Call].is(Role::Call) && Exec.isInWindow(Call) && Exec.followsSteering(F, Call);
  });
}

constexpr const char *Label = "also writes the lanes that are switched off";

void report(const Clobber &C, Reporter &R) {
  bool IsSlot = C.Holder >= cell::Stack;
  Finding &Found =
      R.report(C.Write, "a whole-wave write destroys the value that a parked lane keeps in {0}",
               Register::physical(C.Holder));
  Found.Label = Label;
  Found.Why = "a lane that sits out a branch keeps its values, and this write does not respect the "
              "mask that protects them";
  constexpr const char *Harm = "those lanes read the wrong value here";
  Found.note(C.Use.Reader, Harm);
  if (C.Origin)
    Found.step(*C.Origin, "the lane computes the value");
  if (C.Parking)
    Found.note(*C.Parking, "lanes are parked here").step(*C.Parking, "the lane is parked");
  Found.step(C.Write, IsSlot ? "its slot is overwritten" : "its register is overwritten");
  for (InstrId Carrier : C.Use.Carriers)
    Found.step(Carrier, "the wrong value is passed on");
  Found.step(C.Use.Reader, Harm);
  Found.LikelyPass = IsSlot ? "stack-slot-coloring" : "greedy";
}

void checkParkedLanes(Context &Ctx, std::vector<WholeWaveWrite> Writes, Reporter &R) {
  dropUnshared(Ctx, Writes);
  if (Writes.empty())
    return;
  std::map<InstrId, Clobber> ByWrite;
  std::optional<std::string> Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
    LaneUses Uses(Search, LaneUses::Of::TheLaneAlone);
    for (WholeWaveWrite W : Writes)
      if (!ByWrite.contains(W.Instr))
        if (std::optional<Clobber> C = findClobber(Search, Uses, W))
          ByWrite.emplace(W.Instr, std::move(*C));
  });
  // Further writes to a register that is already lost are the same fault.
  llvm::DenseSet<std::pair<Cell, InstrId>> Reported;
  for (const Clobber &C : llvm::make_second_range(ByWrite))
    if (Reported.insert({C.Holder, C.Use.Reader.Instr}).second)
      report(C, R);
  if (Gap)
    R.giveUp(*Gap);
}

void checkCallersLanes(Context &Ctx, llvm::ArrayRef<WholeWaveWrite> Writes, Reporter &R) {
  const Function &F = Ctx.function();
  CellSet Written = takesWholeWave(Ctx) ? Ctx.get<Calls>().changedByCode() : CellSet();
  for (WholeWaveWrite W : Writes)
    if (W.Holder < cell::PhysicalEnd)
      Written.set(W.Holder);
  LaneReturns Back(Ctx, LaneReturns::Lanes::Inactive, Written);
  for (auto [Holder, Write, Exit] : llvm::make_second_range(Back.Losses)) {
    // Of several spills to the lanes of one register, the first is the fault.
    const auto *First = llvm::find_if(Writes, [&](WholeWaveWrite W) {
      return W.Holder == Holder && F[W.Instr].is(Role::WriteLane);
    });
    if (F[Write].is(Role::WriteLane) && First != Writes.end())
      Write = First->Instr;
    if (llvm::any_of(R.Findings, [&](const Finding &Known) { return Known.At.Instr == Write; }))
      continue;
    Finding &Found = R.report(
        Write, "a whole-wave write destroys the caller's value of {0} in its inactive lanes",
        Register::physical(Holder));
    Found.Label = Label;
    Found.Why = "a function must preserve the inactive lanes of every VGPR, and nothing saves and "
                "restores this one";
    constexpr const char *Harm = "it is not restored by here";
    Found.note(Exit, Harm).step(Write, "its register is overwritten").step(Exit, Harm);
    Found.LikelyPass = "prologepilog";
  }
  if (Back.Gap)
    R.giveUp(*Back.Gap);
}

struct WwmClobber final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }

  bool appliesTo(const Function &F) const override {
    return F.hasExplicitMasks() && !F.VirtualRegisterCount;
  }

  void check(Context &Now, Reporter &R) const override {
    if (callsOverParkedLanes(Now))
      R.giveUp(
          "it makes a call in whole-wave mode, and what that does to parked lanes is not followed");
    std::vector<WholeWaveWrite> Writes = wholeWaveWrites(Now);
    if (!Writes.empty())
      checkParkedLanes(Now, Writes, R);
    // The caller's lanes are saved as the frame is laid out.
    if (Now.function().CalledAs == Convention::Callable && Now.function().Done.Frame)
      checkCallersLanes(Now, Writes, R);
  }
};

RegisterChecker<WwmClobber> Registration("wwm-clobber");

} // namespace
} // namespace amdgpulint
