#include "driver/input/mc/Directives.h"

#include "driver/input/Source.h"
#include "driver/input/mc/Descriptors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCSection.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::ParseStatus;
using llvm::SMLoc;
using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Each expansion counts as this much more than its text, so that empty ones use up the budget too.
constexpr uint64_t BytesForABuffer = 256;
constexpr size_t MaxExpandedLineBytes = 1 << 20;
constexpr unsigned MaxIncludes = 4096;

enum class Kind : uint8_t {
  Other,
  Ignored,
  Amdgpu,
  Frame,
  Data,
  Fill,
  Repeat,
  Iterate,
  Include,
  File,
  Macro
};

Kind kindOf(StringRef Name) {
  return llvm::StringSwitch<Kind>(Name)
      .Cases({".byte", ".short", ".long", ".int", ".quad", ".2byte", ".4byte", ".8byte", ".ascii",
              ".asciz", ".string", ".uleb128", ".sleb128", ".zero", ".space", ".skip"},
             Kind::Data)
      .Case(".file", Kind::File)
      .Case(".macro", Kind::Macro)
      .Case(".fill", Kind::Fill)
      .Cases({".rept", ".rep"}, Kind::Repeat)
      .Cases({".irp", ".irpc"}, Kind::Iterate)
      .Cases({".include", ".incbin"}, Kind::Include)
      // `.print` would write into the report.
      .Cases({".print", ".cfi_sections", ".cfi_startproc", ".cfi_endproc", ".loc_label"},
             Kind::Ignored)
      .StartsWith(".cfi_", Kind::Frame)
      .StartsWith(".dcb", Kind::Fill)
      .StartsWith(".ds", Kind::Fill)
      .StartsWith(".amd", Kind::Amdgpu)
      .StartsWith(".hsa", Kind::Amdgpu)
      .Case(".end_amdhsa_kernel", Kind::Amdgpu)
      .Default(Kind::Other);
}

/// The other fields of a descriptor may use functions that only a later release knows.
bool isWantedField(StringRef Name) {
  constexpr StringRef Starts[] = {"user_sgpr_",
                                  "system_",
                                  "next_free_",
                                  "reserve_",
                                  "accum_offset",
                                  "group_segment_",
                                  "private_segment_",
                                  "kernarg_size",
                                  "uses_dynamic_stack",
                                  "enable_private_segment",
                                  "wavefront_size32",
                                  "tg_split",
                                  "workgroup_processor_mode"};
  return llvm::any_of(Starts, [&](StringRef Start) { return Name.starts_with(Start); });
}

/// The length of the repetition that starts \p Text, up to its `.endr`.
size_t sizeOfRepetition(const char *Text) {
  const char *At = Text;
  for (unsigned Depth = 0; (At = std::strchr(At, '.')); ++At) {
    StringRef Word(At, 1 + std::strspn(At + 1, "abcdefghijklmnopqrstuvwxyz"));
    if (Kind Found = kindOf(Word); Found == Kind::Repeat || Found == Kind::Iterate)
      ++Depth;
    else if (Word == ".endr" && --Depth == 0)
      return At - Text;
  }
  return std::strlen(Text);
}

} // namespace

bool Directives::isInCode() const { return Parser.getStreamer().getCurrentSectionOnly()->isText(); }

void Directives::stop(SMLoc At, const llvm::Twine &Reason) {
  if (!Stopped)
    Stopped = ("line " + llvm::Twine(Log.locate(At).Line) + ": " + Reason).str();
}

bool Directives::hasRoomFor(SMLoc At, uint64_t Count, uint64_t BytesEach) {
  const llvm::SourceMgr &Sources = Parser.getSourceManager();
  while (CountedBuffers < Sources.getNumBuffers())
    Spent += BytesForABuffer + Sources.getMemoryBuffer(++CountedBuffers)->getBufferSize();
  if (llvm::SaturatingMultiplyAdd(Count, BytesEach, Spent) <= MaxExpansionBytes)
    return true;
  stop(At, "it expands to more than the limit of " + llvm::Twine(MaxExpansionBytes >> 20) + " MiB");
  return false;
}

