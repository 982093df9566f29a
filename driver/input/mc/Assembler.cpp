#include "driver/input/mc/Assembler.h"

#include "driver/input/mc/AssemblyText.h"
#include "driver/input/mc/Directives.h"
#include "driver/input/mc/Machine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCELFStreamer.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCParsedAsmOperand.h"
#include "llvm/MC/MCSymbolELF.h"
#include "llvm/MC/MCValue.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using llvm::SMLoc;
using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr unsigned MaxErrors = 20;
/// No chip has an instruction that starts with this word.
constexpr uint32_t NoInstruction = 0xffffffff;

/// LLVM reports an undefined label only at the end, when it gives up on the whole file. A second
/// run that knows the label refuses just the branch, and so only its function goes unchecked.
struct BranchTargets {
  llvm::StringSet<> Named, Undefined;
};

/// Where an instruction names a lane mask, counting its mnemonic as 0; 0 if it names none.
unsigned laneMaskPosition(StringRef Mnemonic) {
  if (!Mnemonic.consume_front("v_"))
    return 0;
  if (Mnemonic.starts_with("cmp_"))
    return 1;
  if (Mnemonic.starts_with("cndmask_"))
    return 4;
  bool Carries = Mnemonic.contains("_co_") || Mnemonic.starts_with("div_scale_") ||
                 Mnemonic.starts_with("mad_u64_") || Mnemonic.starts_with("mad_i64_");
  return Carries ? 2 : 0;
}

/// llc 10 and 11 print a negative 16-bit literal as `0xffff8123`, which LLVM 22 refuses.
/// `-0x0007edd` is as long, and means the same to an operand of 16 or 32 bits.
std::string withSignedLiterals(StringRef Text) {
  constexpr size_t Length = StringRef("0xffff8123").size();
  std::string Signed = Text.str();
  for (size_t At = 0; (At = Text.find(" 0xffff", At)) != StringRef::npos;) {
    StringRef Literal = Text.substr(++At).take_while(llvm::isAlnum);
    auto [Mnemonic, Operands] = llvm::getToken(Text.slice(Text.rfind('\n', At) + 1, At));
    if (uint32_t Value = 0; Literal.size() == Length && !Literal.getAsInteger(0, Value) &&
                            Value & 0x8000 && Mnemonic.starts_with("v_") &&
                            Mnemonic.contains("16") && Operands.ends_with(", "))
      Signed.replace(At, Length, llvm::formatv("-0x{0:x-7}", -Value).str());
  }
  return Signed;
}

/// Stands between LLVM's generic parser and its AMDGPU one, to see every statement go by.
class Interposer final : public llvm::MCTargetAsmParser {
public:
  Interposer(const Machine &Mc, llvm::MCAsmParser &Parser, StatementLog &Log, Directives &Own,
             BranchTargets &Labels)
      : MCTargetAsmParser(Mc.Options, *Mc.Subtarget, *Mc.Opcodes),
        Real(Mc.Backend.createMCAsmParser(*Mc.Subtarget, Parser, *Mc.Opcodes, Mc.Options)),
        Registers(*Mc.Registers), Log(Log), Own(Own), Labels(Labels) {}

  llvm::ParseStatus parseDirective(llvm::AsmToken Name) override { return Own.parse(Name); }
  void doBeforeLabelEmit(llvm::MCSymbol * /*Label*/, SMLoc At) override { Log.noteLabel(At); }

  bool parseInstruction(llvm::ParseInstructionInfo &Info, StringRef Name, SMLoc At,
                        llvm::OperandVector &Operands) override {
    if (!Own.isInCode())
      return Error(At, "an instruction outside a code section");
    if ((Name == "s_branch" || Name.starts_with("s_cbranch_")) &&
        getTok().is(llvm::AsmToken::Identifier)) {
      StringRef Label = getTok().getIdentifier();
      if (Labels.Undefined.contains(Label))
        return Error(At, "undefined label '" + Label + "'");
      Labels.Named.insert(Label);
    }
    Log.noteCode(At);
    ++InstructionCount;
    bool Failed = Real->parseInstruction(Info, Name, At, Operands);
    if (unsigned Index = laneMaskPosition(Name);
        !Failed && Index && Index < Operands.size() && Operands[Index]->isReg())
      if (Register Mask = Register::named(Registers.getName(Operands[Index]->getReg()));
          Mask.isScalar() && Mask.Count <= 2)
        Log.noteLaneMask(Mask.Count);
    return Failed;
  }

