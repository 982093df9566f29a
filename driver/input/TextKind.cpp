#include "driver/input/TextKind.h"

#include "driver/input/mc/Disassembly.h"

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

std::optional<InputKind> kindOfLine(StringRef Line) {
  if (Line == "---" || startsWithAny(Line, {"--- |", "--- #"}) ||
      (Line.starts_with("name:") && Line != "name:"))
    return InputKind::Mir;
  if (Line.starts_with("# Machine code for function "))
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
  for (size_t At = Text.find("*** IR Dump "); At != StringRef::npos;
       At = Text.find("*** IR Dump ", At + 1)) {
    // Not a test's `CHECK:` line that quotes one.
    StringRef Before = Text.take_front(At).take_back(80);
    if (!Before.substr(Before.rfind('\n') + 1).contains(": "))
      return true;
  }
  return false;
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
