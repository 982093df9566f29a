#include "driver/compile/Recompiler.h"

#include "driver/compile/ModuleCut.h"
#include "driver/input/ir/IrModule.h"
#include "driver/input/ir/IrText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr size_t MostTwinsInBatch = 64;

/// The first document of a MIR file, without its indentation.
std::string irOfDump(StringRef Dump) {
  std::string Ir;
  for (StringRef Line : llvm::split(Dump.split('\n').second, '\n')) {
    if (!Line.consume_front("  ") && !Line.empty())
      break;
    (Ir += Line) += '\n';
  }
  return Ir;
}

llvm::Expected<Functions> functionsOf(IrFile File) {
  Functions Read;
  if (llvm::Error Failure = readIrFile(std::move(File), [&](const Snapshot &Code) {
        Read.insert({Code.function().Name, Code});
      }))
    return Failure;
  return Read;
}

/// A log does not tell where the early layout has put each object, but a MIR file does.
Function withLocalOffsets(Function Logged, const Function &Dumped) {
  llvm::DenseMap<int64_t, std::optional<int64_t>> Offsets;
  for (const FrameObject &Object : Dumped.Frame)
    if (Object.LocalOffset)
      Offsets[Object.Number] = Object.LocalOffset;
  for (FrameObject &Object : Logged.Frame)
    Object.LocalOffset = Offsets.lookup(Object.Number);
  return Logged;
}

/// Empty for a call through a pointer.
StringRef calleeOf(const Function &F, const Instruction &Call) {
  const Operand *Name = Call.find(Operand::Kind::Symbol);
  return Name ? StringRef(F.Symbols[Name->Value]) : "";
}

/// A log cuts a call's mask short. The call then keeps what any call of that function keeps in the
/// end.
Function withWholeMasks(Function Logged, const Function &Final) {
  llvm::StringMap<CellSet> KeptByCallee;
  for (const Instruction &I : Final.Instructions)
    if (const CellSet *Kept = Final.keptBy(I))
      KeptByCallee[calleeOf(Final, I)] |= *Kept;
  for (Instruction &I : Logged.Instructions) {
    const Operand *Mask = I.find(Operand::Kind::CallMask);
    auto Known = Mask ? KeptByCallee.find(calleeOf(Logged, I)) : KeptByCallee.end();
    if (Known == KeptByCallee.end())
      continue;
    llvm::MutableArrayRef<Operand> Operands = I.Operands.copy(*Logged.Arena);
    Operands[Mask - I.Operands.begin()] = Logged.callMask(Known->second);
    I.Operands = Operands;
  }
  return Logged;
}

} // namespace

Recompiler::Recompiler(Compiler &Llc, const Source &Input, Source Compiled, NameFilter Wants)
    : Llc(Llc), Input(Input), Compiled(std::move(Compiled)), Wants(std::move(Wants)),
      Places(std::make_shared<InputPlaces>(Input)) {}

std::string Recompiler::nameAt(Position At) const {
  std::string Name = At ? "after-" + passes().instanceBefore(At) : "input";
  // The last pass of a whole compile is a bystander, whose name would read like blame.
  if (passes().isWhole() && At == passes().end())
    Name = "final";
  llvm::replace(Name, ',', '-');
  return Name + (passes().isMir(At) ? ".mir" : ".ll");
}

llvm::Expected<Recompiler::Text> Recompiler::dump(const Source &Module, Position At) {
  bool IsWhole = &Module == &Compiled;
  // llc cannot always stop after its last IR pass, but every dump of MIR starts with that IR.
  if (At == passes().positionOf(Stage::LoweredIr)) {
    if (IsWhole && LastMirDump)
      return LastMirDump;
    At = passes().positionOf(Stage::Selected).value_or(At);
  }
  llvm::Expected<std::optional<std::string>> Written = Llc.dump(Module, At);
  if (!Written)
    return Written.takeError();
  if (!*Written)
    return llvm::createStringError(Llc.program() + " did not stop " +
                                   (At ? "after " + passes().instanceBefore(At) : "at its start"));
  auto Dump = std::make_shared<const std::string>(std::move(**Written));
  if (IsWhole && passes().isMir(At))
    LastMirDump = Dump;
  return Dump;
}

