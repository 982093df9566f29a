#include "driver/compile/Replay.h"

#include "llvm/ADT/SmallVectorExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Each time that llc prints a machine function, it walks the whole module. So a module is compiled
/// in batches. Where its functions times its instructions come to this, the walks cost as much as
/// starting llc again.
constexpr size_t MostWorkInBatch = 60'000;
/// A group that is larger is split, although its shared functions are then compiled many times.
constexpr size_t LargestGroup = 256;
/// For a module that has more and cannot be cut, llc has to print as seldom as it can.
constexpr size_t MostFunctionsForChanges = 512;

using Batch = std::vector<StringRef>;

std::vector<Batch> batchesOf(llvm::ArrayRef<ModuleCutter::Group> Groups) {
  std::vector<Batch> Batches;
  std::optional<size_t> InstructionsInOpen;
  for (const auto &[Names, Instructions] : Groups) {
    if (Names.size() > LargestGroup) {
      for (size_t First = 0; First < Names.size(); First += LargestGroup / 2)
        Batches.push_back(llvm::ArrayRef(Names).drop_front(First).take_front(LargestGroup / 2));
      InstructionsInOpen.reset();
      continue;
    }
    if (!InstructionsInOpen || *InstructionsInOpen * Batches.back().size() > MostWorkInBatch) {
      Batches.emplace_back();
      InstructionsInOpen = 0;
    }
    llvm::append_range(Batches.back(), Names);
    *InstructionsInOpen += Instructions;
  }
  return Batches;
}

/// A log's line is a poor quote, and its debug location is not that of the MIR file. So a finding
/// points into the MIR file for that position, as it does with the embedded llc.
class TwinListing final : public Listing {
public:
  TwinListing(std::shared_ptr<const Listing> Own, Recompiler &Past, Position At)
      : Own(std::move(Own)), Past(Past), At(At) {}

  Step locate(const Function &F, Place Where, Outcome &Into) const override {
    if (!Twin)
      Twin = Past.twinOf(F, At);
    const std::optional<Snapshot> &Printed = *Twin;
    return Printed ? Printed->Text->locate(Printed->function(), Where, Into)
                   : Own->locate(F, Where, Into);
  }

private:
  std::shared_ptr<const Listing> Own;
  Recompiler &Past;
  Position At;
  mutable std::optional<std::optional<Snapshot>> Twin;
};

/// The stops that one run of llc is to serve.
struct Schedule {
  /// All but the last, and those of them that a log can show.
  std::vector<Position> Stops, Logged;
  /// A stop that is left out, and the later one that tells whether a function can do without it.
  std::optional<Position> Spared, Screen;
};

Schedule fullSchedule(const PassList &Passes, const SnapshotSink &Judge) {
  Schedule All{.Stops = Judge.stops().drop_back()};
  // The positions of a late start are few, and some cannot be printed.
  if (!Passes.isMir(0))
    llvm::copy_if(All.Stops, std::back_inserter(All.Logged),
                  [&](Position At) { return Passes.isMir(At); });
  return All;
}

/// Leaves out a stop that a later one can vouch for, since printing is much of a logged run's time.
Schedule screened(Schedule Plan, const SnapshotSink &Judge) {
  auto Spared = llvm::find_if(Plan.Logged, [&](Position At) {
    return llvm::is_contained(Plan.Logged, Judge.screenOf(At));
  });
  if (Spared == Plan.Logged.end())
    return Plan;
  Plan.Spared = *Spared;
  Plan.Screen = Judge.screenOf(*Spared);
  llvm::erase(Plan.Stops, Plan.Spared);
  Plan.Logged.erase(Spared);
  return Plan;
}

class Replay {
public:
  Replay(Recompiler &Past, SnapshotSink &Judge)
      : Past(Past), Passes(Past.passes()), Judge(Judge), Full(fullSchedule(Passes, Judge)),
        Quick(screened(Full, Judge)) {}

  llvm::Error run() {
    std::vector<StringRef> Names = Past.cutter().names();
    std::vector<Batch> Batches = batchesOf(Past.cutter().groups());
    if (Batches.size() > 1 && showInBatches(Batches, {Names.begin(), Names.end()}))
      return llvm::Error::success();
    return show(
        Past.compiled(), [&](StringRef Name) { return isDue(Name); },
        Names.size() > MostFunctionsForChanges ? PassPrinting::Way::Always
                                               : PassPrinting::Way::IfChanged);
  }

private:
  bool isDue(StringRef Name) const { return !Shown.contains(Name) && Judge.wants(Name); }

