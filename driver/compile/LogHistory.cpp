#include "driver/compile/LogHistory.h"

#include "driver/input/ir/IrModule.h"
#include "driver/input/ir/IrText.h"
#include "driver/input/mc/InlineAssembly.h"
#include "driver/input/mir/MirGuesses.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// A function with this many dumps is from an option that prints every pass, not from a list of
/// passes.
constexpr size_t DumpsOfAFullLog = 12;

constexpr StringRef SelectionPasses[] = {"amdgpu-isel", "instruction-select", "si-fix-sgpr-copies",
                                         "si-i1-copies"};

/// Parts of the names of all passes that come before `finalize-isel`, in any release.
constexpr StringRef UnfinishedSelection[] = {
    "isel",     "irtranslator", "-combiner",          "localizer",     "regbank",
    "img-init", "i1-copies",    "instruction-select", "reset-machine", "fix-sgpr-copies"};

bool isSelected(const LoggedDump &Dump) {
  if (Dump.Pass == "finalize-isel")
    return !Dump.IsBefore;
  return Dump.IsMir && Dump.Pass != "legalizer" &&
         llvm::none_of(UnfinishedSelection,
                       [&](StringRef Part) { return Dump.Pass.contains(Part); });
}

/// The last passes of llc, in the order of every release that has them. Seeing one shows that those
/// before it have run.
constexpr StringRef LatePasses[] = {"si-memory-legalizer",
                                    "si-insert-waitcnts",
                                    "si-mode-register",
                                    "si-late-branch-lowering",
                                    "post-RA-hazard-rec",
                                    "amdgpu-wait-sgpr-hazards",
                                    "amdgpu-lower-vgpr-encoding",
                                    "amdgpu-insert-delay-alu",
                                    "branch-relaxation",
                                    "RegUsageInfoCollector",
                                    "remove-loads-into-fake-uses",
                                    "livedebugvalues",
                                    "machine-sanmd",
                                    "amdgpu-preload-kern-arg-prolog",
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

/// Debug records name metadata that the dump of a function lacks, so their lines are emptied.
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
  bool IsQuiet = Dumps.back()->IsChange && !Facts.Log.NamesIdlePasses;
  for (auto [Last, Next] : llvm::zip(Dumps, Dumps.drop_front())) {
    // A quiet log may not name the pass that ends selection, which is a stop point.
    if (IsQuiet && llvm::is_contained(SelectionPasses, Last->Pass) &&
        !llvm::is_contained(SelectionPasses, Next->Pass) && Next->Pass != "finalize-isel")
      append("finalize-isel", *Last);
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
    LoweredIr =
        (Facts.Log.Attributes + (OfModule.empty() ? DefineLine : OfModule) + "\n" + Body + "\n")
            .str();
  }
  Ir = std::make_shared<IrText>(LoweredIr);
  Passes.setFirstSelected(firstSelected());
  ShowsEveryPass |= IsQuiet && shows("finalize-isel", Passes.end());
  IsFinal = IsQuiet && ShowsEveryPass && States.back()->IsMir && endsInFinalCode();
}

void LogHistory::append(StringRef Pass, const LoggedDump &Result) {
  // Module passes after instruction selection print the old IR again.
  if (!Result.IsMir && Passes.isMir(Passes.end()))
    return;
  Passes.append(Pass, Result.IsMir);
  States.push_back(&Result);
}

std::optional<Position> LogHistory::firstSelected() const {
  if (std::optional<Position> At = Passes.lastAfter("finalize-isel", Passes.end()))
    return At;
  for (auto [At, Dump] : llvm::enumerate(States))
    if (isSelected(*Dump))
      return At;
  return std::nullopt;
}

bool LogHistory::mayHavePassesMissing(Position At) const { return At == 0 || !ShowsEveryPass; }

bool LogHistory::shows(StringRef Pass, Position UpTo) const {
  return Passes.lastAfter(Pass, UpTo) || (!States[0]->IsBefore && States[0]->Pass == Pass);
}

bool LogHistory::showsPassSince(StringRef Pass, Position UpTo) const {
  const StringRef *First = llvm::find(LatePasses, Pass);
  // A dump before a later pass tells as much as one after it.
  return std::any_of(First, std::end(LatePasses), [&](StringRef Later) {
    return shows(Later, UpTo) || (Later != Pass && States[UpTo]->Pass == Later);
  });
}

