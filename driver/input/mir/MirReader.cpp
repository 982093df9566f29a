#include "driver/input/mir/MirReader.h"

#include "driver/input/Yaml.h"
#include "driver/input/mc/InlineAssembly.h"
#include "driver/input/mir/MirBody.h"
#include "driver/input/mir/MirFrame.h"
#include "driver/input/mir/MirGuesses.h"
#include "driver/input/mir/MirListing.h"
#include "driver/input/mir/MirMemory.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using llvm::StringRef;
namespace yaml = llvm::yaml;

namespace amdgpulint {
namespace {

/// The text as it stands in the file, indentation and all, so that columns are the file's.
StringRef rawText(yaml::Node *Node) {
  llvm::SMRange Range = Node->getSourceRange();
  return {Range.Start.getPointer(),
          static_cast<size_t>(Range.End.getPointer() - Range.Start.getPointer())};
}

/// The keys of one function's YAML document that matter to us.
struct Document {
  /// Empty for a function that has none in the IR either, such as `@0`.
  std::optional<std::string> Name;
  StringRef Body;
  Convention CalledAs = Convention::Unknown;
  bool TracksLiveness = false;
  /// Only llc bothers to state it.
  bool HasFrameInfo = false;
  /// It has a key that came in the same release as the saved set of `amdgpu_gfx`.
  bool KnowsShaderSet = false;
  std::vector<std::pair<std::string, std::string>> RegisterClasses;
  std::vector<FrameObject> Frame;

  explicit Document(yaml::Node *Root) {
    forEachKey(Root, [&](StringRef Key, yaml::Node *Value) {
      if (Key == "name")
        Name = scalar(Value);
      else if (Key == "body" && llvm::isa_and_nonnull<yaml::BlockScalarNode>(Value))
        Body = rawText(Value);
      else if (Key == "tracksRegLiveness")
        TracksLiveness = scalar(Value) == "true";
      else if (Key == "frameInfo")
        HasFrameInfo = true;
      else if (Key == "failsVerification")
        KnowsShaderSet = true;
      else if (Key == "registers")
        readRegisters(Value);
      else if (Key == "stack" || Key == "fixedStack")
        readFrame(Value, Key == "fixedStack");
      else if (Key == "machineFunctionInfo")
        readConvention(Value);
    });
  }

  void readRegisters(yaml::Node *List) {
    forEachItem(List, [&](yaml::Node *Entry) {
      auto &Declared = RegisterClasses.emplace_back();
      forEachKey(Entry, [&](StringRef Key, yaml::Node *Value) {
        if (Key == "id" || Key == "class")
          (Key == "id" ? Declared.first : Declared.second) = scalar(Value);
      });
    });
  }

  void readFrame(yaml::Node *List, bool IsFixed) {
    forEachItem(List, [&](yaml::Node *Entry) {
      FrameObject &Object = Frame.emplace_back();
      forEachKey(Entry, [&](StringRef Key, yaml::Node *Value) {
        readFrameKey(Key, scalar(Value), IsFixed, Object);
      });
    });
  }

  void readConvention(yaml::Node *Info) {
    forEachKey(Info, [&](StringRef Key, yaml::Node *Value) {
      if ((Key == "isEntryFunction" || Key == "isChainFunction") && scalar(Value) == "true")
        CalledAs = Key == "isEntryFunction" ? Convention::Entry : Convention::Chain;
    });
  }
};

class FileReader {
public:
  FileReader(const MirText &Mir, llvm::function_ref<void(Snapshot)> Each) : Mir(Mir), Each(Each) {}