  bool matchAndEmitInstruction(SMLoc At, unsigned &Op, llvm::OperandVector &Operands,
                               llvm::MCStreamer &Out, uint64_t &ErrorInfo, bool IsInline) override {
    return Real->matchAndEmitInstruction(At, Op, Operands, Out, ErrorInfo, IsInline);
  }
  bool parsePrimaryExpr(const llvm::MCExpr *&Result, SMLoc &End) override {
    return Real->parsePrimaryExpr(Result, End);
  }
  bool parseRegister(llvm::MCRegister &R, SMLoc &Start, SMLoc &End) override {
    return Real->parseRegister(R, Start, End);
  }
  llvm::ParseStatus tryParseRegister(llvm::MCRegister &R, SMLoc &Start, SMLoc &End) override {
    return Real->tryParseRegister(R, Start, End);
  }
  void convertToMapAndConstraints(unsigned Kind, const llvm::OperandVector &Operands) override {
    Real->convertToMapAndConstraints(Kind, Operands);
  }
  void onBeginOfFile() override { Real->onBeginOfFile(); }

  size_t InstructionCount = 0;

private:
  std::unique_ptr<llvm::MCTargetAsmParser> Real;
  const llvm::MCRegisterInfo &Registers;
  StatementLog &Log;
  Directives &Own;
  BranchTargets &Labels;
};

std::unique_ptr<llvm::MCELFStreamer> streamerFor(Machine &Mc, llvm::raw_pwrite_stream &Out) {
  std::unique_ptr<llvm::MCAsmBackend> Backend(
      Mc.Backend.createMCAsmBackend(*Mc.Subtarget, *Mc.Registers, Mc.Options));
  std::unique_ptr<llvm::MCObjectWriter> Writer = Backend->createObjectWriter(Out);
  std::unique_ptr<llvm::MCCodeEmitter> Emitter(
      Mc.Backend.createMCCodeEmitter(*Mc.Opcodes, Mc.Context));
  return std::unique_ptr<llvm::MCELFStreamer>(static_cast<llvm::MCELFStreamer *>(
      Mc.Backend.createMCObjectStreamer(Mc.Triple, Mc.Context, std::move(Backend),
                                        std::move(Writer), std::move(Emitter), *Mc.Subtarget)));
}

/// One run of LLVM's assembler.
class Assembly {
public:
  Assembly(Machine &Mc, llvm::SourceMgr &Sources, Assembled &Result)
      : Mc(Mc), Result(Result), Bytes(Result.Elf), Out(streamerFor(Mc, Bytes)),
        Log(*Result.Texts, *Out) {
    // The parser passes diagnostics on to the handler that it finds in place.
    Sources.setDiagHandler(
        [](const llvm::SMDiagnostic &D, void *Self) { static_cast<Assembly *>(Self)->recover(D); },
        this);
    Mc.Context.setDiagnosticHandler([this](const llvm::SMDiagnostic &D, auto &&...) {
      if (D.getKind() == llvm::SourceMgr::DK_Error)
        Own->stop(D.getLoc(), D.getMessage());
    });
    Parser.reset(llvm::createMCAsmParser(Sources, Mc.Context, *Out, *Mc.Syntax));
    Own.emplace(*Parser, Log, Result.Kernels);
  }

  llvm::Error run(const Target &Chip, const AssemblerOptions &Options, BranchTargets &Labels,
                  std::string *Declarations) {
    if (Declarations)
      Own->seekTarget(*Declarations);
    Interposer Between(Mc, *Parser, Log, *Own, Labels);
    Parser->setTargetParser(Between);
    Parser->getLexer().setCommentConsumer(&*Own);
    for (const auto &[Name, Value] : Options.Symbols)
      Mc.Context.setSymbolValue(*Out, Name, Value);
    Parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
    for (StringRef Label : Labels.Named.keys())
      if (llvm::MCSymbol *Symbol = Mc.Context.lookupSymbol(Label);
          Symbol && !Symbol->isVariable() && Symbol->isUndefined())
        Labels.Undefined.insert(Label);
    // What `finish` would do, less the tables that we do not read.
    llvm::MCAssembler &Sections = Out->getAssembler();
    if (!Own->stoppedFor())
      Sections.layout();
    if (!Own->stoppedFor() && sizeOf(Sections) > MaxExpansionBytes)
      return llvm::createStringError("it assembles to more than the limit of %u MiB",
                                     static_cast<unsigned>(MaxExpansionBytes >> 20));
    if (!Own->stoppedFor()) {
      Own->finishKernels(Chip);
      settleSymbols(Sections);
      Sections.getWriter().writeObject();
    }
    if (Own->stoppedFor())
      return whyStopped(*Own->stoppedFor());
    Log.finish(Result);
    Result.InstructionCount = Between.InstructionCount;
    Result.HasDataInCode = Own->hasPutDataInCode();
    return llvm::Error::success();
  }

private:
  llvm::Error whyStopped(const llvm::Twine &Reason) const {
    if (Result.Errors.empty())
      return llvm::createStringError(Reason);
    StringRef First = Result.Errors.front();
    size_t Hint = First.find(HintMark);
    return llvm::createStringError(First.take_front(Hint) + "; " + Reason + First.substr(Hint));
  }