void Directives::HandleComment(SMLoc At, StringRef Comment) {
  Log.noteComment(At, Comment);
  // A macro that passes itself an ever longer argument reaches no directive until it is emptied.
  const llvm::SourceMgr &Sources = Parser.getSourceManager();
  StringRef Newest = Sources.getMemoryBuffer(Sources.getNumBuffers())->getBuffer();
  if (Sources.getNumBuffers() == 1 || At.getPointer() < Newest.begin() ||
      At.getPointer() > Newest.end())
    return;
  StringRef Before = Newest.take_front(At.getPointer() - Newest.begin());
  if (Before.substr(Before.rfind('\n') + 1).size() <= MaxExpandedLineBytes)
    return;
  stop(At, "a line expands to more than the limit of " + llvm::Twine(MaxExpandedLineBytes >> 20) +
               " MiB");
  for (const std::string &Name : Macros)
    if (llvm::MCAsmMacro *Macro = Parser.getContext().lookupMacro(Name))
      Macro->Body = "";
}

ParseStatus Directives::skipStatement() {
  using llvm::AsmToken;
  llvm::AsmLexer &Lexer = Parser.getLexer();
  for (; Lexer.isNot(AsmToken::EndOfStatement) && Lexer.isNot(AsmToken::Eof); Lexer.Lex())
    if (Lexer.is(AsmToken::String) && Lexer.getTok().getString().contains('\n'))
      return Parser.TokError("a string is not closed on its line");
  Parser.eatToEndOfStatement();
  return ParseStatus::Success;
}

ParseStatus Directives::checkCount(SMLoc At, uint64_t BytesEach) {
  StringRef Start = Parser.getTok().getString();
  int64_t Count = 0;
  if (Parser.parseAbsoluteExpression(Count))
    return ParseStatus::Failure;
  if (!hasRoomFor(At, std::max<int64_t>(Count, 0), BytesEach))
    return skipStatement();
  Parser.getLexer().UnLex({llvm::AsmToken::Integer, Start, Count});
  return ParseStatus::NoMatch;
}

ParseStatus Directives::checkInclude(SMLoc At, bool IsText) {
  if (Parser.getTok().isNot(llvm::AsmToken::String))
    return ParseStatus::NoMatch;
  StringRef Name = Parser.getTok().getStringContents();
  // Where LLVM looks: as named, and then in each directory.
  llvm::SmallString<128> Path = Name;
  for (const std::string &Directory : Parser.getSourceManager().getIncludeDirs())
    if (!llvm::sys::fs::exists(Path))
      llvm::sys::path::append(Path = Directory, Name);
  uint64_t Size = 0;
  // A device or a pipe may never end.
  if (!llvm::sys::fs::is_regular_file(Path) || llvm::sys::fs::file_size(Path, Size))
    stop(At, "the file '" + Name + "' that it includes is missing, or is not a regular file" +
                 HintMark + "-I says where to look");
  else if (++Includes > MaxIncludes)
    stop(At, "included files are nested without end, or number over " + llvm::Twine(MaxIncludes));
  if (Stopped || !hasRoomFor(At, 1, Size))
    return skipStatement();
  if (!IsText) {
    Log.texts().supplyBytes();
    return ParseStatus::NoMatch;
  }
  llvm::Expected<std::string> Text = readText(Path.str().str());
  if (!Text) {
    stop(At, "the file '" + Name + "' that it includes: " + llvm::toString(Text.takeError()));
    return skipStatement();
  }
  Log.texts().supplyInclude(Name, Path, *Text);
  return ParseStatus::NoMatch;
}

/// Metadata is YAML, which the lexer cannot read, so its end is sought in the raw text.
ParseStatus Directives::skipBlock(StringRef Name, SMLoc At) {
  const llvm::SourceMgr &Sources = Parser.getSourceManager();
  StringRef Buffer = Sources.getMemoryBuffer(Sources.FindBufferContainingLoc(At))->getBuffer();
  StringRef Rest = Buffer.drop_front(At.getPointer() - Buffer.begin());
  std::string EndName = ".end_" + Name.drop_front().str();
  size_t Size = Rest.find(EndName);
  if (Size == StringRef::npos) {
    stop(At, "the file ends before " + EndName);
    return skipStatement();
  }
  if (StringRef Block = Rest.take_front(Size); Current && Name == ".amd_kernel_code_t")
    Current->CuMode = Block.contains("enable_wgp_mode = 0");
  else if (Name == ".amdgpu_metadata")
    readMetadataText(Block.drop_front(Name.size()), Metadata);
  if (Declarations)
    (*Declarations += Rest.take_front(Size)) += '\n';
  Parser.getLexer().setBuffer(Buffer, Rest.begin() + Size);
  Parser.getLexer().Lex();
  return skipStatement();
}