  llvm::Error run() {
    Sources.setDiagHandler(
        [](const llvm::SMDiagnostic &D, void *Self) {
          static_cast<FileReader *>(Self)->fail({D.getLoc().getPointer(), D.getMessage().str()});
        },
        this);
    yaml::Stream Stream(Mir.Text, Sources);
    for (auto It = Stream.begin(); It != Stream.end() && !Stream.failed(); ++It) {
      yaml::Node *Root = It->getRoot();
      if (llvm::isa_and_nonnull<yaml::BlockScalarNode>(Root))
        Ir = std::make_shared<IrText>(rawText(Root));
      else if (!Ir->triple().empty() && !Ir->triple().starts_with("amd"))
        return llvm::createStringError("it is for " + Ir->triple() + ", not for amdgcn");
      else if (Root && !llvm::isa<yaml::NullNode>(Root))
        readFunction(Root, Stream);
    }
    if (Problems.empty() && !HasFunction && Mir.IsInput)
      Problems.emplace_back("it holds no machine function");
    return problems();
  }

  llvm::Error runOnBody(StringRef Name, unsigned FirstLine, std::shared_ptr<const IrText> Known) {
    Sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(Mir.Text, "", false), {});
    LinesBefore = FirstLine - 1;
    Ir = std::move(Known);
    IsLog = true;
    Document Doc(nullptr);
    Doc.Name = Name;
    Doc.Body = Mir.Text;
    Doc.TracksLiveness =
        Mir.Heading.split('\n').first.rsplit(':').second.contains("TracksLiveness");
    Doc.Frame = readLoggedFrame(Mir.Heading);
    translate(Doc);
    return problems();
  }

private:
  llvm::Error problems() const {
    llvm::Error All = llvm::Error::success();
    for (const std::string &Problem : Problems)
      All = llvm::joinErrors(std::move(All), llvm::createStringError(Problem));
    return All;
  }

  void readFunction(yaml::Node *Root, yaml::Stream &Stream) {
    const char *Start = Root->getSourceRange().Start.getPointer();
    Document Doc(Root);
    if (Stream.failed())
      return;
    if (!Doc.Name)
      return fail({Start, "expected a function with a `name:`"});
    // A test may declare a callee so. Where the file ends in it, its body is missing.
    if (Mir.IsInput && Doc.Body.trim().empty()) {
      if (endsBeforeBody(Mir.Text) && !Mir.Text.substr(Start - Mir.Text.begin()).contains("\n---"))
        Problems.push_back("the MIR of " + *Doc.Name + " is cut off");
      return;
    }
    HasFunction = true;
    if (!Mir.Wants || Mir.Wants(*Doc.Name))
      translate(Doc);
  }

  void translate(const Document &Doc) {
    Function F;
    F.Name = *Doc.Name;
    F.Frame = Doc.Frame;
    F.MayHaveNoAliasArguments = mayHaveNoAliasArguments(F.Name);
    if (Doc.TracksLiveness)
      F.LiveIns.emplace();
    MirOperandReader Operands(F);
    for (const auto &[Id, ClassName] : Doc.RegisterClasses)
      Operands.declare(Id, ClassName);
    if (std::optional<SyntaxError> Failure = readMirBody(Doc.Body, IsLog, Operands, F))
      return fail(*Failure);
    if (Mir.IsInput && !IsLog && isCutOff(Doc, F))
      Problems.push_back("the MIR of " + F.Name + " is cut off");
    readFences(Doc.Body, *Ir, F);
    F.IsPixelShader = Ir->textOf(F.Name).split('@').first.contains(" amdgpu_ps ");
    F.FlatAvoidsScratch = Ir->attributeOf(F.Name, "amdgpu-no-flat-scratch-init").has_value();
    F.CalledAs = conventionOf(Doc, F);
    readLinkage(Doc, F);
    F.Chip = Target::named(Mir.IsInput && !Mir.Cpu.empty()
                               ? Mir.Cpu
                               : Ir->attributeOf(F.Name, "target-cpu").value_or(Mir.Cpu),
                           (Ir->attributeOf(F.Name, "target-features").value_or("") + "," +
                            Mir.Features + "," + Ir->features())
                               .str());
    F.Chip.WaveSize = waveSizeShownBy(F).value_or(F.Chip.WaveSize);
    if (Mir.Done)
      setProgress(F, *Mir.Done, Mir.Skipped);
    else
      guessProgress(F, IsByHand);
    expandInlineAsm(F, Ir->moduleAssembly());
    Each({std::move(F), std::make_shared<MirListing>(textOf(Doc), Ir)});
  }

