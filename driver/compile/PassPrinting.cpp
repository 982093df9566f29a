#include "driver/compile/PassPrinting.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// These change the text of nearly every function. A poor choice here costs time, as a function
/// that none of them changes has to be compiled again.
constexpr StringRef BusyPasses[] = {"amdgpu-isel",  "instruction-select", "livevars",
                                    "regallocfast", "virtregrewriter",    "post-RA-sched",
                                    "postmisched"};

} // namespace

PassPrinting::PassPrinting(const PassList &Passes, llvm::ArrayRef<Position> Stops, Way How)
    : Passes(Passes), Stops(Stops), How(How) {
  // The code at a stop is what the last pass that changed it has left.
  for (Position Stop : Stops)
    for (Position At = Stop; At > 0 && Passes.isMir(At); --At) {
      Printed.insert(Passes.passBefore(At));
      if (How == Way::Always || llvm::is_contained(BusyPasses, Passes.passBefore(At)))
        break;
    }
  for (Position At : llvm::seq_inclusive<Position>(1, Passes.end()))
    if (Passes.isMir(At) && Printed.contains(Passes.passBefore(At)))
      Positions.push_back(At);
}

void PassPrinting::addOptionsTo(LlcArguments &Arguments) const {
  if (How == Way::IfChanged) {
    Arguments.set("print-changed", "quiet");
    Arguments.set("filter-passes", llvm::join(Printed, ","));
    return;
  }
  // Old releases take no list here.
  for (StringRef Pass : Printed)
    Arguments.add("print-after", Pass);
}

llvm::StringMap<PlacedDumps> PassPrinting::place(StringRef Log) const {
  std::vector<LoggedDump> All;
  // It is one compile, though a pass that runs twice may look like the start of another.
  for (PassLog Split{.Rest = Log}; !Split.Rest.empty();) {
    Split = splitPassLog(Split.Rest);
    // A dump that is lost would pass for a pass that changed nothing.
    if (!Split.Problems.empty())
      return {};
    llvm::append_range(All, Split.Dumps);
  }
  llvm::StringMap<std::vector<const LoggedDump *>> ByFunction;
  for (const LoggedDump &Dump : All)
    if (Dump.IsMir)
      ByFunction[Dump.FunctionName].push_back(&Dump);
  llvm::StringMap<PlacedDumps> Placed;
  for (const auto &[Name, Dumps] : ByFunction)
    if (How == Way::IfChanged)
      Placed[Name] = placeChanges(Dumps);
    else if (Dumps.size() == Positions.size())
      for (auto [At, Dump] : llvm::zip(Positions, Dumps))
        Placed[Name].emplace(At, *Dump);
  return Placed;
}

bool PassPrinting::mayFollow(const LoggedDump &Dump, Position At) const {
  // Registers are allocated in several rounds, and only the last leaves no virtual ones.
  std::optional<Position> Allocated = Passes.positionOf(Stage::Allocated);
  if (At < Allocated && Dump.Pass == Passes.passBefore(*Allocated) &&
      Dump.Heading.split('\n').first.rsplit(':').second.contains("NoVRegs"))
    return false;
  return Dump.Pass == Passes.passBefore(At);
}

PlacedDumps PassPrinting::placeChanges(llvm::ArrayRef<const LoggedDump *> Dumps) const {
  // A banner does not say which instance of a pass it follows, so a dump has a range of positions.
  auto Match = [&](auto &&InOrder, auto &&Candidates) {
    std::vector<Position> Matched;
    auto Next = InOrder.begin();
    for (Position At : Candidates)
      if (Next != InOrder.end() && mayFollow(**Next, At)) {
        Matched.push_back(At);
        ++Next;
      }
    return Matched;
  };
  std::vector<Position> Earliest = Match(Dumps, Positions),
                        Latest = Match(llvm::reverse(Dumps), llvm::reverse(Positions));
  std::ranges::reverse(Latest);
  PlacedDumps Placed;
  if (Earliest.size() < Dumps.size())
    return Placed;
  for (Position Stop : Stops) {
    size_t Before = llvm::upper_bound(Earliest, Stop) - Earliest.begin();
    if (Before && Latest[Before - 1] <= Stop &&
        llvm::all_of(llvm::seq_inclusive(Earliest[Before - 1], Stop),
                     [&](Position At) { return Printed.contains(Passes.passBefore(At)); }))
      Placed.emplace(Stop, *Dumps[Before - 1]);
  }
  return Placed;
}

} // namespace amdgpulint