  /// Returns false if the rest needs the whole module.
  bool showInBatches(llvm::ArrayRef<Batch> Batches, const std::set<StringRef> &Defined) {
    for (Batch Names : Batches) {
      llvm::erase_if(Names, [&](StringRef Name) { return !isDue(Name); });
      if (Names.empty())
        continue;
      // A function that a pass makes belongs to no batch.
      auto IsWanted = [&](StringRef Name) {
        return isDue(Name) && (llvm::is_contained(Names, Name) || !Defined.contains(Name));
      };
      // llc may refuse a cut, say for the address of a block that is gone.
      std::optional<Source> Cut = Past.cutter().keeping(Names);
      if (!Cut || llvm::errorToBool(show(*Cut, IsWanted, PassPrinting::Way::IfChanged)))
        return false;
    }
    return !Shown.empty();
  }

  llvm::Error show(const Source &Module, const NameFilter &Wanted, PassPrinting::Way How) {
    Doubtful.clear();
    if (llvm::Error Failure = showBy(Quick, Module, Wanted, How); Failure || Doubtful.empty())
      return Failure;
    auto IsLeft = [&](StringRef Name) { return Doubtful.contains(Name) && isDue(Name); };
    std::optional<Source> Cut = Past.cutter().keeping(llvm::to_vector(Doubtful.keys()));
    if (Cut && !llvm::errorToBool(showBy(Full, *Cut, IsLeft, How)) &&
        llvm::none_of(Doubtful.keys(), IsLeft))
      return llvm::Error::success();
    return showBy(Full, Module, IsLeft, How);
  }

  llvm::Error showBy(const Schedule &Plan, const Source &Module, const NameFilter &Wanted,
                     PassPrinting::Way How) {
    std::shared_ptr<const LoggedRun> Run =
        Plan.Logged.empty() ? nullptr : Past.log(Module, {Plan.Logged, How});
    // A run without a log also has the clearer complaint.
    Recompiler::Text End = Run ? Recompiler::Text(Run, &Run->Mir) : nullptr;
    if (llvm::Error Failure =
            End ? llvm::Error::success() : Past.dump(Module, Passes.end()).moveInto(End))
      return Failure;
    Functions Last;
    if (llvm::Error Failure =
            Past.read(End, Run ? Run->MirAt : Passes.end(), Wanted).moveInto(Last))
      return Failure;
    if (llvm::Error Failure =
            Run && Run->MirAt != Passes.end() ? finishFromLog(Run, Last) : llvm::Error::success())
      return Failure;

    std::vector<std::shared_ptr<const LoggedRun>> Runs;
    if (Run)
      Runs.push_back(Run);
    if (auto Again = Run ? logUnchanged(Plan.Logged, Module, Run, Last) : nullptr)
      Runs.push_back(Again);
    std::map<Position, Functions> Dumped = dumpsOfTheRest(Plan.Stops, Module, End, Last, Runs);

    for (auto &[Name, Final] : Last.takeVector()) {
      auto Read = [&](Position At) { return snapshotOf(Final.function(), At, Runs, Dumped[At]); };
      std::optional<Snapshot> Later = Plan.Screen ? Read(*Plan.Screen) : std::nullopt;
      if (Plan.Spared && !(Later && Judge.canSpare(*Plan.Spared, *Later))) {
        Doubtful.insert(Name);
        continue;
      }
      for (Position At : Plan.Stops)
        if (std::optional<Snapshot> Code = At == Plan.Screen ? Later : Read(At))
          Judge.take(At, *Code);
      Judge.take(Passes.end(), Snapshot(std::move(Final)));
      Shown.insert(Name);
    }
    return llvm::Error::success();
  }

  /// Runs llc again for the functions that no pass on the way to some stop has changed.
  std::shared_ptr<const LoggedRun> logUnchanged(llvm::ArrayRef<Position> Logged,
                                                const Source &Module,
                                                const std::shared_ptr<const LoggedRun> &Run,
                                                const Functions &All) {
    std::vector<StringRef> Names = lacking(All, Run, Logged);
    if (Names.empty())
      return nullptr;
    auto Missed =
        llvm::filter_to_vector(Logged, [&](Position At) { return !lacking(All, Run, At).empty(); });
    std::optional<Source> Cut = Past.cutter().keeping(Names);
    return Past.log(Cut ? *Cut : Module, {.Stops = Missed,
                                          .How = PassPrinting::Way::Always,
                                          .Names = Names,
                                          .Dumped = Cut ? StringRef() : Run->Mir});
  }