  /// Tests may leave out a function's last instructions or the `...` after it, but llc does
  /// neither.
  bool isCutOff(const Document &Doc, const Function &F) const {
    if (Doc.Body.end() < Mir.Text.rtrim().end())
      return false;
    return F.Instructions.empty() ||
           (Doc.HasFrameInfo && fallsThrough(F.body(F.Blocks.size() - 1)));
  }

  /// A MIR file with no IR for a function gives it no arguments, but a log may just not show them.
  bool mayHaveNoAliasArguments(StringRef Name) const {
    StringRef Header = Ir->textOf(Name).split('\n').first;
    return Header.empty() ? IsLog : Header.split('@').second.contains(" noalias");
  }

  /// A log without the IR shows neither what it has to save nor who may call it.
  void readLinkage(const Document &Doc, Function &F) const {
    StringRef Header = Ir->textOf(F.Name).split('@').first;
    bool IsHidden = Header.empty() && IsLog;
    F.IsLocal = IsHidden || Header.contains(" internal ") || Header.contains(" private ");
    if (!Header.contains(" amdgpu_gfx"))
      F.Saves = IsHidden ? SavedSet::Unknown : SavedSet::Usual;
    else if (Doc.KnowsShaderSet)
      F.Saves = SavedSet::Shader;
  }

  Convention conventionOf(const Document &Doc, const Function &F) const {
    for (Convention Stated : {Doc.CalledAs, Ir->conventionOf(F.Name)})
      if (Stated != Convention::Unknown)
        return Stated;
    // llc takes a function of a MIR file that has no IR to be callable.
    return conventionShownBy(F).value_or(IsLog ? Convention::Unknown : Convention::Callable);
  }

  MirListing::Text textOf(const Document &Doc) {
    if (!Mir.IsInput)
      return {*Doc.Name + "." + Mir.Name, Doc.Body, 1, false};
    return {Mir.Name, Doc.Body, Doc.Body.empty() ? 1 : lineAndColumn(Doc.Body.begin()).first};
  }

  std::pair<unsigned, unsigned> lineAndColumn(const char *At) const {
    auto [Line, Column] =
        Sources.getLineAndColumn(llvm::SMLoc::getFromPointer(At ? At : Mir.Text.data()));
    return {LinesBefore + Line, Column};
  }

  void fail(const SyntaxError &Failure) {
    auto [Line, Column] = lineAndColumn(Failure.At);
    Problems.push_back(
        llvm::formatv("invalid MIR at {0}:{1}:{2}: {3}", Mir.Name, Line, Column, Failure.Message));
  }

  const MirText &Mir;
  llvm::function_ref<void(Snapshot)> Each;
  const bool IsByHand = !Mir.Done && isWrittenByHand(Mir.Text);
  llvm::SourceMgr Sources;
  std::shared_ptr<const IrText> Ir = std::make_shared<IrText>();
  unsigned LinesBefore = 0;
  bool IsLog = false, HasFunction = false;
  std::vector<std::string> Problems;
};

} // namespace

llvm::Error readMir(const MirText &Mir, llvm::function_ref<void(Snapshot)> Each) {
  return FileReader(Mir, Each).run();
}

llvm::Error readLoggedMir(const MirText &Mir, StringRef FunctionName, unsigned FirstLine,
                          std::shared_ptr<const IrText> Ir,
                          llvm::function_ref<void(Snapshot)> Take) {
  return FileReader(Mir, Take).runOnBody(FunctionName, FirstLine, std::move(Ir));
}

} // namespace amdgpulint
