#include "driver/check/Edits.h"

#include "checkers/model/CrossLane.h"
#include "driver/input/mir/MirSyntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using llvm::formatv;
using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Gathers replacements of slices of the input, and gives them out as edits to whole lines.
class Rewriter {
public:
  explicit Rewriter(const IrText &Input) : Input(Input) {}

  void replace(StringRef Old, std::string New) {
    Region At = Input.regionOf(Old);
    auto &[Text, Changes] = Lines[At.Line];
    Text = At.LineText;
    Changes.push_back({At.Column - 1, At.EndColumn - At.Column, std::move(New)});
  }

  /// Adds a line ahead of the statement, with its indentation unless the line is a label.
  void insertBefore(const IrStatement &Statement, StringRef New) {
    std::string Indent = indentOf(Statement);
    Region At = Input.regionOf(Statement.Whole);
    if (At.Column > Indent.size() + 1)
      replace(Statement.Whole.take_front(0), (New + "\n" + Indent).str());
    else
      Insertions[At.Line].push_back((New.ends_with(":") ? "" : Indent) + New.str());
  }

  void insertAfter(const IrStatement &Statement, StringRef New) {
    Insertions[Input.regionOf(Statement.Whole.take_back(0)).Line + 1].push_back(
        indentOf(Statement) + New.str());
  }

  std::vector<LineEdit> finish() {
    std::map<unsigned, LineEdit> Edits;
    for (auto &[Number, New] : Insertions)
      Edits[Number] = {Number, 0, New};
    for (auto &[Number, Changed] : Lines) {
      auto &[Text, Changes] = Changed;
      llvm::stable_sort(Changes, [](const Change &A, const Change &B) { return A.At < B.At; });
      for (const Change &C : llvm::reverse(Changes))
        Text.replace(C.At, C.Length, C.New);
      LineEdit &Edit = Edits[Number];
      Edit.Line = Number;
      Edit.ReplacedLines = 1;
      for (StringRef Line : llvm::split(Text, '\n'))
        Edit.NewLines.push_back(Line.str());
    }
    auto Sorted = llvm::make_second_range(Edits);
    return {Sorted.begin(), Sorted.end()};
  }

private:
  struct Change {
    size_t At, Length;
    std::string New;
  };

  std::string indentOf(const IrStatement &Statement) const {
    std::string Line = Input.regionOf(Statement.Whole).LineText;
    return Line.substr(0, Line.find_first_not_of(" \t"));
  }

  const IrText &Input;
  std::map<unsigned, std::pair<std::string, std::vector<Change>>> Lines;
  std::map<unsigned, std::vector<std::string>> Insertions;
};

/// A name that nothing in the function has. It holds the line number of \p Near, so
/// the edits for different findings do not clash either.
std::string freshName(StringRef Stem, StringRef Near, const IrText::Definition &Whole,
                      const IrText &Input) {
  std::string Name = formatv("{0}.{1}", Stem, Input.regionOf(Near).Line);
  while (Whole.StatementsByName.contains(Name) || Whole.BlocksByName.contains(Name) ||
         Whole.Header.contains(Name))
    Name += 'x';
  return Name;
}

/// Statements that pass a value unchanged through inline assembly that no pass can look into.
struct Barrier {
  /// Unique: it names the temporaries, and keeps passes from merging two barriers.
  std::string Name;
  StringRef Constraint;

