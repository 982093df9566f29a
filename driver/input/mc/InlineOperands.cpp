#include "driver/input/mc/InlineAssembly.h"

#include "checkers/model/InlineAsm.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

std::optional<std::string> printValue(const Function &F, const Operand &Value, StringRef Modifier) {
  if (Value.isImmediate() && Modifier == "n")
    return std::to_string(static_cast<int64_t>(-static_cast<uint64_t>(Value.Value)));
  if (!Modifier.empty() && Modifier != "c" && Modifier != "r")
    return std::nullopt;
  if (Value.isImmediate())
    return std::to_string(Value.Value);
  if (Value.Is == Operand::Kind::Symbol)
    return F.Symbols[Value.Value].str();
  if (Value.isRegister() && !Value.Reg.isVirtual())
    return Value.Reg.str();
  return std::nullopt;
}

} // namespace

std::optional<std::string> printInlineAsm(const Function &F, const Instruction &Asm,
                                          unsigned Number) {
  const Operand *Template = Asm.find(Operand::Kind::Symbol);
  if (!Template)
    return std::nullopt;
  llvm::SmallVector<const Operand *> Values = asmValuesOf(Asm);
  std::string Text;
  for (StringRef Rest = F.Symbols[Template->Value]; !Rest.empty();) {
    Text += Rest.take_front(Rest.find('$'));
    Rest = Rest.substr(Rest.find('$'));
    if (!Rest.consume_front("$") || Rest.consume_front("(") || Rest.consume_front(")"))
      continue;
    if (Rest.consume_front("$")) {
      Text += '$';
    } else if (Rest.consume_front("|")) {
      // Of `$(one$|other$)`, AMDGPU takes the first.
      Rest = Rest.split("$)").second;
    } else if (Rest.consume_front("{:uid}")) {
      Text += std::to_string(Number);
    } else if (Rest.consume_front("{:comment}")) {
      Text += ';';
    } else if (Rest.consume_front("{:private}")) {
      Text += ".L";
    } else {
      bool IsBraced = Rest.consume_front("{");
      size_t Index = 0;
      if (Rest.consumeInteger(10, Index) || Index >= Values.size())
        return std::nullopt;
      StringRef Modifier;
      if (IsBraced)
        std::tie(Modifier, Rest) = Rest.ltrim(':').split('}');
      std::optional<std::string> Value = printValue(F, *Values[Index], Modifier);
      if (!Value)
        return std::nullopt;
      Text += *Value;
    }
  }
  return Text;
}

} // namespace amdgpulint
