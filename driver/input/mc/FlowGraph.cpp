#include "driver/input/mc/FlowGraph.h"

#include "checkers/model/WaveEffects.h"
#include "driver/input/mc/JumpTargets.h"

#include "llvm/ADT/BitVector.h"

using llvm::ArrayRef;

namespace amdgpulint {
namespace {

/// How many functions may share a run, on average.
constexpr unsigned MaxSharing = 8;
/// Firmware that preloads kernel arguments enters this far into the kernel.
constexpr uint32_t PreloadHeaderBytes = 256;

bool isPadding(const Slot &S) { return S.What->IsPadding; }

/// LLVM 18 to 20 stop firmware that cannot preload with `s_endpgm`, ahead of the real entry.
ArrayRef<Slot> skipPreloadHeader(ArrayRef<Slot> Code) {
  constexpr unsigned Words = PreloadHeaderBytes / 4;
  bool HasHeader = Code.size() > Words && Code[0].What->Goes == Flow::Stop &&
                   llvm::all_of(Code.slice(1, Words - 1), isPadding) && !isPadding(Code[Words]);
  return HasHeader ? Code.drop_front(Words) : Code;
}

class Cutter {
public:
  Cutter(ArrayRef<Slot> Code, const Span &Where, const CodeSection &Section)
      : Code(Code), Where(Where), Section(Section), Destinations(findDestinations(Code, Section)) {}

  std::vector<Run> cut() {
    findStarts();
    std::vector<Run> Runs(Starts.size());
    for (unsigned R = 0; R + 1 < Starts.size(); ++R) {
      unsigned End = Starts[R + 1];
      Runs[R].Code = Code.slice(Starts[R], End - Starts[R]);
      Runs[R].FallsThrough = Code[End - 1].What->fallsThrough() && !followsLastCall(End);
      link(Runs[R], End - 1);
    }
    return Runs;
  }

private:
  /// Where symbols do not tell, only its entry wait shows that another function starts.
  bool startsCallee(unsigned Index) const {
    return !Where.IsSized && !Where.Descriptor && startsWithEntryWait(Code.drop_front(Index));
  }

  /// A function may end in a call that never returns.
  bool followsLastCall(unsigned Index) const {
    return Code[Index - 1].What->Goes == Flow::Call && startsCallee(Index);
  }

  void findStarts() {
    Starts = {0, static_cast<unsigned>(Code.size())};
    bool InPadding = Where.Name.empty();
    for (auto [Index, S] : llvm::enumerate(Code)) {
      if (InPadding && !isPadding(S)) {
        Starts.push_back(Index);
        InPadding = false;
      }
      if (S.What->Goes > Flow::Call || followsLastCall(Index + 1)) {
        Starts.push_back(Index + 1);
        InPadding = S.What->Goes != Flow::Fork;
      }
    }
    for (const Destination &To : llvm::make_second_range(Destinations))
      for (uint32_t Offset : To.Offsets)
        Starts.push_back(indexAt(Code, Offset).value_or(0));
    llvm::sort(Starts);
    Starts.erase(llvm::unique(Starts), Starts.end());
  }

  bool entersFunction(uint32_t Offset, const Slot &From) const {
    bool IsJump = From.What->Goes == Flow::Jump;
    if (Offset >= Where.Begin && Offset < Where.End) {
      std::optional<unsigned> Index = indexAt(Code, Offset);
      return IsJump && Index &&
             (startsCallee(*Index) || (!*Index && !Where.Descriptor && startsWithEntryWait(Code)));
    }
    if (IsJump)
      return true;
    auto Found =
        llvm::partition_point(Section.Spans, [&](const Span &S) { return S.Begin < Offset; });
    if (From.What->Goes != Flow::Branch || Found == Section.Spans.end() || Found->Begin != Offset)
      return false;
    // A compiler's branch to the end is to `unreachable` or an epilog, whatever comes next.
    return Offset != Where.End || (Where.IsHandWritten && !Found->Name.empty());
  }

  void link(Run &R, unsigned Last) const {
    const Slot &From = Code[Last];
    auto Found = Destinations.find(Last);
    if (Found == Destinations.end()) {
      R.Leaves = From.What->Goes == Flow::Jump ? Run::Exit::Indirect : Run::Exit::None;
      return;
    }
    if (llvm::binary_search(Section.DeadEnds, From.Offset)) {
      R.Targets.push_back(Starts.size() - 1);
      return;
    }
    const Destination &To = Found->second;
    bool Calls = To.IsExternal, IsLost = To.IsLost;
    for (uint32_t Offset : To.Offsets) {
      if (entersFunction(Offset, From))
        Calls = true;
      else if (std::optional<unsigned> Index = indexAt(Code, Offset))
        R.Targets.push_back(llvm::lower_bound(Starts, *Index) - Starts.begin());
      else
        IsLost = true;
    }
    if (IsLost || (Calls && (R.FallsThrough || !R.Targets.empty())))
      R.Leaves = Run::Exit::Unresolved;
    else if (Calls)
      R.Leaves = Run::Exit::TailCall;
  }

