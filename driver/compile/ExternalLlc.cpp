#include "driver/compile/ExternalLlc.h"

#include "driver/input/ir/IrText.h"
#include "driver/support/Files.h"
#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// After a late start we cannot see how often a pass was skipped, and try up to so many.
constexpr unsigned MostSkippedInstances = 5;

/// What `-debug-pass=Arguments` lists for the module, analyses included.
std::vector<StringRef> passesIn(StringRef Log) {
  std::vector<StringRef> Names;
  StringRef Line = Log.split("Pass Arguments:").second.split('\n').first;
  for (StringRef Name : llvm::drop_begin(llvm::split(Line, " -")))
    Names.push_back(Name.trim());
  return Names;
}

/// Appends the passes of what `-print-pipeline-passes` prints: `a,function(b<c>,require<d>)`.
void appendPipeline(StringRef Text, PassList &Into) {
  std::vector<StringRef> Adaptors;
  for (Text = Text.trim(); !Text.empty();) {
    StringRef Name = Text.take_front(Text.find_first_of("<(),"));
    Text = Text.drop_front(Name.size());
    for (int Depth = 0; !Text.empty() && (Depth || Text.front() == '<'); Text = Text.drop_front())
      Depth += (Text.front() == '<') - (Text.front() == '>');
    if (Text.starts_with("("))
      Adaptors.push_back(Name);
    else if (!PassList::isBystander(Name))
      Into.append(Name, llvm::is_contained(Adaptors, "machine-function"));
    if (Text.starts_with(")") && !Adaptors.empty())
      Adaptors.pop_back();
    Text = Text.substr(1);
  }
}

/// The line in which llc says what went wrong; failing that, its first.
std::string complaintIn(StringRef Log) {
  StringRef First;
  for (StringRef Line : llvm::split(Log, '\n')) {
    if (Line.starts_with("Pass Arguments:") || Line.trim().empty())
      continue;
    if (Line.contains_insensitive("error") || Line.contains("Assertion") ||
        Line.contains("UNREACHABLE") || Line.contains("Bad machine code") ||
        Line.contains("' on function '"))
      return Line.trim().take_front(500).str();
    First = First.empty() ? Line : First;
  }
  return First.trim().take_front(500).str();
}

/// A call's mask is printed as a list of registers. The single ones come first, and are fewer.
void askForWholeMasks(LlcArguments &Words) { Words.set("print-regmask-num-regs", "1400"); }

std::shared_ptr<LoggedRun> loggedRun(std::string Mir, Position At, const ProgramRun &Done,
                                     const PassPrinting &Printing, bool HasWholeMasks) {
  auto Run = std::make_shared<LoggedRun>(std::move(Mir), Done.LogFile, At, HasWholeMasks);
  StringRef Ir = irDocumentOf(Run->Mir);
  Run->Dumps = Printing.place(Done.Log);
  Run->Ir = std::make_shared<IrText>(Ir);
  Run->HasTags = occursIn(Ir, "!mmra ");
  return Run;
}

} // namespace

llvm::Expected<ProgramRun> ExternalLlc::execute(const LlcArguments &Words,
                                                const std::string &File) const {
  std::vector<std::string> Command = Words.words();
  llvm::append_values(Command, File, "-o", "-");
  return runProgram(program(), Command);
}

llvm::Expected<ProgramRun> ExternalLlc::run(const LlcArguments &Words, const Source *Input) const {
  bool IsMir = Input && Input->kind() == InputKind::Mir;
  std::string Copy = Task.ScratchDirectory + (IsMir                       ? "/llc-input.mir"
                                              : !Input || Input->isText() ? "/llc-input.ll"
                                                                          : "/llc-input.bc");
  if (llvm::Error Failure = writeTemporary(Copy, Input ? Input->text() : ""))
    return Failure;
  ProgramRun Done;
  if (llvm::Error Failure = execute(Words, Copy).moveInto(Done))
    return Failure;

  // llc only warns of this, and goes on to compile for no chip in particular.
  if (size_t At = offsetIn(Done.Log, "' is not a recognized processor"); At != StringRef::npos)
    return llvm::createStringError("unknown cpu '" + Done.Log.take_front(At).rsplit('\'').second +
                                   "' for " + program());
  if (Done.Status == 0)
    return Done;
  std::string Complaint = complaintIn(Done.Log);
  if (size_t At = Complaint.find(Copy); At != std::string::npos && Input)
    Complaint.replace(At, Copy.size(), Input->path());
  return llvm::createStringError(program() +
                                 (Done.Status < 0
                                      ? " crashed (" + Done.Fate + ")"
                                      : " failed with status " + std::to_string(Done.Status)) +
                                 (Complaint.empty() ? "" : ": " + Complaint));
}