ParseStatus Directives::parseAmdgpu(StringRef Name, SMLoc At) {
  if (Name == ".amdhsa_kernel" || Name == ".amdgpu_hsa_kernel") {
    StringRef Symbol;
    if (Parser.parseIdentifier(Symbol))
      return Parser.Error(At, "expected the name of a kernel");
    Current = &Kernels[Symbol];
    return skipStatement();
  }
  if (Declarations &&
      llvm::is_contained({".amdgcn_target", ".amd_amdgpu_isa", ".hsa_code_object_isa"}, Name)) {
    *Declarations += (Name + " " + Parser.parseStringToEndOfStatement() + "\n").str();
    stop(At, "the chip is known");
  }
  // The old form of PAL's metadata is one line.
  if (Name == ".amd_kernel_code_t" ||
      (Name.ends_with("_metadata") && Name != ".amd_amdgpu_pal_metadata"))
    return skipBlock(Name, At);
  if (Name == ".end_amdhsa_kernel")
    Current = nullptr;
  return Current && Name.consume_front(".amdhsa_") && isWantedField(Name) ? parseField(Name)
                                                                          : skipStatement();
}

ParseStatus Directives::parseField(StringRef Name) {
  const llvm::MCExpr *Value = nullptr;
  if (Parser.parseExpression(Value))
    return ParseStatus::Failure;
  // A symbol may change later, as `.amdgcn.next_free_vgpr` does.
  if (int64_t Now = 0; Value->evaluateAsAbsolute(Now))
    Value = llvm::MCConstantExpr::create(Now, Parser.getContext());
  Fields[Current][Name] = Value;
  return skipStatement();
}

void Directives::finishKernels(const Target &Chip) {
  for (auto &[Name, Each] : Kernels) {
    llvm::StringMap<std::optional<uint64_t>> Values;
    for (const auto &[Field, Value] : Fields[&Each]) {
      int64_t Number = 0;
      Values[Field] = Value->evaluateAsAbsolute(Number) ? std::optional(Number) : std::nullopt;
    }
    if (std::optional<uint64_t> IsNarrow = Values.lookup("wavefront_size32"))
      Each.WaveSize = *IsNarrow ? 32 : 64;
    Each.TgSplit = Values.lookup("tg_split").value_or(0);
    Each.CuMode |= Values.lookup("workgroup_processor_mode") == 0U;
    Each.LacksScratch = Values.lookup("enable_private_segment") == 0U;
    if (std::optional<KernelDescriptor> Read = descriptorOf(Values, Chip)) {
      if (auto Entry = Metadata.find(Name); Entry != Metadata.end())
        Read->Metadata = Entry->second;
      Each.Resources = std::make_shared<KernelDescriptor>(std::move(*Read));
    }
  }
}

ParseStatus Directives::parse(const llvm::AsmToken &Directive) {
  SMLoc At = Directive.getLoc();
  if (!hasRoomFor(At, 0, 0) || Stopped) {
    // LLVM reports an open `.if` at the last token, which must lie in a buffer that it knows.
    StringRef Text = Parser.getSourceManager().getMemoryBuffer(1)->getBuffer();
    Parser.getLexer().setBuffer(Text, Text.end());
    Parser.getLexer().Lex();
    return ParseStatus::Success;
  }
  std::string Name = Directive.getString().lower();
  switch (Kind Found = kindOf(Name)) {
  case Kind::Other:
    return ParseStatus::NoMatch;
  case Kind::Macro:
    Macros.push_back(Parser.getTok().getString().str());
    return ParseStatus::NoMatch;
  case Kind::File:
    if (llvm::AsmToken Folder = Parser.getLexer().peekTok();
        Parser.getTok().getString() == "0" && Folder.is(llvm::AsmToken::String))
      Log.noteCompilationDir(Folder.getStringContents());
    return ParseStatus::NoMatch;
  case Kind::Amdgpu:
    return parseAmdgpu(Name, At);
  case Kind::Frame:
    Log.noteMeta(At, Opcode::named("CFI_INSTRUCTION"));
    [[fallthrough]];
  case Kind::Ignored:
    return skipStatement();
  case Kind::Data:
  case Kind::Fill:
    if (!isInCode())
      return skipStatement();
    Log.noteCode(At);
    HasPutDataInCode = true;
    return Found == Kind::Fill ? checkCount(At, sizeof(uint64_t)) : ParseStatus::NoMatch;
  case Kind::Repeat:
    Log.texts().noteRepetition(At.getPointer());
    return checkCount(At, sizeOfRepetition(At.getPointer()));
  case Kind::Iterate:
    Log.texts().noteRepetition(At.getPointer());
    return ParseStatus::NoMatch;
  case Kind::Include:
    if (Name == ".incbin" && !isInCode())
      return skipStatement();
    Log.noteCode(At);
    return checkInclude(At, Name == ".include");
  }
  llvm_unreachable("every kind returns");
}

} // namespace amdgpulint
