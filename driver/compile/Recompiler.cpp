#include "driver/compile/Recompiler.h"

#include "driver/compile/ModuleCut.h"
#include "driver/input/ir/IrModule.h"
#include "driver/input/ir/IrText.h"
#include "driver/input/log/PassLog.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// For each function that it prints as MIR, llc walks the whole module. So a module with many is
/// compiled in batches.
constexpr size_t BatchSize = 128;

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

} // namespace

Recompiler::Recompiler(Compiler &Llc, const Source &Input, Source Compiled,
                       std::function<bool(StringRef)> Wants)
    : Llc(Llc), Input(Input), Compiled(std::move(Compiled)), Wants(std::move(Wants)),
      Places(std::make_shared<InputPlaces>(Input)) {}

std::string Recompiler::nameAt(Position At) const {
  std::string Name = At ? "after-" + passes().instanceBefore(At) : "input";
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
  // llc puts the target into each function's attributes, where one that was there already wins.
  bool NamesCpu = Dump.contains("\"target-cpu\"");
  return {.Name = nameAt(At),
          .Text = Dump,
          .IsInput = false,
          .Cpu = NamesCpu ? "" : Llc.arguments().value("mcpu").str(),
          .Features = Llc.arguments().features(),
          .Done = passes().progressAt(At),
          .Skipped = passes().skipped()};
}

llvm::Error Recompiler::readMirDump(Text Dump, Position At, std::function<bool(StringRef)> Wanted,
                                    llvm::function_ref<void(Snapshot)> Each) const {
  MirText Mir = mirTextAt(*Dump, At);
  Mir.Wants = std::move(Wanted);
  return readMir(Mir, [&](Snapshot Code) { Each(Places->tie(std::move(Code), Dump)); });
}

llvm::Error Recompiler::correctCallers(const Source &Module, Position At, const Text &Dump,
                                       Functions &Read) {
  auto Ir = std::make_shared<IrText>(StringRef(*Dump).split("\n...\n").first);
  std::vector<StringRef> Callers;
  for (const auto &[Name, Code] : Read)
    if (llvm::any_of(Code.function().Symbols, [&](StringRef Symbol) {
          return Ir->conventionOf(Symbol) == Convention::Callable;
        }))
      Callers.push_back(Name);
  if (Callers.empty())
    return llvm::Error::success();
  auto Texts = std::make_shared<std::pair<Text, std::string>>(Dump, "");
  if (llvm::Error Failure = Llc.logOfCallers(Module, At, Callers).moveInto(Texts->second))
    return Failure;

  MirText Mir = mirTextAt(*Dump, At);
  auto Instance = llvm::count(passes().names().take_front(At), passes().passBefore(At));
  llvm::StringMap<decltype(Instance)> Seen;
  for (const LoggedDump &Each : splitPassLog(Texts->second).Dumps) {
    auto *Entry = Read.find(Each.FunctionName);
    if (Entry == Read.end() || ++Seen[Each.FunctionName] != Instance)
      continue;
    Mir.Text = Each.Text;
    Mir.Heading = Each.Heading;
    if (llvm::Error Failure = readLoggedMir(Mir, Each.FunctionName, 1, Ir, [&](Snapshot Code) {
          Entry->second = Places->tie(std::move(Code), Texts);
        }))
      return Failure;
  }
  return llvm::Error::success();
}

llvm::Expected<Functions> Recompiler::readFrom(const Source &Module, Position At,
                                               const std::function<bool(StringRef)> &Wanted) {
  Functions Read;
  bool NamesClash = false;
  auto Keep = [&](const Snapshot &Code) {
    NamesClash |= !Read.insert({Code.function().Name, Code}).second;
  };
  IrFile Ir{.Code = Input, .Wants = Wanted, .NameValues = true};
  if (At == 0 && !passes().isMir(At)) {
    llvm::Error Failure = readIrFile(Ir, Keep);
    if (!Failure)
      return Read;
    // LLVM 22 cannot read the input, but may read what the named llc prints of it.
    llvm::consumeError(std::move(Failure));
  }
  Text Dump;
  if (llvm::Error Failure = dump(Module, At).moveInto(Dump))
    return Failure;
  if (passes().isMir(At)) {
    if (llvm::Error Failure = readMirDump(Dump, At, Wanted, Keep))
      return Failure;
    if (NamesClash)
      return llvm::createStringError(
          "MIR cannot tell unnamed functions apart: run opt -passes=name-anon-globals first");
    if (passes().dependsOnFinishedCallees(At))
      if (llvm::Error Failure = correctCallers(Module, At, Dump, Read))
        return Failure;
    return Read;
  }
  Ir.IsInput = Ir.NameValues = false;
  if (llvm::Error Failure = Source::fromText(nameAt(At), irOfDump(*Dump)).moveInto(Ir.Code))
    return Failure;
  if (llvm::Error Failure = readIrFile(Ir, Keep))
    return Failure;
  return Read;
}

std::optional<Functions> Recompiler::readInBatches(Position At, llvm::ArrayRef<StringRef> Names,
                                                   const std::function<bool(StringRef)> &Wanted) {
  std::vector<StringRef> All = Cutter.names();
  std::set<StringRef> Defined(All.begin(), All.end());
  Functions Read;
  for (size_t First = 0; First < Names.size(); First += BatchSize) {
    llvm::ArrayRef<StringRef> Some = Names.drop_front(First).take_front(BatchSize);
    std::optional<Source> Cut = Cutter.keeping(Some);
    // A function that a pass makes belongs to no batch.
    auto IsWanted = [&](StringRef Name) {
      return Wanted(Name) && (llvm::is_contained(Some, Name) || !Defined.contains(Name));
    };
    // llc may refuse a cut, say for the address of a block that is gone.
    auto Part = Cut ? llvm::expectedToOptional(readFrom(*Cut, At, IsWanted)) : std::nullopt;
    if (!Part)
      return std::nullopt;
    for (auto &Entry : *Part)
      Read.insert(std::move(Entry));
  }
  return Read;
}

llvm::Expected<Functions> Recompiler::snapshots(Position At, llvm::ArrayRef<StringRef> Needed) {
  std::set<StringRef> Chosen(Needed.begin(), Needed.end());
  auto IsWanted = [&](StringRef Name) {
    return Needed.empty() ? Wants(Name) : Chosen.contains(Name);
  };
  bool TakesMirDump =
      passes().isMir(At) || (At == passes().positionOf(Stage::LoweredIr) && !LastMirDump);
  if (TakesMirDump && (!Needed.empty() || Cutter.names().size() > 2 * BatchSize))
    if (auto Read = readInBatches(At, Needed.empty() ? Cutter.names() : Needed.vec(), IsWanted))
      return std::move(*Read);
  return readFrom(Compiled, At, IsWanted);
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
  std::optional<Snapshot> Read;
  llvm::consumeError(readMirDump(std::make_shared<const std::string>(std::move(Printed)), At, {},
                                 [&](Snapshot Code) { Read = std::move(Code); }));
  return Read;
}

std::optional<Snapshot> Recompiler::twinOf(const Function &F, Position At) {
  // Twins are asked for in the module's order. While many are, a batch reads ahead.
  if (!Batch.Names.contains(F.Name)) {
    std::vector<StringRef> All = Cutter.names();
    auto Ahead = llvm::ArrayRef(All).drop_until([&](StringRef Name) { return Name == F.Name; });
    startBatch(Ahead.empty()
                   ? llvm::ArrayRef<StringRef>(F.Name)
                   : Ahead.take_front(std::clamp<size_t>(3 * Batch.Twins, 1, BatchSize / 2)));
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