llvm::Expected<ProgramRun> ExternalLlc::runForPassList() {
  // With this it lists a printer after each pass that transforms.
  LlcArguments Listing = Arguments;
  Listing.set("debug-pass", "Arguments");
  Listing.set("print-after-all", "1");
  if (Arguments.startsLate())
    return run(Listing, nullptr);
  // Some releases refuse these options, some take them and print nothing, and 15 prints after every
  // pass.
  LlcArguments Probing = Listing;
  Probing.set("print-changed", "quiet");
  Probing.set("filter-passes", "amdgpu-isel,irtranslator");
  Source Probe = llvm::cantFail(
      Source::fromText("probe.ll", "define amdgpu_kernel void @probe() {\n  ret void\n}\n"));
  std::optional<ProgramRun> Done = llvm::expectedToOptional(run(Probing, &Probe));
  if (!Done)
    return run(Listing, nullptr);
  size_t Dumps = Done->Log.count(") on probe ***\n# Machine code");
  PrintsChanges = Dumps == 1 || Dumps == 2;
  return std::move(*Done);
}

llvm::Error ExternalLlc::listNewPipeline(LlcArguments Words, PassList &Into) const {
  Words.set("print-pipeline-passes", "1");
  llvm::Expected<ProgramRun> Done = run(Words, nullptr);
  if (Done)
    appendPipeline(Done->Output, Into);
  return Done.takeError();
}

llvm::Error ExternalLlc::start() {
  if (Arguments.wantsNewPipeline()) {
    if (llvm::Error Failure = listNewPipeline(Arguments, Passes))
      return Failure;
    return Passes.end() ? llvm::Error::success()
                        : llvm::createStringError(program() + " lists no pass for -enable-new-pm");
  }
  if (StringRef Option = Arguments.passListOption(); !Option.empty()) {
    for (const std::string &Name : Arguments.list(Option))
      if (!PassList::isBystander(Name))
        Passes.append(Name, true);
    return llvm::Error::success();
  }

  llvm::Expected<ProgramRun> Done = runForPassList();
  if (!Done)
    return Done.takeError();
  std::vector<StringRef> Listed = passesIn(Done->Log);
  if (Listed.empty())
    return llvm::createStringError(program() +
                                   " is not llc: it lists no passes for -debug-pass=Arguments");
  for (auto [Name, Next] : llvm::zip(Listed, llvm::drop_begin(Listed))) {
    bool MakesMir = Next == "machineinstr-printer";
    // Loop passes have no printer in the list, so among IR passes the analyses have to stay in.
    bool MayChangeIr = !Passes.isMir(Passes.end()) && (Passes.end() || Next.starts_with("print-"));
    if ((MakesMir || MayChangeIr) && !PassList::isBystander(Name))
      Passes.append(Name, MakesMir);
  }
  if (Passes.isWhole() && !Passes.isMir(Passes.end()))
    return llvm::createStringError(program() + " lists no machine pass");
  return llvm::Error::success();
}

std::vector<LlcArguments> ExternalLlc::waysToStop(Position At, const LlcArguments &Words) const {
  std::vector<LlcArguments> Ways;
  auto Add = [&](StringRef Option, const std::string &Value,
                 std::initializer_list<StringRef> Replaces) {
    LlcArguments &Way = Ways.emplace_back(Words);
    for (StringRef Other : Replaces)
      Way.erase(Other);
    Way.set(Option, Value);
  };
  StringRef ListOption = Arguments.passListOption();
  if (At == Passes.end() && Arguments.stopsEarly())
    return {Words};
  if (At == 0 && Passes.isMir(0)) {
    Add("run-pass", "none",
        {"enable-new-pm", "passes", "start-before", "start-after", "stop-before", "stop-after"});
  } else if (!ListOption.empty()) {
    Add(ListOption, At ? llvm::join(Passes.names().take_front(At), ",") : "verify", {});
  } else {
    // A pass that the target inserts behind another goes with it, unless it is named itself.
    for (unsigned Skipped = 0; Skipped <= (Arguments.startsLate() ? MostSkippedInstances : 0);
         ++Skipped) {
      if (At > 0)
        Add("stop-after", Passes.instanceBefore(At, Skipped), {"stop-before"});
      if (At < Passes.end())
        Add("stop-before", Passes.instanceBefore(At + 1, Skipped), {"stop-after"});
    }
  }
  return Ways;
}

/// llc does not complain of a stop point that it never reaches, so its list of passes has to tell.
bool ExternalLlc::stoppedAt(Position At, StringRef Log) const {
  if (!Arguments.passListOption().empty() || Arguments.wantsNewPipeline() ||
      (At == 0 && Passes.isMir(0)))
    return true;
  Position Reached = 0;
  for (StringRef Name : passesIn(Log))
    Reached += Reached < Passes.end() && Name == Passes.names()[Reached];
  return Reached == At;
}