  ArrayRef<Slot> Code;
  const Span &Where;
  const CodeSection &Section;
  const llvm::DenseMap<unsigned, Destination> Destinations;
  /// Indexes into `Code`; the last is its end.
  std::vector<unsigned> Starts;
};

class RoutineFinder {
public:
  explicit RoutineFinder(const FlowGraph &Graph)
      : Runs(Graph.Runs), Where(Graph.Where), ReachedFrom(Runs.size()), InFirst(Runs.size()) {}

  llvm::Expected<std::vector<Routine>> find() {
    std::vector<Routine> Found;
    size_t Budget = MaxSharing * Runs.size();
    for (unsigned Entry = 0; Entry + 1 < Runs.size(); ++Entry) {
      bool IsNamed = Entry == 0 && !Where.Name.empty();
      if (!IsNamed && (ReachedFrom[Entry] || llvm::all_of(Runs[Entry].Code, isPadding)))
        continue;
      bool JoinsFirst = false;
      Routine R = reach(Entry, JoinsFirst);
      if (R.Runs.size() > Budget)
        return llvm::createStringError("too many entry points share its code");
      Budget -= R.Runs.size();
      if (Found.empty())
        adoptAsFirst(R);
      else if (JoinsFirst || isDead(R))
        continue;
      Found.push_back(std::move(R));
    }
    return Found;
  }

private:
  Routine reach(unsigned Entry, bool &JoinsFirst) {
    Routine R{Entry};
    auto Visit = [&](unsigned Index) {
      JoinsFirst |= InFirst[Index];
      if (!InFirst[Index] && std::exchange(ReachedFrom[Index], Entry) != Entry)
        R.Runs.push_back(Index);
    };
    Visit(Entry);
    for (size_t Done = 0; Done < R.Runs.size();) {
      unsigned Index = R.Runs[Done++];
      const Run &From = Runs[Index];
      llvm::for_each(From.Targets, Visit);
      if (From.FallsThrough && (!Runs[Index + 1].Code.empty() || !From.Targets.empty()))
        Visit(Index + 1);
    }
    llvm::sort(R.Runs);
    return R;
  }

  void adoptAsFirst(const Routine &R) {
    for (unsigned Index : R.Runs)
      InFirst[Index] = !Runs[Index].Code.empty();
  }

  /// Inside a function of known size, code that no branch reaches is dead, unless it is a
  /// subroutine: it returns, or the function makes calls.
  bool isDead(const Routine &R) const {
    const Run &Entry = Runs[R.Entry];
    if (Entry.Code.size() == 1 && Entry.Code[0].What->Goes == Flow::Stop)
      return true;
    return Where.IsSized && !makesCalls() && llvm::none_of(R.Runs, [&](unsigned Index) {
             return Runs[Index].Leaves == Run::Exit::Indirect;
           });
  }

  bool makesCalls() const {
    if (!MakesCalls)
      MakesCalls = llvm::any_of(Runs, [](const Run &R) {
        return llvm::any_of(R.Code, [](const Slot &S) { return S.What->Goes == Flow::Call; });
      });
    return *MakesCalls;
  }

  const std::vector<Run> &Runs;
  const Span &Where;
  mutable std::optional<bool> MakesCalls;
  /// The latest entry that reached each run.
  std::vector<std::optional<unsigned>> ReachedFrom;
  llvm::BitVector InFirst;
};

} // namespace

bool startsWithEntryWait(ArrayRef<Slot> Code) {
  if (!Code.empty() && Code[0].model().Op &&
      hardwareWriteOf(Code[0].model(), hwreg::SchedulingMode))
    Code.consume_front();
  auto WaitsForZero = [&](unsigned Index, llvm::StringRef Stem) {
    return Index < Code.size() && Code[Index].What->Goes == Flow::Next &&
           Code[Index].model().Op->Stem == Stem && Code[Index].model().Operands[0].Value == 0;
  };
  return WaitsForZero(0, "S_WAITCNT") ||
         (WaitsForZero(0, "S_WAIT_LOADCNT_DSCNT") &&
          (WaitsForZero(1, "S_WAIT_EXPCNT") || WaitsForZero(1, "S_WAIT_KMCNT")));
}

FlowGraph::FlowGraph(ArrayRef<Slot> Code, const Span &Where, const CodeSection &Section)
    : Where(Where), Runs(Cutter(skipPreloadHeader(Code), Where, Section).cut()) {}

llvm::Expected<std::vector<Routine>> FlowGraph::routines() const {
  return RoutineFinder(*this).find();
}

} // namespace amdgpulint