  llvm::SmallVector<std::string> pass(StringRef Type, StringRef From, StringRef To) const {
    if (Type.starts_with("{")) {
      std::string Field = leadingType(irWordsOf(Type.drop_front())).str();
      return {formatv("%{0}.in = extractvalue {1} {2}, 0", Name, Type, From),
              call(Field, "%" + Name + ".in", "%" + Name + ".out"),
              formatv("{0} = insertvalue {1} {2}, {3} %{4}.out, 0", To, Type, From, Field, Name)};
    }
    // No register class holds these, so they go through as a wider integer.
    if (isNarrow(Type)) {
      std::string Wide = widened(Type);
      return {formatv("%{0}.in = zext {1} {2} to {3}", Name, Type, From, Wide),
              call(Wide, "%" + Name + ".in", "%" + Name + ".out"),
              formatv("{0} = trunc {1} %{2}.out to {3}", To, Wide, Name, Type)};
    }
    return {call(Type, From, To)};
  }

private:
  static StringRef elementOf(StringRef Type) {
    return Type.starts_with("<") ? Type.drop_back().rtrim().rsplit(' ').second : Type;
  }
  static bool isNarrow(StringRef Type) {
    StringRef Element = elementOf(Type);
    unsigned Bits = 0;
    return Element.consume_front("i") && !Element.getAsInteger(10, Bits) && Bits < 16;
  }
  static std::string widened(StringRef Type) {
    StringRef Element = elementOf(Type);
    return Type.str().replace(Element.begin() - Type.begin(), Element.size(), "i32");
  }
  std::string call(StringRef Type, StringRef From, StringRef To) const {
    return formatv(R"({0} = call {1} asm sideeffect "; {2}", "={3},0"({1} {4}))", To, Type, Name,
                   Constraint, From);
  }
};

/// A barrier on any operand keeps the call in place, but a selector may have to stay a constant. So
/// this takes the first operand that is computed or, if all are constants, the first.
void guardOperand(const IrStatement &Statement, const IrCall &Call, const std::string &Name,
                  Rewriter &Out) {
  if (Call.Arguments.empty())
    return;
  const IrOperand *Computed =
      llvm::find_if(Call.Arguments, [](const IrOperand &O) { return O.Value.starts_with("%"); });
  const IrOperand &Guarded = Computed == Call.Arguments.end() ? Call.Arguments.front() : *Computed;
  for (const std::string &Line : Barrier{Name, "v"}.pass(Guarded.Type, Guarded.Value, "%" + Name))
    Out.insertBefore(Statement, Line);
  Out.replace(Guarded.Value, "%" + Name);
}

/// The barrier takes over the name of the result, so no user changes and no number shifts.
void guardResult(const IrStatement &Statement, const IrCall &Call, const std::string &Name,
                 bool IsUniform, Rewriter &Out) {
  Out.replace(Statement.Result, "%" + Name);
  for (const std::string &Line :
       Barrier{Name, IsUniform ? "s" : "v"}.pass(Call.ResultType, "%" + Name, Statement.Result))
    Out.insertAfter(Statement, Line);
}

void splitBeforeBranch(const IrBlock &Split, const IrDefinition &Whole, const std::string &Name,
                       Rewriter &Out) {
  Out.insertBefore(Split.Statements.back(), "br label %" + Name);
  Out.insertBefore(Split.Statements.back(), Name + ":");
  std::string OldName = readLlvmName(Split.Label);
  for (const IrBlock &B : Whole.Blocks)
    for (const IrStatement &Statement : B.Statements) {
      if (StringRef Operation = Statement.Operation; takeIrWord(Operation) != "phi")
        break;
      forEachLocal(Statement.Operation, [&](StringRef Local) {
        if (readLlvmName(Local.drop_front()) == OldName)
          Out.replace(Local, "%" + Name);
      });
    }
}

} // namespace

std::vector<LineEdit> irEditsFor(const SourceEdit &Edit, const Function &F, const IrText &Input) {
  const IrText::Definition *Whole = Input.definitionOf(F);
  if (!Whole)
    return {};
  const Instruction &At = F[Edit.At.Instr];
  Rewriter Out(Input);
  if (Edit.Does == SourceEdit::Kind::SplitBeforeBranch) {
    const IrBlock *Split = Input.blockOf(F, At.Block);
    if (Split && !Split->Label.empty() && !Split->Statements.empty())
      splitBeforeBranch(*Split, *Whole, freshName("branch", Split->Label, *Whole, Input), Out);
    return Out.finish();
  }
  for (const IrStatement *Statement : Input.callsOf(F, At)) {
    IrCall Call = *splitCall(*Statement);
    std::string Name = freshName("pinned", Statement->Whole, *Whole, Input);
    if (Edit.Does == SourceEdit::Kind::BarrierOnOperand)
      guardOperand(*Statement, Call, Name, Out);
    else
      guardResult(*Statement, Call, Name, crossLaneOf(Opcode::ofIr(Call.Callee)).IsUniform, Out);
  }
  return Out.finish();
}

} // namespace amdgpulint