llvm::Expected<std::optional<ProgramRun>> ExternalLlc::runTo(Position At, const LlcArguments &Words,
                                                             const Source &Input) const {
  for (LlcArguments &Way : waysToStop(At, Words)) {
    if (Way.wantsNewPipeline()) {
      PassList Run(/*StartsAsMir=*/false, /*IsWhole=*/false);
      if (llvm::errorToBool(listNewPipeline(Way, Run)) || Run.end() != At)
        continue;
    } else if (Way.value("passes").empty()) {
      Way.set("debug-pass", "Arguments");
    }
    ProgramRun Done;
    if (llvm::Error Failure = run(Way, &Input).moveInto(Done)) {
      std::string Complaint = llvm::toString(std::move(Failure));
      // That instance of the pass comes before the start, so a later one is meant.
      if (StringRef(Complaint).contains("pass that is not run"))
        continue;
      return llvm::createStringError(Complaint);
    }
    if (!stoppedAt(At, Done.Log))
      continue;
    if (!StringRef(Done.Output).starts_with("---") || !StringRef(Done.Output).ends_with("\n...\n"))
      return llvm::createStringError(program() + " wrote no whole MIR file where it was to stop");
    return Done;
  }
  return std::nullopt;
}

llvm::Expected<std::optional<std::string>> ExternalLlc::dump(const Source &Input, Position At) {
  std::optional<ProgramRun> Done;
  if (llvm::Error Failure = runTo(At, Arguments, Input).moveInto(Done))
    return Failure;
  return Done ? std::optional(std::move(Done->Output)) : std::nullopt;
}

llvm::Expected<std::shared_ptr<LoggedRun>> ExternalLlc::log(const Source &Input,
                                                            const LogRequest &Wanted) {
  if (Arguments.wantsNewPipeline())
    return nullptr;
  const auto &[Stops, How, Names, WholeMasks, Dumped] = Wanted;
  PassPrinting Printing(Passes, Stops, PrintsChanges ? How : PassPrinting::Way::Always);
  LlcArguments Words = Arguments;
  Printing.addOptionsTo(Words);
  if (WholeMasks)
    askForWholeMasks(Words);
  // A name may hold a comma, and there may be more names than one argument holds.
  if (std::string List = llvm::join(Names, ",");
      StringRef(List).count(',') + 1 == Names.size() &&
      llvm::sys::commandLineFitsWithinSystemLimits(program(), {StringRef(List)}))
    Words.set("filter-print-funcs", List);
  std::optional<ProgramRun> Done;
  if (!Dumped.empty() && Passes.isWhole())
    Done = llvm::expectedToOptional(run(Words, &Input));
  if (Done)
    return loggedRun(irDocumentOf(Dumped).str(), 0, *Done, Printing, WholeMasks);
  if (llvm::Error Failure = runTo(Passes.end(), Words, Input).moveInto(Done)) {
    if (!Passes.isWhole())
      return Failure;
    llvm::consumeError(std::move(Failure));
    return logToTheEnd(Input, Stops);
  }
  if (!Done)
    return llvm::createStringError(program() + " did not stop after its last pass");
  return loggedRun(std::move(Done->Output), Passes.end(), *Done, Printing, WholeMasks);
}

/// Release 10 can crash as it writes finished code as MIR, though it compiles and logs it.
llvm::Expected<std::shared_ptr<LoggedRun>> ExternalLlc::logToTheEnd(const Source &Input,
                                                                    std::vector<Position> Stops) {
  Stops.push_back(Passes.end());
  PassPrinting Printing(Passes, Stops, PassPrinting::Way::Always);
  LlcArguments Words = Arguments;
  Printing.addOptionsTo(Words);
  askForWholeMasks(Words);
  llvm::Expected<ProgramRun> Whole = run(Words, &Input);
  if (!Whole)
    return Whole.takeError();
  std::optional<std::string> Mir;
  if (llvm::Error Failure = dump(Input, Stops.front()).moveInto(Mir))
    return Failure;
  if (!Mir)
    return llvm::createStringError(program() + " did not stop at its first stop point");
  return loggedRun(std::move(*Mir), Stops.front(), *Whole, Printing,
                   /*HasWholeMasks=*/true);
}

llvm::Expected<std::string> ExternalLlc::assembly(const Source &Input) {
  llvm::Expected<ProgramRun> Done = run(Arguments, &Input);
  if (!Done)
    return Done.takeError();
  return std::move(Done->Output);
}

} // namespace amdgpulint
