#include "driver/input/mc/CodeReader.h"

#include "driver/input/mc/Assembler.h"
#include "driver/input/mc/AssemblyText.h"
#include "driver/support/LineTable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// What the listings of one file's sections share.
struct AssembledFile {
  Source Input;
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
    return Found;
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

/// What shows that LLVM wrote a function.
class CompilerSigns {
public:
  explicit CompilerSigns(StringRef Text) {
    unsigned Number = 0;
    for (StringRef Line : llvm::split(Text, '\n')) {
      ++Number;
      auto [Word, Rest] = llvm::getToken(Line);
      if (Word.starts_with(".Lfunc_end"))
        FunctionEnds.push_back(Number);
      if (Word != ".section")
        continue;
      Rest = Rest.ltrim(" \t\"");
      HasLastSection |= Rest.starts_with(".note.GNU-stack");
      HasOwnSection |= Rest.starts_with(".AMDGPU.");
    }
  }

  /// \p Statements start with those of \p Where.
  bool showIn(const Span &Where, llvm::ArrayRef<Statement> Statements) const {
    // People copy the label from LLVM's manual, but not these sections. Code without a size is
    // known to be whole only if the file is.
    if (Statements.empty() || !(HasLastSection || (HasOwnSection && Where.IsSized)))
      return false;
    const auto *Next =
        llvm::partition_point(Statements, [&](const Statement &S) { return S.Offset < Where.End; });
    auto End = llvm::upper_bound(FunctionEnds, Statements.front().Line);
    return End != FunctionEnds.end() && (Next == Statements.end() || *End < Next->Line);
  }

private:
  /// The lines of the `.Lfunc_end` labels.
  std::vector<unsigned> FunctionEnds;
  bool HasLastSection = false, HasOwnSection = false;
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
  auto File = std::make_shared<AssembledFile>(AssembledFile{Input});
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
  CompilerSigns Signs(Text);
  std::set<unsigned> DeadEnds = linesOfDeadEnds(Text);
  for (CodeSection &Section : Object->Sections) {
    Section.Remarks = std::move(Code.Sections[Section.Index].Remarks);
    for (const Statement &S : Code.Sections[Section.Index].Statements)
      if (DeadEnds.contains(S.Line))
        Section.DeadEnds.push_back(S.Offset);
    describeSpans(Section, Code.Sections[Section.Index].Statements, Signs,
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
    Text = Rewritten = assemblyOfListing(Text);
  bool HasCode = false;
  for (const AssemblyPart &Part : partsOfAssembly(Text, Asked)) {
    llvm::Expected<bool> Read = readPart(Input, Part.Text, Part.Chip, Sink, Options);
    HasCode |= !Read || *Read;
    if (!Read)
      Sink.Refuse({llvm::toString(Read.takeError())});
  }
  return HasCode ? llvm::Error::success() : llvm::createStringError("it holds no GPU code");
}

} // namespace amdgpulint