MirText Recompiler::mirTextAt(StringRef Dump, Position At) const {
  return {.Name = nameAt(At),
          .Text = Dump,
          .IsInput = false,
          .Cpu = Llc.arguments().value("mcpu").str(),
          .Features = Llc.arguments().features(),
          .Done = passes().progressAt(At),
          .Skipped = passes().skipped()};
}

std::shared_ptr<const LoggedRun> Recompiler::log(const Source &Module, const LogRequest &Wanted) {
  return llvm::expectedToOptional(Llc.log(Module, Wanted)).value_or(nullptr);
}

llvm::Expected<Snapshot> Recompiler::readLogged(std::shared_ptr<const LoggedRun> Run,
                                                const Function &Dumped, Position At) const {
  const LoggedDump &Dump = *Run->find(Dumped.Name, At);
  MirText Mir = mirTextAt(Dump.Text, At);
  Mir.Cpu = Dumped.Chip.Cpu;
  Mir.Heading = Dump.Heading;
  std::optional<Snapshot> Read;
  if (llvm::Error Failure = readLoggedMir(Mir, Dumped.Name, 1, Run->Ir,
                                          [&](Snapshot Code) { Read = std::move(Code); }))
    return Failure;
  if (!Read->function().Frame.empty() && passes().lastAfter("localstackalloc", At))
    Read = Snapshot(withLocalOffsets(Read->function(), Dumped), Read->Text);
  if (!Run->HasWholeMasks && !Read->function().CallMasks.empty())
    Read = Snapshot(withWholeMasks(Read->function(), Dumped), Read->Text);
  return Places->tie(std::move(*Read), std::move(Run));
}

llvm::Error Recompiler::correctCallers(const Source &Module, Position At, Functions &Read,
                                       StringRef Dump) {
  IrText Ir(irDocumentOf(Dump));
  std::vector<StringRef> Callers;
  for (const auto &[Name, Code] : Read)
    if (llvm::any_of(Code.function().Symbols, [&](StringRef Symbol) {
          return Ir.conventionOf(Symbol) == Convention::Callable;
        }))
      Callers.push_back(Name);
  // The quick way shows nearly all of them.
  for (PassPrinting::Way How : {PassPrinting::Way::IfChanged, PassPrinting::Way::Always}) {
    if (Callers.empty())
      break;
    std::shared_ptr<LoggedRun> Run;
    if (llvm::Error Failure =
            Llc.log(Module, {At, How, Callers, /*WholeMasks=*/true, Dump}).moveInto(Run);
        Failure || !Run)
      return Failure;
    for (StringRef Name : std::exchange(Callers, {})) {
      Snapshot &Code = Read.find(Name.str())->second;
      if (!Run->find(Name, At))
        Callers.push_back(Name);
      else if (llvm::Error Failure = readLogged(Run, Code.function(), At).moveInto(Code))
        return Failure;
    }
  }
  return Callers.empty()
             ? llvm::Error::success()
             : llvm::createStringError(Llc.program() + " did not print " + Callers.front() +
                                       " after " + passes().passBefore(At));
}

llvm::Expected<Functions> Recompiler::read(const Text &Dump, Position At, const NameFilter &Wanted,
                                           bool OnlyCrossLane) const {
  Functions Read;
  if (!passes().isMir(At)) {
    llvm::Expected<Source> Ir = Source::fromText(nameAt(At), irOfDump(*Dump));
    if (!Ir)
      return Ir.takeError();
    return functionsOf(
        {.Code = *Ir, .IsInput = false, .Wants = Wanted, .OnlyCrossLane = OnlyCrossLane});
  }
  bool NamesClash = false;
  MirText Mir = mirTextAt(*Dump, At);
  Mir.Wants = Wanted;
  if (llvm::Error Failure = readMir(Mir, [&](const Snapshot &Code) {
        NamesClash |= !Read.insert({Code.function().Name, Places->tie(Code, Dump)}).second;
      }))
    return Failure;
  if (NamesClash)
    return llvm::createStringError(
        "MIR cannot tell unnamed functions apart: run opt -passes=name-anon-globals first");
  return Read;
}

