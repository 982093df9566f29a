#include "checkers/model/semantics/Formula.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"

#include <map>

using llvm::StringRef;

namespace amdgpulint {
namespace {

constexpr StringRef MicroNames[] = {
#define AMDGPULINT_WORD(Name, Word) Word,
    AMDGPULINT_MICROS(AMDGPULINT_WORD)
#undef AMDGPULINT_WORD
};

class Parser {
public:
  explicit Parser(StringRef Text) : Text(Text) {
    for (auto [Index, Letter] : llvm::enumerate(StringRef("aAbBcClLw")))
      Named[Letter] = Index + 1;
  }

  Formula run() {
    while (!Text.empty()) {
      char Letter = Text.front();
      Text = Text.drop_front(2);
      size_t Start = Result.Terms.size();
      uint8_t Value = Named[Letter] = expression();
      Result.FlagStart = Letter == 's' ? Start : Result.Terms.size();
      if (Letter == 'd' || Letter == 'D' || Letter == 's')
        (Letter == 'd' ? Result.Low : Letter == 'D' ? Result.High : Result.Flag) = Value;
      Text.consume_front(";");
    }
    return Result;
  }

private:
  uint8_t expression() {
    Formula::Term Made;
    if (int64_t Number = 0; !llvm::isAlpha(Text.front()) && !Text.consumeInteger(0, Number)) {
      Made.Constant = Number;
      return add(Made);
    }
    StringRef Word = Text.take_while(llvm::isAlpha);
    Text = Text.drop_front(Word.size());
    if (Word.size() == 1 && Named.contains(Word.front())) {
      Result.ReadsHigh |= Word == "A" || Word == "B" || Word == "C";
      return Named[Word.front()];
    }
    const StringRef *Name = llvm::find(MicroNames, Word);
    if (Name == std::end(MicroNames))
      llvm::reportFatalInternalError("a formula has the unknown word '" + Word + "'");
    Made.Op = static_cast<Micro>(Name - MicroNames);
    for (uint8_t &Operand : Made.Operands)
      if (Text.consume_front("(") || Text.consume_front(","))
        Operand = expression();
    Text.consume_front(")");
    return add(Made);
  }

  uint8_t add(Formula::Term Made) {
    Result.Terms.push_back(Made);
    return Formula::InputCount + Result.Terms.size() - 1;
  }

  StringRef Text;
  std::map<char, uint8_t> Named;
  Formula Result;
};

} // namespace

Formula Formula::parse(StringRef Text) { return Parser(Text).run(); }

} // namespace amdgpulint
