#include "driver/input/Source.h"

#include "driver/input/mc/AssemblyText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

bool startsWithAny(StringRef Line, std::initializer_list<StringRef> Prefixes) {
  return llvm::any_of(Prefixes, [&](StringRef Prefix) { return Line.starts_with(Prefix); });
}

/// `0000000000001000 <kernel>:`
bool isSymbolHeading(StringRef Line) {
  StringRef Address = Line.take_while(llvm::isHexDigit);
  return Address.size() >= 8 && Line.drop_front(Address.size()).starts_with(" <") &&
         Line.ends_with(">:");
}

bool isAssembly(StringRef Line) {
  return startsWithAny(Line, {".text", ".amdgcn_", ".amdhsa_", ".section", ".globl", ".macro",
                              ".set ", ".hsa_", ".include", "s_", "v_", "ds_", "buffer_", "global_",
                              "flat_", "scratch_", "image_"});
}

/// `s_endpgm  // 000000001700: BF810000`
bool showsEncoding(StringRef Line) {
  StringRef Address = Line.split("// ").second.split(": ").first;
  return Address.size() == 12 && llvm::all_of(Address, llvm::isHexDigit);
}

/// Whether \p Line starts as `; CHECK:` and `# RUN:` do, which may quote a log.
bool isTestComment(StringRef Line) {
  StringRef Words = Line.ltrim().ltrim(";#/");
  StringRef Prefix =
      Words.ltrim().take_while([](char C) { return llvm::isAlnum(C) || C == '-' || C == '_'; });
  return Words.size() < Line.ltrim().size() && !Prefix.empty() && llvm::isAlpha(Prefix.front()) &&
         Words.ltrim().drop_front(Prefix.size()).starts_with(":");
}

std::optional<InputKind> kindOfLine(StringRef Line) {
  if (Line == "---" || startsWithAny(Line, {"--- |", "--- #"}) ||
      (Line.starts_with("name:") && Line != "name:"))
    return InputKind::Mir;
  if (Line.contains("# Machine code for function ") && !isTestComment(Line))
    return InputKind::PassLog;
  if (startsWithAny(Line, {"define ", "declare ", "target triple", "target datalayout",
                           "source_filename", "; ModuleID"}))
    return InputKind::Ir;
  if (Line.contains("file format elf") || Line.starts_with("Disassembly of section") ||
      isSymbolHeading(Line))
    return InputKind::Disassembly;
  if (StringRef Code = withoutLineNumber(Line); isAssembly(Code))
    return Code != Line || showsEncoding(Line) ? InputKind::Disassembly : InputKind::Assembly;
  return std::nullopt;
}

/// A log holds IR and MIR, often behind whatever else the terminal showed.
bool isPassLog(StringRef Text) {
  constexpr StringRef Banner = "*** IR Dump ";
  for (size_t At = Text.find(Banner); At != StringRef::npos; At = Text.find(Banner, At + 1))
    if (!isTestComment(Text.slice(Text.rfind('\n', At) + 1, At)))
      return true;
  return false;
}

bool isFence(StringRef Line) { return startsWithAny(Line.ltrim(), {"```", "~~~"}); }

/// Code can have a fence too, in a comment, but then other code or the comment's start comes first.
bool isMarkdown(StringRef Text, StringRef Path) {
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (isFence(Line))
      return true;
    if ((kindOfLine(Line.trim()) || Line.contains("/*")) && !Path.ends_with_insensitive(".md"))
      break;
  }
  return false;
}

/// Leaves out the prose, and blocks that hold no code, such as a command.
std::string fencedCodeOf(StringRef Markdown) {
  std::string Code;
  for (bool IsFenced = false; !Markdown.empty(); IsFenced = !IsFenced) {
    StringRef Rest = Markdown;
    while (!Rest.empty() && !isFence(Rest.split('\n').first))
      Rest = Rest.split('\n').second;
    StringRef Block = Markdown.drop_back(Rest.size());
    bool IsCode = IsFenced && textKindOf(Block, "");
    Code += (IsCode ? Block.str() : std::string(Block.count('\n'), '\n')) + "\n";
    Markdown = Rest.split('\n').second;
  }
  return Code;
}

std::string withoutColours(StringRef Text) {
  std::string Plain;
  for (size_t At = 0; (At = Text.find("\x1b[")) != StringRef::npos;) {
    StringRef Rest = Text.drop_front(At + 2).ltrim("0123456789;:");
    // grep and CI servers also clear the rest of the line.
    bool IsColour = Rest.consume_front("m") || Rest.consume_front("K");
    Plain += Text.drop_back(IsColour ? Text.size() - At : Rest.size());
    Text = Rest;
  }
  return Plain += Text;
}

} // namespace

std::optional<InputKind> kindOfExtension(StringRef Path) {
  return llvm::StringSwitch<std::optional<InputKind>>(llvm::sys::path::extension(Path).lower())
      .Cases({".ll", ".llir"}, InputKind::Ir)
      .Case(".bc", InputKind::Bitcode)
      .Case(".mir", InputKind::Mir)
      .Cases({".s", ".asm", ".amdgcn", ".rocmasm"}, InputKind::Assembly)
      .Cases({".o", ".hsaco", ".co", ".so", ".a", ".hipfb"}, InputKind::Binary)
      .Default(std::nullopt);
}

std::string withoutDecoration(std::string Text, StringRef Path) {
  if (StringRef(Text).contains('\x1b'))
    Text = withoutColours(Text);
  // The reader of logs passes over prose itself, and looks in it for llc's command.
  if (isMarkdown(Text, Path) && textKindOf(Text, Path) != InputKind::PassLog)
    return fencedCodeOf(Text);
  return Text;
}

std::optional<InputKind> textKindOf(StringRef Text, StringRef Path) {
  if (Text.contains('\0'))
    return std::nullopt;
  if (isPassLog(Text))
    return InputKind::PassLog;
  for (StringRef Line : llvm::split(Text, '\n'))
    if (std::optional<InputKind> Kind = kindOfLine(Line.trim()))
      return Kind;
  // Its reader can then say what is wrong with it.
  std::optional<InputKind> Kind = kindOfExtension(Path);
  return Kind == InputKind::Binary || Kind == InputKind::Bitcode ? std::nullopt : Kind;
}

} // namespace amdgpulint
