#include "checkers/model/InlineAsm.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// `v5` or `s[4:7]`; empty for any other word.
Register registerNamed(StringRef Word) {
  StringRef File = Word.take_front();
  Word = Word.substr(1);
  bool IsRange = Word.consume_front("[");
  unsigned First = 0, Last = 0;
  if ((File != "v" && File != "s" && File != "a") || Word.consumeInteger(10, First))
    return {};
  if (!IsRange || !Word.consume_front(":") || Word.consumeInteger(10, Last))
    Last = First;
  if (First > Last || Last >= (File == "s" ? cell::Vcc : 256) || (!IsRange && !Word.empty()))
    return {};
  Cell Base = File == "v" ? cell::Vgpr : File == "s" ? cell::Sgpr : cell::Agpr;
  return Register::physical(Base + First, Last - First + 1);
}

class StatementReader {
public:
  StatementReader(const Function &F, const Instruction &Asm) : Chip(F.Chip), Asm(Asm) {}

  std::optional<AsmStatement> read(llvm::ArrayRef<StringRef> Words) const {
    if (!llvm::isAlpha(Words.front().front()))
      return std::nullopt;
    std::string Name = Words.front().upper() + (llvm::is_contained(Words, "lds") ? "_LDS" : "");
    AsmStatement Result{&Opcode::named(Name)};
    llvm::ArrayRef<StringRef> Arguments = Words.drop_front();
    if (Result.Op->is(Role::Wait))
      Result.WaitsFor = waitOf(*Result.Op, Arguments);
    else if (Result.Op->is(Unit::Salu) || Result.Op->is(Unit::Smem) || Result.Op->isVector())
      addRegisters(Result, Arguments);
    else
      return std::nullopt;
    return Result;
  }

private:
  /// For `$2` or `${2:x}`. The text and a word of flags come first, then a flag before each value.
  const Operand *placeholder(StringRef Word) const {
    uint16_t Number = 0;
    if (!Word.consume_front("$") || Word.ltrim('{').consumeInteger(10, Number))
      return nullptr;
    size_t Index = 3 + 2 * size_t{Number};
    return Index < Asm.Operands.size() ? &Asm.Operands[Index] : nullptr;
  }

  unsigned countOf(StringRef Word) const {
    if (const Operand *Given = placeholder(Word))
      return Given->isImmediate() ? Given->Value : 0;
    unsigned Count = 0;
    return Word.getAsInteger(0, Count) ? 0 : Count;
  }

  Wait waitOf(const Opcode &Op, llvm::ArrayRef<StringRef> Arguments) const {
    Wait Named;
    bool NamesCounters = false;
    for (auto [Word, Next] : llvm::zip(Arguments, Arguments.drop_front(!Arguments.empty())))
      for (Counter C : AllCounters)
        if (C == counterOn(Chip, C) && Word.starts_with(nameOf(Chip, C))) {
          NamesCounters = true;
          if (countOf(Next) < capacityOf(Chip, C))
            Named.tighten(C, countOf(Next));
        }
    if (NamesCounters && Chip.Waits < WaitSet::Gfx12)
      return Named;
    Operand Bits =
        Operand::of(Operand::Kind::Immediate, Arguments.empty() ? 0 : countOf(Arguments.back()));
    return Wait::of({.Op = &Op, .Operands = Bits}, Chip);
  }

  void addRegisters(AsmStatement &Into, llvm::ArrayRef<StringRef> Arguments) const {
    const Opcode &Op = *Into.Op;
    for (auto [Position, Word] : llvm::enumerate(Arguments)) {
      const Operand *Given = placeholder(Word.ltrim('-'));
      Operand O = Operand::use(Given ? Given->Reg : registerNamed(Word.ltrim('-')));
      O.Value = Given ? Given - Asm.Operands.data() : -1;
      O.IsDef = Position == 0 && !Op.has(Trait::Store) && !Op.has(Trait::LdsDma) &&
                (Op.has(Trait::Load) || (Given && Given->IsDef));
      if (O.Reg.Count)
        Into.Operands.push_back(O);
    }
  }

  const Target &Chip;
  const Instruction &Asm;
};

} // namespace

std::vector<AsmWords> linesOf(const Function &F, const Instruction &Asm) {
  std::vector<AsmWords> Lines;
  const Operand *Text = Asm.find(Operand::Kind::Symbol);
  for (StringRef Line : llvm::split(Text ? F.Symbols[Text->Value] : "", '\n')) {
    AsmWords Words;
    llvm::SplitString(Line.split(';').first.split("//").first, Words, " \t\r,()&|");
    llvm::erase_if(Words, [](StringRef Word) { return Word.ends_with(":"); });
    if (!Words.empty() && !Words.front().starts_with("#"))
      Lines.push_back(std::move(Words));
  }
  return Lines;
}

std::vector<AsmStatement> statementsOf(const Function &F, const Instruction &Asm) {
  std::vector<AsmStatement> Statements;
  for (const AsmWords &Line : linesOf(F, Asm))
    if (std::optional<AsmStatement> Read = StatementReader(F, Asm).read(Line))
      Statements.push_back(std::move(*Read));
  return Statements;
}

} // namespace amdgpulint
