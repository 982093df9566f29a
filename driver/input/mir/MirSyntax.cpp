#include "driver/input/mir/MirSyntax.h"

#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// What may trail the operands: `debug-location !9`, `pcsections !2` and the like.
bool isAnnotation(StringRef Piece) {
  return llvm::isLower(Piece.front()) &&
         (Piece.starts_with("debug-") || Piece.starts_with("pre-instr-") ||
          Piece.starts_with("post-instr-") || Piece.starts_with("heap-alloc-") ||
          Piece.starts_with("pcsections ") || Piece.starts_with("mmra ") ||
          Piece.starts_with("cfi-type "));
}

/// The first line of a bundle ends in a brace.
StringRef withoutBrace(StringRef Text) {
  Text = trimmed(Text);
  return Text.consume_back("{") ? trimmed(Text) : Text;
}

/// By character, whether it may start or end a part of an instruction.
constexpr auto IsMark = [] {
  std::array<bool, 256> Marks{};
  for (unsigned char C : std::string_view("\"/(<)>;,=:ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    Marks[C] = true;
  return Marks;
}();

class Splitter {
public:
  Splitter(StringRef Line, InstructionSyntax &Parts) : Line(Line), Parts(Parts) {}

  std::optional<SyntaxError> run() {
    for (; (At = nextMark()) < Line.size(); ++At)
      if (std::optional<SyntaxError> Failure = step())
        return Failure;
    if (Depth)
      return SyntaxError{Line.end(), "a bracket is not closed"};
    endPiece(Line.size());
    Parts.Whole = withoutBrace(Line);
    if (Parts.Opcode.empty())
      return SyntaxError{Line.begin(), "expected an instruction"};
    return std::nullopt;
  }

private:
  size_t nextMark() const {
    size_t Next = At;
    while (Next < Line.size() && !IsMark[static_cast<unsigned char>(Line[Next])])
      ++Next;
    return Next;
  }

  std::optional<SyntaxError> step() {
    switch (char C = Line[At]) {
    case '"':
      return skipTo("\"", "a string is not closed");
    case '/':
      return Line.substr(At).starts_with("/*") ? skipTo("*/", "a comment is not closed")
                                               : std::nullopt;
    case '(':
    case '<':
      ++Depth;
      break;
    case ')':
    case '>':
      if (!Depth--)
        return SyntaxError{Line.data() + At, "this bracket closes nothing"};
      break;
    case ';':
      Line = Line.take_front(At);
      break;
    case ',':
    case '=':
    case ':':
      if (!Depth)
        separate(C);
      break;
    default:
      if (!Depth && Parts.Opcode.empty() && llvm::isUpper(C) &&
          (!At || llvm::isSpace(Line[At - 1])))
        takeOpcode();
    }
    return std::nullopt;
  }

  std::optional<SyntaxError> skipTo(StringRef Closer, const char *Otherwise) {
    size_t End = Line.find(Closer, At + 1);
    if (End == StringRef::npos)
      return SyntaxError{Line.data() + At, Otherwise};
    At = End + Closer.size() - 1;
    return std::nullopt;
  }

  void separate(char Separator) {
    if (Separator == ',') {
      endPiece(At);
    } else if (Separator == '=' && Parts.Opcode.empty()) {
      endPiece(At);
      Parts.Results = Parts.Operands.size();
    } else if (Line.substr(At).starts_with("::")) {
      endPiece(At);
      Parts.Memory = Line.substr(At + 2);
      At = PieceStart = Line.size();
    }
  }

  /// The words before it are flags, such as `nofpexcept`.
  void takeOpcode() {
    Parts.Opcode = Line.substr(At).take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    PieceStart = At + Parts.Opcode.size();
    At = PieceStart - 1;
  }

  void endPiece(size_t End) {
    StringRef Piece = withoutBrace(Line.slice(PieceStart, End));
    PieceStart = End + 1;
    // A pass log puts no comma between the text of inline assembly and its options.
    size_t Options =
        Piece.ends_with("dialect]") ? Piece.find(" [", Piece.rfind('"') + 1) : StringRef::npos;
    if (Piece.consume_front("debug-location "))
      Parts.DebugLocation = Piece;
    else if (Options != StringRef::npos)
      Parts.Operands.append({Piece.take_front(Options), Piece.drop_front(Options + 1)});
    else if (!Piece.empty() && !isAnnotation(Piece))
      Parts.Operands.push_back(Piece);
  }

  StringRef Line;
  InstructionSyntax &Parts;
  size_t At = 0, PieceStart = 0;
  unsigned Depth = 0;
};

} // namespace

std::optional<SyntaxError> splitInstruction(StringRef Line, InstructionSyntax &Parts) {
  Parts.Operands.clear();
  Parts.Results = 0;
  Parts.Opcode = Parts.DebugLocation = Parts.Memory = {};
  return Splitter(trimmed(Line), Parts).run();
}

} // namespace amdgpulint