bool LogHistory::endsInFinalCode() const {
  if (showsPassSince("si-insert-waitcnts", Passes.end()))
    return true;
  bool IsFinished = false;
  llvm::consumeError(readDump(*States.back(), [&](const Snapshot &Code) {
    const Function &F = Code.function();
    auto Has = [&](auto Test) { return llvm::any_of(F.Instructions, Test); };
    // A callee waits for its caller's loads.
    bool MayNeedWait = F.CalledAs == Convention::Callable ||
                       Has([](auto &I) { return I.is(Role::Fence) || I.has(Trait::Soft); }) ||
                       (Has([](auto &I) { return I.has(Trait::Load); }) &&
                        !Has(std::mem_fn(&Instruction::isCall)));
    // llc finishes one function before it starts on the next.
    bool IsFollowed = States.back() != &Facts.Log.Dumps.back();
    IsFinished = progressShownBy(F).Frame && (IsFollowed || !MayNeedWait);
  }));
  return IsFinished;
}

bool LogHistory::breaksOff() const {
  if (Facts.Finished || IsFinal)
    return false;
  if (Passes.isMir(Passes.end()))
    return ShowsEveryPass && !showsPassSince("branch-relaxation", Passes.end());
  // llc makes no machine code of a function that a pass deletes, or that is defined elsewhere.
  return Facts.Log.ShowsStartOfLlc && States.back()->Line > Facts.Log.LastModuleLine &&
         !States.back()->Text.starts_with("define available_externally ");
}

void LogHistory::setProgress(Function &F, Position At) const {
  if ((Facts.Finished || IsFinal) && At == Passes.end()) {
    F.Done = Progress::complete();
    return;
  }
  // A dump with no banner says no more of its stage than a MIR file does.
  if (!Passes.end() && States[0]->Pass.empty())
    return guessProgress(F, /*IsByHand=*/false);
  // Where the log does not show a pass at all, the code and the passes after it have to tell.
  Progress Shown = progressShownBy(F);
  auto HasRun = [&](StringRef Pass, bool Otherwise) {
    if (shows(Pass, Passes.end()))
      return shows(Pass, At);
    return Otherwise || (Shown.Frame && showsPassSince(Pass, At));
  };
  F.Done = {.Frame = HasRun("prologepilog", Shown.Frame),
            .Waits = HasRun("si-insert-waitcnts", Shown.Waits),
            .WaitStates = HasRun("post-RA-hazard-rec", false),
            .Fences = HasRun("si-memory-legalizer", Shown.Waits),
            .SgprWaits = HasRun("amdgpu-wait-sgpr-hazards", false)};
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

llvm::Error LogHistory::readDump(const LoggedDump &Dump,
                                 llvm::function_ref<void(Snapshot)> Take) const {
  MirText Mir{.Name = Facts.File.path(),
              .Text = Dump.Text,
              .Cpu = Facts.Cpu,
              .Features = Facts.Features,
              .Done = Progress(),
              .Heading = Dump.Heading};
  return Dump.IsMir ? readLoggedMir(Mir, Dump.FunctionName, Dump.Line, Ir, Take)
                    : readIrDump(Dump, Take);
}

llvm::Expected<std::optional<Snapshot>> LogHistory::read(Position At) const {
  const LoggedDump &Dump = *States[At];
  std::optional<Snapshot> Read;
  if (Dump.Text.empty())
    return Read;
  int Shift = Dump.IsMir ? 0 : Dump.Line - 1 - llvm::count(Facts.Log.Declarations, '\n');
  auto Take = [&](const Snapshot &Code) {
    Function F = Code.function();
    if (Dump.IsMir) {
      setProgress(F, At);
      expandInlineAsm(F, Ir->moduleAssembly());
    }
    Read.emplace(std::move(F), std::make_shared<LoggedListing>(Code.Text, Shift));
  };
  if (llvm::Error Failure = readDump(Dump, Take))
    return Failure;
  return Read;
}

std::optional<Snapshot> LogHistory::at(StringRef /*FunctionName*/, Position At,
                                       CompileScope /*Scope*/) {
  return llvm::expectedToOptional(read(At)).value_or(std::nullopt);
}

} // namespace amdgpulint
