#include "driver/fix/HiddenCounts.h"

#include "driver/input/mc/AssemblyText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// How many statements after an `s_getpc` may add to its result.
constexpr unsigned AddressSumStatements = 8;

bool isInName(char C) { return llvm::isAlnum(C) || C == '_' || C == '.' || C == '$'; }

bool isData(StringRef Word) {
  return Word.starts_with(".dc") ||
         llvm::is_contained({".byte", ".short", ".hword", ".value", ".word", ".long", ".int",
                             ".quad", ".octa", ".2byte", ".4byte", ".8byte", ".uleb128", ".sleb128",
                             ".fill", ".reloc", ".incbin"},
                            Word);
}

bool isBranch(StringRef Word) {
  return Word == "s_branch" || Word.starts_with("s_cbranch_") || Word.starts_with("s_call_") ||
         Word.starts_with("s_subvector_loop_") || Word.starts_with("s_add_pc_");
}

bool isGetPc(StringRef Word) { return Word.starts_with("s_getpc") || Word.starts_with("s_get_pc"); }

struct TextStatement {
  LineInSection At;
  /// `Word` is `Name` in lower case.
  std::string Word;
  StringRef Name, Operands;
  /// The macro whose body it is in.
  StringRef Macro;
  /// Within that macro, if there is one.
  bool IsConditional = false;
};

/// Follows the directives that change the section.
class SectionTracker {
public:
  /// Returns whether it is one of them.
  bool see(StringRef Word, StringRef Operands) {
    if (Word == ".pushsection")
      Stack.push_back(Current);
    if (Word == ".section" || Word == ".pushsection")
      enter(Operands.split(',').first.trim(" \t\""));
    else if (llvm::is_contained({".text", ".data", ".rodata", ".bss"}, Word))
      enter(Word);
    else if (Word == ".previous")
      std::swap(Current, Previous);
    else if (Word == ".popsection" && !Stack.empty())
      Current = Stack.pop_back_val();
    else
      return false;
    return true;
  }
  void enter(StringRef Name) { Previous = std::exchange(Current, Name.str()); }
  const std::string &current() const { return Current; }

private:
  std::string Current = ".text", Previous;
  llvm::SmallVector<std::string> Stack;
};

class CountFinder {
public:
  explicit CountFinder(StringRef Text) : Code(withoutComments(Text)) {}

  HiddenCounts find() {
    readStatements();
    for (const TextStatement &S : Statements)
      noteAlias(S);
    for (const TextStatement &S : Statements) {
      noteOffsets(S);
      noteConditionalCount(S);
    }
    return std::move(Found);
  }

private:
  struct MacroBody {
    bool Counts = false, CountsConditionally = false;
  };

  void readStatements() {
    SectionTracker Sections;
    /// The open macros, each with the depth of conditionals around it.
    llvm::SmallVector<std::pair<StringRef, unsigned>> Open;
    unsigned Number = 0, Depth = 0;
    bool MacrosChangeSection = false;
    for (StringRef Line : llvm::split(Code, '\n')) {
      LineInSection At{++Number, Open.empty() ? Sections.current() : ""};
      StringRef Name;
      for (;; Labels[Name].push_back(At)) {
        Name = Line.ltrim().take_while(isInName);
        Line = Line.ltrim().drop_front(Name.size()).trim();
        if (!Line.consume_front(":"))
          break;
      }
      std::string Word = Name.lower();
      if (Line.consume_front("=")) {
        Word = ".set";
      } else if (llvm::is_contained({".set", ".equ", ".equiv"}, StringRef(Word))) {
        Word = ".set";
        std::tie(Name, Line) = Line.split(',');
      }
      if (Word == ".macro") {
        Open.emplace_back(Line.take_while(isInName), std::exchange(Depth, 0));
        Macros.try_emplace(Open.back().first);
      } else if ((Word == ".endm" || Word == ".endmacro") && !Open.empty()) {
        Depth = Open.pop_back_val().second;
      } else if (Word.starts_with(".if")) {
        ++Depth;
      } else if (Word == ".endif" && Depth) {
        --Depth;
      } else if (!Word.empty()) {
        Statements.push_back(
            {At, Word, Name.trim(), Line, Open.empty() ? "" : Open.back().first, Depth > 0});
        if (!Open.empty())
          MacrosChangeSection |= SectionTracker().see(Word, Line);
        else if (!Sections.see(Word, Line) && MacrosChangeSection && Macros.contains(Name))
          Sections.enter("");
      }
    }
  }