  static uint64_t sizeOf(const llvm::MCAssembler &Sections) {
    uint64_t Size = 0;
    for (const llvm::MCSection &Each : Sections)
      Size = llvm::SaturatingAdd(Size, Sections.getSectionFileSize(Each), Each.getAlign().value());
    return Size;
  }

  /// The writer aborts on a `.set` or a `.size` that it cannot work out, as in a function that was
  /// cut from a larger file.
  void settleSymbols(const llvm::MCAssembler &Sections) {
    for (const auto &Entry : Mc.Context.getSymbols()) {
      auto *Symbol = static_cast<llvm::MCSymbolELF *>(Entry.second.Symbol);
      if (!Symbol)
        continue;
      if (llvm::MCValue Value;
          Symbol->isVariable() && (!Symbol->getVariableValue()->evaluateAsValue(Value, Sections) ||
                                   (Value.getAddSym() && Value.getAddSym()->isUndefined())))
        Symbol->setVariableValue(llvm::MCConstantExpr::create(0, Mc.Context));
      if (int64_t Size = 0;
          Symbol->getSize() && !Symbol->getSize()->evaluateKnownAbsolute(Size, Sections))
        Symbol->setSize(nullptr);
    }
  }

  /// Puts bytes that do not decode in place of a bad statement, so the other functions are checked.
  void recover(const llvm::SMDiagnostic &D) {
    if (D.getKind() != llvm::SourceMgr::DK_Error || Own->stoppedFor())
      return;
    if (D.getMessage().starts_with("macros cannot be nested"))
      return Own->stop(D.getLoc(), "a macro never ends, or is nested more than 20 deep");
    if (Result.Errors.size() == MaxErrors)
      return Own->stop(D.getLoc(), "more than " + llvm::Twine(MaxErrors) + " errors");
    Statement Where = Log.locate(D.getLoc());
    Result.Errors.push_back(llvm::formatv("line {0}, column {1}: {2}{3}", Where.Line,
                                          Where.Column + 1, D.getMessage(),
                                          Log.describeExpansion(D.getLoc())));
    if (Own->isInCode()) {
      Log.noteCode(D.getLoc());
      Out->emitInt32(NoInstruction);
    }
  }

  Machine &Mc;
  Assembled &Result;
  llvm::raw_svector_ostream Bytes;
  std::unique_ptr<llvm::MCELFStreamer> Out;
  StatementLog Log;
  std::unique_ptr<llvm::MCAsmParser> Parser;
  std::optional<Directives> Own;
};

llvm::Expected<Assembled> assembleOnce(StringRef Text, StringRef Path, const Target &Chip,
                                       const AssemblerOptions &Options, BranchTargets &Labels,
                                       std::string *Declarations = nullptr) {
  Assembled Result{.Texts = std::make_shared<Expansions>(withSignedLiterals(Text), Path)};
  llvm::SourceMgr &Sources = Result.Texts->sources();
  std::vector<std::string> Directories = Options.IncludeDirectories;
  Directories.emplace_back(llvm::sys::path::parent_path(Path));
  Sources.setIncludeDirs(Directories);
  // With both sizes LLVM takes either spelling of a mask, and the encoding is the same.
  Machine Mc(Chip, Chip.has(feature::Wave32) ? "+wavefrontsize32,+wavefrontsize64" : "", &Sources);
  std::unique_ptr<llvm::MCObjectFileInfo> Layout(
      Mc.Backend.createMCObjectFileInfo(Mc.Context, /*PIC=*/true));
  Mc.Context.setObjectFileInfo(Layout.get());
  if (llvm::Error E = Assembly(Mc, Sources, Result).run(Chip, Options, Labels, Declarations))
    return E;
  return Result;
}

} // namespace

std::optional<std::string> liveDeclarations(StringRef Text, StringRef Path, const Target &Chip,
                                            const AssemblerOptions &Options) {
  BranchTargets Labels;
  std::string Found;
  bool IsCut =
      llvm::errorToBool(assembleOnce(Text, Path, Chip, Options, Labels, &Found).takeError());
  return IsCut && Found.empty() ? std::nullopt : std::optional(Found);
}

llvm::Expected<Assembled> assemble(StringRef Text, StringRef Path, const Target &Chip,
                                   const AssemblerOptions &Options) {
  if (std::optional<PreprocessorLine> Line = findPreprocessorLine(Text, Path))
    return llvm::createStringError("line " + llvm::Twine(Line->Number) + ": #" + Line->Directive +
                                   " is for the C preprocessor; check what `clang -E -x "
                                   "assembler-with-cpp` makes of the file");
  BranchTargets Labels;
  llvm::Expected<Assembled> First = assembleOnce(Text, Path, Chip, Options, Labels);
  if (First || Labels.Undefined.empty())
    return First;
  llvm::consumeError(First.takeError());
  return assembleOnce(Text, Path, Chip, Options, Labels);
}

} // namespace amdgpulint