llvm::Expected<Functions> Recompiler::readFrom(const Source &Module, Position At,
                                               const NameFilter &Wanted, bool OnlyCrossLane) {
  // Where LLVM 22 cannot read the input, it may read what the named llc prints of it.
  if (At == 0 && !passes().isMir(At))
    if (auto Read = llvm::expectedToOptional(functionsOf(
            {.Code = Input, .Wants = Wanted, .NameValues = true, .OnlyCrossLane = OnlyCrossLane})))
      return std::move(*Read);
  Text Dump;
  if (llvm::Error Failure = dump(Module, At).moveInto(Dump))
    return Failure;
  llvm::Expected<Functions> Read = read(Dump, At, Wanted, OnlyCrossLane);
  if (Read && passes().dependsOnFinishedCallees(At))
    if (llvm::Error Failure = correctCallers(Module, At, *Read, *Dump))
      return Failure;
  return Read;
}

void Recompiler::startBatch(llvm::ArrayRef<StringRef> FunctionNames) {
  Batch = {.Module = Cutter.keeping(FunctionNames)};
  Batch.Names.insert_range(FunctionNames);
}

std::optional<Snapshot> Recompiler::at(StringRef FunctionName, Position At, CompileScope Scope) {
  // Position 0 is read from the input itself, once for all batches.
  bool IsCut =
      Scope == CompileScope::Batch && Batch.Module && Batch.Names.contains(FunctionName) && At > 0;
  auto InBatch = [&](StringRef Name) { return Batch.Names.contains(Name); };
  auto [Entry, IsNew] = (IsCut ? Batch.Seen : OfWholeModule).try_emplace(At);
  if (IsNew)
    llvm::consumeError(
        (IsCut ? readFrom(*Batch.Module, At, InBatch) : readFrom(Compiled, At, Wants))
            .moveInto(Entry->second));
  auto *Found = Entry->second.find(FunctionName.str());
  return Found == Entry->second.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<Snapshot> Recompiler::readPrinted(std::string Printed, Position At) const {
  auto Read = llvm::expectedToOptional(
      read(std::make_shared<const std::string>(std::move(Printed)), At, {}));
  return Read && !Read->empty() ? std::optional(Read->front().second) : std::nullopt;
}

std::optional<Snapshot> Recompiler::twinOf(const Function &F, Position At) {
  // Twins are asked for in the module's order. While many are, a batch reads ahead.
  if (!Batch.Names.contains(F.Name)) {
    std::vector<StringRef> All = Cutter.names();
    auto Ahead = llvm::ArrayRef(All).drop_until([&](StringRef Name) { return Name == F.Name; });
    startBatch(Ahead.empty()
                   ? llvm::ArrayRef<StringRef>(F.Name)
                   : Ahead.take_front(std::clamp<size_t>(3 * Batch.Twins, 1, MostTwinsInBatch)));
  }
  ++Batch.Twins;
  for (CompileScope Scope : {CompileScope::Batch, CompileScope::WholeModule}) {
    std::optional<Snapshot> Code = at(F.Name, At, Scope);
    if (Code && llvm::equal(F.Instructions, Code->function().Instructions,
                            [](auto &A, auto &B) { return A.Op == B.Op; }))
      return Code;
  }
  return std::nullopt;
}

std::vector<std::string> Recompiler::commandFor(StringRef FunctionName, Position At) const {
  LlcArguments Arguments = Llc.arguments();
  // Instances are counted from the first pass, run or not, so a late start would upset the count.
  if (Arguments.startsLate()) {
    Arguments.set("print-after", At ? passes().passBefore(At) : "");
    Arguments.set("filter-print-funcs", FunctionName);
  } else if (At) {
    Arguments.erase("stop-before");
    Arguments.set("stop-after", passes().instanceBefore(At));
  }
  std::vector<std::string> Command{Llc.program()};
  llvm::append_range(Command, Arguments.words());
  if (Input.kind() == InputKind::Mir && !StringRef(Input.path()).ends_with(".mir"))
    Command.emplace_back("-x=mir");
  llvm::append_values(Command, Input.path(), "-o", Arguments.startsLate() ? "/dev/null" : "-");
  return Command;
}

} // namespace amdgpulint