  /// The definitions that \p Name may stand for. `1b` and `1f` stand for any `1:`.
  llvm::ArrayRef<LineInSection> definitionsOf(StringRef Name) const {
    if (!Name.empty() && llvm::isDigit(Name.front()) && !Name.consume_back("b") &&
        !Name.consume_back("f"))
      return {};
    auto Label = Labels.find(Name);
    return Label == Labels.end() ? llvm::ArrayRef<LineInSection>() : llvm::ArrayRef(Label->second);
  }

  /// One definition for each section that the labels in \p Expression may lie in.
  std::vector<LineInSection> labelsIn(StringRef Expression, const LineInSection &Here) const {
    std::vector<LineInSection> Named;
    auto Add = [&](const LineInSection &Label) {
      if (llvm::none_of(Named, [&](auto &Known) { return Known.Section == Label.Section; }))
        Named.push_back(Label);
    };
    while (!(Expression = Expression.drop_until(isInName)).empty()) {
      StringRef Name = Expression.take_while(isInName);
      Expression = Expression.drop_front(Name.size());
      if (Name == ".")
        Add(Here);
      llvm::for_each(definitionsOf(Name), Add);
      llvm::for_each(Aliases.lookup(Name), Add);
    }
    return Named;
  }

  bool isLabel(StringRef Name) const { return Name == "." || !definitionsOf(Name).empty(); }

  void noteAlias(const TextStatement &S) {
    if (S.Word != ".set")
      return;
    if (std::vector<LineInSection> Named = labelsIn(S.Operands, S.At); !Named.empty())
      Aliases[S.Name] = std::move(Named);
  }

  void noteOffsets(const TextStatement &S) {
    // Other symbols reach the object, and are compared there.
    bool HoldsValues = S.Word == ".set"
                           ? S.Name.starts_with(".L")
                           : isData(S.Word) || S.Word == ".irp" || Macros.contains(S.Name) ||
                                 S.Operands.contains("@abs");
    if (HoldsValues)
      for (StringRef Expression : llvm::split(S.Operands, ','))
        if (Expression.find_first_of("+-*/%<>&|^~") != StringRef::npos)
          noteArithmetic(Expression, S.At);
  }

  void noteArithmetic(StringRef Expression, const LineInSection &At) {
    static const llvm::Regex TwoTerms("^[( \t]*([[:alnum:]_.$]+)(@[a-z0-9@]*)?[ \t]*([-+])[ \t]*"
                                      "([[:alnum:]_.$]+)[) \t]*$");
    std::vector<LineInSection> Named = labelsIn(Expression, At);
    std::optional<int32_t> Bytes;
    if (llvm::SmallVector<StringRef, 5> Parts;
        !Named.empty() && TwoTerms.match(Expression, &Parts) && isLabel(Parts[1])) {
      bool Subtracts = Parts[3] == "-";
      if (Subtracts && isLabel(Parts[4]))
        return;
      if (int32_t Number = 0;
          definitionsOf(Parts[1]).size() == 1 && !Parts[4].getAsInteger(0, Number))
        Bytes = Subtracts ? -Number : Number;
    }
    for (const LineInSection &Label : Named)
      Found.Offsets.push_back({At.Line, Label, Bytes});
  }

  bool mayCountBytes(const TextStatement &S) {
    SinceGetPc = isGetPc(S.Word) ? 0 : SinceGetPc + 1;
    if (isBranch(S.Word))
      return definitionsOf(S.Operands.substr(S.Operands.rfind(',') + 1).trim()).empty();
    return isGetPc(S.Word) || isData(S.Word) || S.Word == ".include" ||
           (SinceGetPc < AddressSumStatements &&
            (S.Word.starts_with("s_add") || S.Word.starts_with("s_sub")));
  }

  void noteConditionalCount(const TextStatement &S) {
    MacroBody Called = Macros.lookup(S.Name);
    bool Counts = mayCountBytes(S) || Called.Counts;
    bool IsConditional = Called.CountsConditionally || (Counts && S.IsConditional);
    if (!S.Macro.empty()) {
      Macros[S.Macro].Counts |= Counts;
      Macros[S.Macro].CountsConditionally |= IsConditional;
    } else if (IsConditional) {
      Found.Conditional.push_back({S.At, Called.CountsConditionally});
    }
  }

  const std::string Code;
  std::vector<TextStatement> Statements;
  /// An alias is a symbol that is set from labels, and stands for their definitions.
  llvm::StringMap<std::vector<LineInSection>> Labels, Aliases;
  llvm::StringMap<MacroBody> Macros;
  unsigned SinceGetPc = AddressSumStatements;
  HiddenCounts Found;
};

} // namespace

HiddenCounts findHiddenCounts(StringRef Text) { return CountFinder(Text).find(); }

} // namespace amdgpulint
