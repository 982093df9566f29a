#include "checkers/analysis/EarlyClobber.h"

#include "checkers/model/InlineAsm.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// For each line of \p Text that has an instruction, the numbers of the operands that it names.
std::vector<llvm::SmallVector<unsigned, 4>> operandsByLine(StringRef Text) {
  std::vector<llvm::SmallVector<unsigned, 4>> Lines;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.split(';').first.split("//").first.trim();
    if (Line.empty() || Line.ends_with(":") || Line.starts_with("."))
      continue;
    Lines.emplace_back();
    while (!(Line = Line.split('$').second).empty()) {
      Line = Line.ltrim('{');
      if (unsigned Number = 0; !Line.consume_front("$") && !Line.consumeInteger(10, Number))
        Lines.back().push_back(Number);
    }
  }
  return Lines;
}

} // namespace

std::optional<EarlyClobber> findEarlyClobber(const Function &F, const Instruction &Asm) {
  llvm::ArrayRef<Instruction> Code = expansionOf(F, Asm);
  if (Code.size() < 2)
    return std::nullopt;
  // A label at the end of the statement has become a marker.
  Code = Code.drop_back(Code.back().is(Unit::Meta));
  auto Lines = operandsByLine(F.Symbols[Asm.find(Operand::Kind::Symbol)->Value]);
  if (Lines.size() != Code.size())
    return std::nullopt;
  llvm::SmallVector<const Operand *> Values = asmValuesOf(Asm);
  // The first write of each output, by its number.
  std::map<unsigned, const Instruction *> Written;
  for (auto [I, Named] : llvm::zip_equal(Code, Lines)) {
    llvm::erase_if(Named, [&](unsigned Number) { return Number >= Values.size(); });
    for (unsigned Input : Named)
      for (auto [Output, Writer] : Written)
        for (Cell C : Values[Input]->Reg.cells())
          if (isUntiedInput(*Values[Input]) && Values[Output]->Reg.contains(C) &&
              Writer->Block == I.Block && Writer->writes(C) && I.reads(C))
            return EarlyClobber{F.idOf(*Writer), F.idOf(I), Output, Input, C};
    for (unsigned Output : Named)
      if (Values[Output]->isWrite() && I.writes(Values[Output]->Reg.First))
        Written.try_emplace(Output, &I);
  }
  return std::nullopt;
}

} // namespace amdgpulint
