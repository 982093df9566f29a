#include "driver/input/mir/EmbeddedIr.h"

#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// The text after `Key: ` in a debug-info node.
StringRef field(StringRef Node, StringRef Key) {
  for (StringRef Opener : {"(", ", "})
    if (StringRef Rest = Node.split((Opener + Key + ": ").str()).second; !Rest.empty())
      return Rest;
  return "";
}

StringRef quotedValue(StringRef Text, StringRef Key) {
  return Text.split(("\"" + Key + "\"=\"").str()).second.split('"').first;
}

/// MIR calls every numbered function '', so one of them has to stand for all.
std::string definedName(StringRef Definition) {
  StringRef Name = Definition.split('@').second;
  return Name.empty() || llvm::isDigit(Name.front()) ? "" : readLlvmName(Name);
}

} // namespace

EmbeddedIr::EmbeddedIr(StringRef Text) : Text(Text) {
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.ltrim();
    if (Line.starts_with("define "))
      Definitions[definedName(Line)] = Line;
    else if (Line.consume_front("attributes "))
      AttributeGroups[Line.split(' ').first] = Line;
    else if (Line.starts_with("!"))
      Metadata[Line.split(' ').first] = Line;
    else if (Line.starts_with("target triple"))
      Triple = Line.split('"').second.split('"').first;
  }
}

Convention EmbeddedIr::conventionOf(StringRef FunctionName) const {
  StringRef Header = Definitions.lookup(FunctionName).split('@').first;
  if (Header.empty())
    return Convention::Unknown;
  if (Header.contains(" amdgpu_cs_chain"))
    return Convention::Chain;
  bool IsEntry = (Header.contains(" amdgpu_") && !Header.contains(" amdgpu_gfx")) ||
                 Header.contains(" spir_kernel ");
  return IsEntry ? Convention::Entry : Convention::Callable;
}

StringRef EmbeddedIr::attributeOf(StringRef FunctionName, StringRef Key) const {
  StringRef Header = Definitions.lookup(FunctionName);
  if (StringRef Value = quotedValue(Header, Key); !Value.empty())
    return Value;
  return quotedValue(attributeGroupOf(FunctionName), Key);
}

bool EmbeddedIr::hasAttribute(StringRef FunctionName, StringRef Key) const {
  std::string Quoted = ("\"" + Key + "\"").str();
  return Definitions.lookup(FunctionName).contains(Quoted) ||
         attributeGroupOf(FunctionName).contains(Quoted);
}

StringRef EmbeddedIr::attributeGroupOf(StringRef FunctionName) const {
  StringRef Header = Definitions.lookup(FunctionName);
  return AttributeGroups.lookup(Header.substr(Header.rfind('#')).take_until(llvm::isSpace));
}

StringRef EmbeddedIr::bodyOf(StringRef FunctionName) const {
  StringRef Header = Definitions.lookup(FunctionName);
  if (Header.empty())
    return "";
  StringRef Rest = Text.substr(Header.data() - Text.data());
  for (StringRef Line : llvm::split(Rest, '\n'))
    if (Line.ends_with("}") && (Line.ltrim() == "}" || Line.data() == Header.data()))
      return Rest.take_front(Line.end() - Rest.begin());
  return Rest;
}

StringRef EmbeddedIr::node(StringRef Reference) const {
  StringRef Number = Reference.substr(1).take_while(llvm::isDigit);
  return Number.empty() ? Reference : Metadata.lookup(Reference.take_front(Number.size() + 1));
}

std::optional<Region> EmbeddedIr::sourceOf(StringRef DebugLocation) const {
  StringRef Location = node(DebugLocation);
  StringRef File = node(field(node(field(Location, "scope")), "file"));
  Region Source;
  field(Location, "line").consumeInteger(10, Source.Line);
  field(Location, "column").consumeInteger(10, Source.Column);
  llvm::SmallString<128> Path(readLlvmName(field(File, "filename")));
  if (!Source.Line || Path.empty())
    return std::nullopt;
  llvm::sys::path::make_absolute(readLlvmName(field(File, "directory")), Path);
  llvm::sys::path::remove_dots(Path);
  Source.File = Path.str();
  return Source;
}

} // namespace amdgpulint
