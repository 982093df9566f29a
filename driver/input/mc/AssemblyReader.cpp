#include "driver/input/mc/CodeReader.h"

#include "driver/input/mc/Assembler.h"
#include "driver/input/mc/AssemblyText.h"
#include "driver/input/mc/CompilerSigns.h"
#include "driver/input/mc/Expansions.h"
#include "driver/support/LineTable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// What the listings of one file's sections share.
struct AssembledFile {
  Source Input;
  CompilerSigns Signs;
  Assembled Code;
  LineTable Lines{Input.text()};
};

class AssemblyListing final : public SectionListing {
public:
  AssemblyListing(std::shared_ptr<const AssembledFile> File, const AssembledSection &Section)
      : File(std::move(File)), Section(Section) {}

  Step locate(const Function &F, Place At, Outcome & /*Into*/) const override {
    const Instruction &I = F[At.Instr];
    Statement S = statementAt(I.Origin);
    StringRef Line = File->Lines[S.Line];
    Step Found{{.File = File->Input.path(), .Line = S.Line, .LineText = Line.str()}};
    size_t Start = isListing() ? Line.size() - withoutLineNumber(Line).size() : S.Column;
    setColumns(Found.Code, Start, I, S.IsExpanded ? std::nullopt : At.OperandIndex);
    if (S.SourceLine && S.SourceFile < File->Code.SourceFiles.size())
      Found.Source = {File->Code.SourceFiles[S.SourceFile], S.SourceLine, S.SourceColumn};
    if (S.ExpandedAt)
      Found.Expansion = File->Code.Texts->stepsTo(S.ExpandedAt);
    return Found;
  }

  FaultOrigin writerOf(const Function &F, InstrId I) const override {
    return isListing() ? FaultOrigin::Unknown : File->Signs.writerOf(statementAt(F[I].Origin).Line);
  }

  StringRef whyNotEditable(const Function &F, InstrId I) const override {
    Statement S = statementAt(F[I].Origin);
    StringRef Line = File->Lines[S.Line];
    if (isListing())
      return "is part of a disassembly";
    if (S.IsExpanded)
      return "expands a macro, a repetition or another file";
    if (Line.count("/*") != Line.count("*/"))
      return "opens or closes a block comment";
    if (StringRef Before = Line.take_front(S.Column).trim(); !Before.empty())
      return Before.ends_with(":") ? "also holds a label" : "starts with a comment";
    return !F[I].is(Unit::Meta) && Line.substr(S.Column).starts_with(".")
               ? "writes its instruction as data"
               : "";
  }

  std::string describe(uint32_t Offset) const override {
    return "line " + std::to_string(statementAt(Offset).Line);
  }

private:
  bool isListing() const { return File->Input.kind() == InputKind::Disassembly; }

  Statement statementAt(uint32_t Origin) const {
    if (Origin >= FirstRemarkOrigin)
      return Section.RemarkStatements[Origin - FirstRemarkOrigin];
    auto After = llvm::partition_point(Section.Statements,
                                       [&](const Statement &S) { return S.Offset <= Origin; });
    return After == Section.Statements.begin() ? Statement() : *std::prev(After);
  }

  std::shared_ptr<const AssembledFile> File;
  const AssembledSection &Section;
};

/// Adds what only the text tells of the functions in \p Section.
void describeSpans(CodeSection &Section, llvm::ArrayRef<Statement> Statements,
                   const CompilerSigns &Signs, bool IsListing) {
  for (Span &Each : Section.Spans) {
    if (!IsListing) {
      Each.MayBeCompiled = Signs.showIn(Each, Statements);
      Each.IsHandWritten = !Each.MayBeCompiled && llvm::lower_bound(Section.DeadEnds, Each.Begin) ==
                                                      llvm::lower_bound(Section.DeadEnds, Each.End);
    }
    for (; !Statements.empty() && Statements.front().Offset < Each.End; Statements.consume_front())
      // llvm-objdump prints the masks of any code as 32 bits wide, unless it is told otherwise.
      if (unsigned Cells = Statements.front().MaskCells; Cells == 2 || !IsListing)
        Each.WaveSize = std::max(Each.WaveSize, 32 * Cells);
  }
}

/// Returns whether \p Text holds any code.
llvm::Expected<bool> readPart(const Source &Input, StringRef Text, const Target &Chip,
                              const CodeSink &Sink, const AssemblerOptions &Options) {
  if (llvm::Error E = checkDecodable(Chip))
    return E;
  auto File = std::make_shared<AssembledFile>(AssembledFile{Input, CompilerSigns(Text)});
  Assembled &Code = File->Code;
  if (llvm::Error E = assemble(Text, Input.path(), Chip, Options).moveInto(Code))
    return E;
  for (const std::string &Error : Code.Errors)
    Sink.Refuse({"it does not assemble for " + Chip.Cpu + ": " + Error});
  llvm::Expected<CodeObject> Object =
      readCodeObject({Code.Elf.data(), Code.Elf.size()}, Code.Kernels);
  if (!Object)
    return Object.takeError();
  Object->Chip = Chip;
  // The assembler's object does not show these, but the text does.
  Object->IsHandWritten = false;
  Object->IsForHsa = Text.contains("-amdhsa-");
  std::set<unsigned> DeadEnds = linesOfDeadEnds(Text);
  for (CodeSection &Section : Object->Sections) {
    Section.Remarks = std::move(Code.Sections[Section.Index].Remarks);
    for (const Statement &S : Code.Sections[Section.Index].Statements)
      if (DeadEnds.contains(S.Line))
        Section.DeadEnds.push_back(S.Offset);
    describeSpans(Section, Code.Sections[Section.Index].Statements, File->Signs,
                  Input.kind() == InputKind::Disassembly);
    for (const Span &Each : Section.Spans)
      if (Each.WaveSize && Chip.has(feature::Wave32) && !std::exchange(Object->ShowsWaveSize, true))
        Object->Chip.WaveSize = Each.WaveSize;
  }
  auto Lister = [&](const CodeSection &Section) {
    return std::make_shared<AssemblyListing>(File, Code.Sections[Section.Index]);
  };
  return CodeReader().read(*Object, Lister, Sink) || !Code.Errors.empty();
}

} // namespace

llvm::Error readAssembly(const Source &Input, const Target &Asked, const CodeSink &Sink,
                         const AssemblerOptions &Options) {
  StringRef Text = Input.text();
  std::string Rewritten;
  if (Input.kind() == InputKind::Disassembly)
    Text = Rewritten = assemblyOfListing(Text, Asked);
  bool HasCode = false;
  for (const AssemblyPart &Part : partsOfAssembly(Text, Input.path(), Asked, Options)) {
    llvm::Expected<bool> Read = readPart(Input, Part.Text, Part.Chip, Sink, Options);
    HasCode |= !Read || *Read;
    if (!Read)
      Sink.Refuse({llvm::toString(Read.takeError())});
  }
  return HasCode ? llvm::Error::success() : llvm::createStringError("it holds no GPU code");
}

} // namespace amdgpulint
