#include "checkers/analysis/lanes/Clobbers.h"

#include "checkers/analysis/lanes/LaneValues.h"
#include "checkers/analysis/lanes/Skips.h"

#include <set>

namespace amdgpulint {
namespace {

struct WholeWaveWrite {
  InstrId Instr;
  Cell Holder;
};

/// A `v_writelane` is a spill if its lane is read back. Any other is the program's own business.
void addLaneSpills(const Function &F, llvm::ArrayRef<InstrId> LaneMoves,
                   std::vector<WholeWaveWrite> &Writes) {
  std::set<Home> ReadBack;
  for (InstrId I : LaneMoves)
    for (const Move &M : movesOf(F, F[I]))
      ReadBack.insert(M.From);
  for (InstrId I : LaneMoves)
    for (const Move &M : movesOf(F, F[I]))
      if (F[I].is(Role::WriteLane) && ReadBack.contains(M.To))
        Writes.push_back({I, M.To.Where});
}

/// Whole-wave registers are mostly set aside, and then there is nothing to search for.
void dropUnshared(const Function &F, const ExecWrites &Exec, std::vector<WholeWaveWrite> &Writes) {
  llvm::BitVector Shared(cell::PhysicalEnd);
  for (InstrId I : F.ids())
    if (!Exec.isInWindow(I) && !F[I].is(Role::ReadLane) && !F[I].is(Role::WriteLane))
      for (const Operand &O : F[I].reads())
        if (O.Reg.isPerLane() && !O.Reg.isVirtual() && accessOf(F[I], O, F.Chip).Count)
          Shared.set(O.Reg.First, O.Reg.end());
  llvm::erase_if(Writes, [&](WholeWaveWrite W) { return !Shared[W.Holder]; });
}

std::vector<WholeWaveWrite> wholeWaveWrites(const Function &F, const ExecWrites &Exec) {
  std::vector<WholeWaveWrite> Writes;
  std::vector<InstrId> LaneMoves;
  for (InstrId I : F.ids()) {
    if (F[I].is(Role::ReadLane) || F[I].is(Role::WriteLane))
      LaneMoves.push_back(I);
    else if (Exec.isInWindow(I) || F[I].has(Trait::WholeWave))
      for (Cell C : perLaneCellsWritten(F, F[I]))
        if (C < cell::PhysicalEnd && !F[I].is(Role::Call))
          Writes.push_back({I, C});
  }
  addLaneSpills(F, LaneMoves, Writes);
  // A caller may need any register. Its lanes are saved as the frame is laid out.
  if (!Writes.empty() && !(F.CalledAs == Convention::Callable && F.Done.Frame))
    dropUnshared(F, Exec, Writes);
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
    LaneValue Value = LaneValue::in(W.Holder);
    std::optional<LaneDifference> Difference = !Use ? std::nullopt
                                               : Use->IsCallers
                                                   ? findCallersLoss(Search, After, Value)
                                                   : findDifference(Search, After, Value, Value);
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

} // namespace

Clobbers::Clobbers(Context &Ctx) {
  std::vector<WholeWaveWrite> Writes = wholeWaveWrites(Ctx.function(), Ctx.get<ExecWrites>());
  if (Writes.empty())
    return;
  std::map<InstrId, Clobber> ByWrite;
  Gap = LaneSearch::run(Ctx, [&](LaneSearch &Search) {
    LaneUses Uses(Search, LaneUses::Of::TheLaneAlone);
    for (WholeWaveWrite W : Writes)
      if (!ByWrite.contains(W.Instr))
        if (std::optional<Clobber> C = findClobber(Search, Uses, W))
          ByWrite.emplace(W.Instr, std::move(*C));
  });
  llvm::append_range(Found, llvm::make_second_range(ByWrite));
}

} // namespace amdgpulint