  /// Replaces each function by its final code.
  llvm::Error finishFromLog(const std::shared_ptr<const LoggedRun> &Run, Functions &All) {
    for (auto &[Name, Code] : All) {
      if (!Run->find(Name, Passes.end()))
        return llvm::createStringError("llc neither wrote nor logged the final code of " + Name);
      if (llvm::Error Failure = Past.readLogged(Run, Code.function(), Passes.end()).moveInto(Code))
        return Failure;
    }
    return llvm::Error::success();
  }

  using RunList = llvm::ArrayRef<std::shared_ptr<const LoggedRun>>;

  static std::shared_ptr<const LoggedRun> runShowing(RunList Runs, StringRef Name, Position At) {
    for (const std::shared_ptr<const LoggedRun> &Run : Runs)
      // Only a MIR file numbers a fence's tags as its IR does.
      if (const LoggedDump *Dump = Run->find(Name, At);
          Dump && !(Run->HasTags && Dump->Text.contains(" mmra ")))
        return Run;
    return nullptr;
  }

  static std::vector<StringRef> lacking(const Functions &All, RunList Runs,
                                        llvm::ArrayRef<Position> Needed) {
    std::vector<StringRef> Names;
    for (const std::string &Name : All.keys())
      if (!llvm::all_of(Needed, [&](Position At) { return runShowing(Runs, Name, At); }))
        Names.emplace_back(Name);
    return Names;
  }

  Source cutTo(llvm::ArrayRef<StringRef> Names, const Source &Otherwise) {
    return Past.cutter().keeping(Names).value_or(Otherwise);
  }

  /// What the logs do not have: the IR, and machine code for which llc has to be stopped.
  std::map<Position, Functions> dumpsOfTheRest(llvm::ArrayRef<Position> Stops, const Source &Module,
                                               const Recompiler::Text &End, const Functions &Last,
                                               RunList Runs) {
    std::map<Position, Functions> Dumped;
    for (Position At : Stops) {
      std::vector<StringRef> Names = lacking(Last, Runs, At);
      // As with the embedded llc, the rules on IR see only the functions that concern them.
      if (!Passes.isMir(At))
        llvm::erase_if(Names, [&](StringRef Name) { return !inputIr().contains(Name.str()); });
      if (Names.empty() || (At == 0 && !Passes.isMir(0)))
        continue;
      std::set<StringRef> Chosen(Names.begin(), Names.end());
      auto Wanted = [&](StringRef Name) { return Chosen.contains(Name); };
      bool IsInEnd = At == Passes.positionOf(Stage::LoweredIr);
      keep(At,
           IsInEnd ? Past.read(End, At, Wanted, /*OnlyCrossLane=*/true)
                   : Past.readFrom(Names.size() < Last.size() ? cutTo(Names, Module) : Module, At,
                                   Wanted),
           Dumped[At]);
    }
    return Dumped;
  }

  const Functions &inputIr() {
    if (!InputIr)
      keep(0, Past.crossLaneInput(), InputIr.emplace());
    return *InputIr;
  }

  void keep(Position At, llvm::Expected<Functions> Read, Functions &Into) {
    if (llvm::Error Failure = std::move(Read).moveInto(Into))
      Judge.miss(At, llvm::toString(std::move(Failure)));
  }

  std::optional<Snapshot> snapshotOf(const Function &Final, Position At, RunList Runs,
                                     const Functions &Dumped) {
    const Functions &Read = At == 0 && !Passes.isMir(0) ? inputIr() : Dumped;
    if (const auto *Found = Read.find(Final.Name); Found != Read.end())
      return Found->second;
    std::shared_ptr<const LoggedRun> Run = runShowing(Runs, Final.Name, At);
    if (!Run)
      return std::nullopt;
    llvm::Expected<Snapshot> Code = Past.readLogged(Run, Final, At);
    if (!Code) {
      Judge.miss(At, llvm::toString(Code.takeError()));
      return std::nullopt;
    }
    Code->Text = std::make_shared<TwinListing>(Code->Text, Past, At);
    return std::move(*Code);
  }

  Recompiler &Past;
  const PassList &Passes;
  SnapshotSink &Judge;
  Schedule Full, Quick;
  llvm::StringSet<> Shown;
  /// The functions of the current batch that need the full schedule.
  llvm::StringSet<> Doubtful;
  std::optional<Functions> InputIr;
};

} // namespace

llvm::Error replay(Recompiler &Past, SnapshotSink &Judge) {
  llvm::Error Outcome = Replay(Past, Judge).run();
  Judge.dropSnapshots();
  return Outcome;
}

} // namespace amdgpulint
