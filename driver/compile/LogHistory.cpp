#include "driver/compile/LogHistory.h"

#include "driver/input/ir/IrModule.h"
#include "driver/input/mir/EmbeddedIr.h"
#include "driver/input/mir/MirGuesses.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Nobody names so many passes one by one: a function with as many dumps has them all.
constexpr size_t DumpsOfAFullLog = 12;

/// These follow the hazard recognizer in every release.
constexpr StringRef LatePasses[] = {"branch-relaxation", "RegUsageInfoCollector", "livedebugvalues",
                                    "stack-frame-layout"};

/// A logged instruction ends with its debug location: `; file.c:3:14`.
std::optional<Region> sourceInComment(StringRef Line) {
  StringRef Comment = Line.split("debug-location ").second.split("; ").second;
  auto [Rest, Last] = Comment.split(" @[").first.split(" line no:").first.rsplit(':');
  auto [File, Middle] = Rest.rsplit(':');
  Region Source{File.str()};
  if (Middle.getAsInteger(10, Source.Line) || Last.getAsInteger(10, Source.Column) || !Source.Line)
    return std::nullopt;
  return Source;
}

/// These name metadata that the dump of a function lacks. Their lines stay, empty.
std::string withoutDebugRecords(StringRef Ir) {
  std::string Rest;
  for (StringRef Line : llvm::split(Ir, '\n')) {
    bool IsRecord = Line.ltrim().starts_with("#dbg_") || Line.contains("call void @llvm.dbg.");
    (Rest += IsRecord ? "" : Line) += '\n';
  }
  return Rest;
}

/// A dump's own listing, with its lines moved to where they are in the log.
class LoggedListing final : public Listing {
public:
  LoggedListing(std::shared_ptr<const Listing> Own, int Shift)
      : Own(std::move(Own)), Shift(Shift) {}

  Step locate(const Function &F, Place At, Outcome &Into) const override {
    Step Located = Own->locate(F, At, Into);
    Located.Code.Line += Located.Code.Line ? Shift : 0;
    Located.Source = sourceInComment(Located.Code.LineText);
    return Located;
  }

private:
  std::shared_ptr<const Listing> Own;
  int Shift;
};

} // namespace

LogHistory::LogHistory(const LogFacts &Facts, llvm::ArrayRef<const LoggedDump *> Dumps)
    : Facts(Facts), Passes(Dumps.front()->IsMir, false), States{Dumps.front()},
      ShowsEveryPass(Dumps.size() >= DumpsOfAFullLog) {
  for (auto [Last, Next] : llvm::zip(Dumps, Dumps.drop_front())) {
    if (!Next->IsBefore)
      append(Next->Pass, *Next);
    else if (Last->IsBefore)
      append(Last->Pass, *Next);
    else if (!ShowsEveryPass && Last->Text != Next->Text)
      append("", *Next);
  }
  if (std::optional<Position> LastIr = Passes.positionOf(Stage::LoweredIr)) {
    auto [DefineLine, Body] = States[*LastIr]->Text.split('\n');
    StringRef OfModule = Facts.Log.DefineLines.lookup(Dumps.front()->FunctionName);
    IrText =
        (Facts.Log.Attributes + (OfModule.empty() ? DefineLine : OfModule) + "\n" + Body + "\n")
            .str();
  }
  Ir = std::make_shared<EmbeddedIr>(IrText);
}

void LogHistory::append(StringRef Pass, const LoggedDump &Result) {
  // The IR lingers after instruction selection, and is printed again.
  if (!Result.IsMir && Passes.isMir(Passes.end()))
    return;
  Passes.append(Pass, Result.IsMir);
  States.push_back(&Result);
}

bool LogHistory::mayHavePassesMissing(Position At) const { return At == 0 || !ShowsEveryPass; }

bool LogHistory::shows(StringRef Pass, Position UpTo) const {
  return Passes.lastAfter(Pass, UpTo) || (!States[0]->IsBefore && States[0]->Pass == Pass);
}

bool LogHistory::showsLatePass(Position UpTo) const {
  return llvm::any_of(
      LatePasses, [&](StringRef Pass) { return shows(Pass, UpTo) || States[UpTo]->Pass == Pass; });
}

bool LogHistory::breaksOff() const {
  bool IsOfLlc = Passes.isMir(Passes.end()) || shows("pre-isel-intrinsic-lowering", Passes.end());
  return ShowsEveryPass && IsOfLlc && !Facts.Finished && !showsLatePass(Passes.end());
}

Progress LogHistory::progressAt(Position At, const Function &F) const {
  if (Facts.Finished && At == Passes.end())
    return Progress::complete();
  // Where the log does not show a pass at all, the code and the passes after it have to tell.
  auto HasRun = [&](StringRef Pass, bool Otherwise) {
    return shows(Pass, Passes.end()) ? shows(Pass, At) : Otherwise;
  };
  Progress Shown = progressShownBy(F);
  bool IsLate = showsLatePass(At) && Shown.Frame;
  return {.Frame = HasRun("prologepilog", Shown.Frame),
          .Waits = HasRun("si-insert-waitcnts", Shown.Waits || IsLate),
          .WaitStates = HasRun("post-RA-hazard-rec", IsLate),
          .Fences = HasRun("si-memory-legalizer", Shown.Waits || IsLate),
          .SgprWaits = HasRun("amdgpu-wait-sgpr-hazards", IsLate)};
}

llvm::Error LogHistory::readIrDump(const LoggedDump &Dump,
                                   llvm::function_ref<void(Snapshot)> Take) const {
  IrFile Fragment{.IsFragment = true, .Cpu = Facts.Cpu, .Features = Facts.Features};
  if (llvm::Error Failure = Source::fromText(Facts.File.path(), Facts.Log.Declarations +
                                                                    withoutDebugRecords(Dump.Text))
                                .moveInto(Fragment.Code))
    return Failure;
  if (llvm::Error Failure = readIrFile(Fragment, Take))
    return llvm::createStringError(
        "cannot read the IR that starts on line " + std::to_string(Dump.Line) + ": " +
        StringRef(llvm::toString(std::move(Failure))).rsplit(": ").second);
  return llvm::Error::success();
}

llvm::Expected<std::optional<Snapshot>> LogHistory::read(Position At) const {
  const LoggedDump &Dump = *States[At];
  std::optional<Snapshot> Read;
  if (Dump.Text.empty())
    return Read;
  int Shift = Dump.IsMir ? 0 : Dump.Line - 1 - llvm::count(Facts.Log.Declarations, '\n');
  auto Take = [&](const Snapshot &Code) {
    Function F = Code.function();
    if (Dump.IsMir)
      F.Done = progressAt(At, F);
    Read.emplace(std::move(F), std::make_shared<LoggedListing>(Code.Text, Shift));
  };
  MirText Mir{.Name = Facts.File.path(),
              .Text = Dump.Text,
              .Cpu = Facts.Cpu,
              .Features = Facts.Features,
              .Done = Progress()};
  if (llvm::Error Failure = Dump.IsMir ? readLoggedMir(Mir, Dump.FunctionName, Dump.Line, Ir, Take)
                                       : readIrDump(Dump, Take))
    return Failure;
  return Read;
}

std::optional<Snapshot> LogHistory::at(StringRef /*FunctionName*/, Position At,
                                       CompileScope /*Scope*/) {
  return llvm::expectedToOptional(read(At)).value_or(std::nullopt);
}

} // namespace amdgpulint
