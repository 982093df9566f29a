#include "driver/input/mir/MirOperands.h"

#include "checkers/model/InlineAsm.h"
#include "driver/support/QuickText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

/// Analyses keep arrays by register number. A function of a million instructions stays below it.
constexpr unsigned NumberLimit = 1 << 24;
constexpr unsigned FirstNumberForNames = 1 << 15;

bool isWordCharacter(char C) { return llvm::isAlnum(C) || C == '_' || C == '-'; }

StringRef takeWord(StringRef &Text) {
  StringRef Word = Text.take_while(isWordCharacter);
  Text = Text.drop_front(Word.size());
  return Word;
}

/// Takes the lower-case words that lead an operand. Those that we do not know mean nothing to us.
void takeFlags(StringRef &Text, Operand &O) {
  while (!Text.empty() && llvm::isLower(Text.front())) {
    StringRef Rest = Text;
    StringRef Word = takeWord(Rest);
    if (Word == "target-flags")
      Rest = Rest.split(')').second;
    if (Rest.empty() || !llvm::isSpace(Rest.front()))
      return;
    O.IsImplicit |= Word.starts_with("implicit");
    O.IsDef |= Word == "def" || Word == "implicit-def";
    O.IsUndef |= Word == "undef";
    O.IsDead |= Word == "dead";
    Text = trimmed(Rest);
  }
}

/// A mask names a convention, or lists what the callee keeps. A log cuts the list short, which is
/// in the order of LLVM's numbers: special registers, AGPRs, SGPRs, VGPRs, and then the tuples.
/// A VGPR counts as kept if one of its halves is.
CellSet keptBy(StringRef Mask) {
  if (Mask.starts_with("csr_"))
    return abi::keptByConvention(Mask);
  CellSet Kept;
  Register Last;
  for (StringRef Name : llvm::drop_begin(llvm::split(Mask, '$'))) {
    Last = Register::named(takeWord(Name));
    if (Last.Count == 1 && (Last.Part == Half::Both || Last.isPerLane()))
      Kept.set(Last.First);
  }
  bool EndsInSpecials = Last.First >= cell::Vcc && Last.First < cell::Vgpr;
  if (!Mask.contains(" more...") ||
      (!EndsInSpecials && (Last.Count != 1 || Last.Part != Half::Both)))
    return Kept;
  bool EndsInSgprs = Last.First < cell::Vcc, EndsInVgprs = Last.File == Bank::Vector;
  for (Cell C : llvm::seq(cell::PhysicalEnd)) {
    bool IsVgpr = C >= cell::Vgpr && C < cell::Agpr;
    if (IsVgpr ? !EndsInVgprs || C > Last.First
               : C < cell::Vcc && !EndsInVgprs && (!EndsInSgprs || C > Last.First))
      Kept.set(C);
    else if (C >= cell::Agpr && !EndsInVgprs && !EndsInSgprs && C > Last.First)
      Kept.set(C);
  }
  return Kept;
}

/// The flags of inline assembly, as a pass log spells them: `[sideeffect] [attdialect]`.
int64_t flagsOfInlineAsm(StringRef Text) {
  constexpr StringRef Bits[] = {"[sideeffect]", "[alignstack]", "[inteldialect]",
                                "[mayload]",    "[maystore]",   "[isconvergent]"};
  int64_t Flags = 0;
  for (auto [Bit, Name] : llvm::enumerate(Bits))
    Flags |= int64_t{Text.contains(Name)} << Bit;
  return Flags;
}

/// For a whole operand: `target-flags(amdgpu-rel32-lo) @table + 4`.
Relocation relocationOf(StringRef Text) {
  Relocation Which;
  if (Text.consume_front("target-flags("))
    Which.addFlag(Text.split(')').first);
  auto [Rest, Number] = Text.rsplit(' ');
  if ((Rest.ends_with(" +") || Rest.ends_with(" -")) && !Number.getAsInteger(10, Which.Offset))
    Which.Offset *= Rest.ends_with("-") ? -1 : 1;
  return Which;
}

unsigned cellsOfType(StringRef Type) {
  return std::clamp<uint64_t>(llvm::divideCeil(bitsOfType(Type), 32), 1, cell::PerVirtual);
}

} // namespace

uint64_t bitsOfType(StringRef Type) {
  unsigned Elements = 1, Size = 0;
  if (Type.consume_front("<") && !Type.consumeInteger(10, Elements))
    Type.consume_front(" x ");
  bool IsPointer = Type.starts_with("p");
  Type.drop_while(llvm::isAlpha).consumeInteger(10, Size);
  if (IsPointer)
    Size = Size == 7 ? 160 : Size == 8 ? 128 : llvm::is_contained({2U, 3U, 5U, 6U}, Size) ? 32 : 64;
  return uint64_t{Elements} * Size;
}

std::optional<unsigned> MirOperandReader::virtualIndex(StringRef Id) {
  unsigned Number = 0;
  bool IsNumbered = llvm::all_of(Id, llvm::isDigit);
  if (IsNumbered && (Id.getAsInteger(10, Number) || Number >= NumberLimit))
    return std::nullopt;
  unsigned Index = IsNumbered ? IndexOfNumber.try_emplace(Number, Virtuals.size()).first->second
                              : IndexOfName.try_emplace(Id, Virtuals.size()).first->second;
  if (Index == Virtuals.size())
    Virtuals.push_back(IsNumbered ? Virtual{.Number = Number} : Virtual{.Name = Id});
  return Index;
}

void MirOperandReader::setClass(Virtual &V, StringRef ClassName, StringRef Type) {
  if (std::exchange(V.ClassName, ClassName) == ClassName && Type.empty())
    return;
  if (Bank File = bankOfClass(ClassName); File != Bank::Unknown)
    V.File = File;
  V.IsNarrow |= isNarrowClass(ClassName);
  if (std::optional<unsigned> Cells = cellsOfClass(ClassName))
    V.Cells = *Cells;
  else if (!Type.empty())
    V.Cells = cellsOfType(Type);
}

void MirOperandReader::declare(StringRef Id, StringRef ClassName) {
  if (std::optional<unsigned> Index = virtualIndex(Id))
    setClass(Virtuals[*Index], ClassName, "");
}

std::optional<SyntaxError> MirOperandReader::readPercent(StringRef Text, Operand &Into) {
  const char *Start = Text.data() - 1;
  StringRef Id = takeWord(Text);
  if (llvm::is_contained<StringRef>({"bb", "stack", "fixed-stack"}, Id) &&
      Text.consume_front(".")) {
    uint32_t Number = 0;
    if (Text.consumeInteger(10, Number))
      return SyntaxError{Start, "expected a number after %" + Id.str() + "."};
    Into = Operand::of(Id == "bb" ? Operand::Kind::Block : Operand::Kind::StackSlot,
                       Id == "fixed-stack" ? -1 - int64_t{Number} : Number);
    return std::nullopt;
  }
  if (Id == "subreg" && Text.consume_front(".")) {
    Into = F.symbol(takeWord(Text));
    return std::nullopt;
  }
  if (llvm::is_contained<StringRef>({"ir", "ir-block", "const", "jump-table"}, Id) &&
      Text.starts_with("."))
    return std::nullopt;

  std::optional<unsigned> Index = virtualIndex(Id);
  if (!Index)
    return SyntaxError{Start, "expected a register name, or a number below " +
                                  std::to_string(NumberLimit)};
  Into.Is = Operand::Kind::Register;
  Into.Value = *Index + 1;
  Into.Reg = Text.consume_front(".") ? Register().subregister(takeWord(Text)) : Register();
  StringRef ClassName = Text.consume_front(":") ? takeWord(Text) : "";
  StringRef Type = Text.consume_front("(") && !Text.starts_with("tied") ? Text : "";
  if (!ClassName.empty() || !Type.empty())
    setClass(Virtuals[*Index], ClassName, Type);
  return std::nullopt;
}

std::optional<SyntaxError> MirOperandReader::read(StringRef Text, bool IsResult, Operand &Into) {
  const char *Start = Text.data();
  StringRef Whole = Text;
  Into = {};
  Into.IsDef = IsResult;
  takeFlags(Text, Into);
  if (Text.consume_front("%")) {
    if (std::optional<SyntaxError> Failure = readPercent(Text, Into))
      return Failure;
  } else if (Text.size() > 1 && Text[0] == '$' && llvm::isDigit(Text[1])) {
    // How a pass log describes an operand of inline assembly: `$0:[reguse]`.
    if (Text.contains(":[imm]"))
      Into = Operand::of(Operand::Kind::Immediate, ImmediateFlag);
  } else if (Text.starts_with("[")) {
    Into = Operand::of(Operand::Kind::Immediate, flagsOfInlineAsm(Text));
  } else if (Text.consume_front("$") || Text == "_") {
    Into.Is = Operand::Kind::Register;
    Into.Reg = Text == "_" ? Register() : Register::named(takeWord(Text));
  } else if (Text.consume_front("@") || Text.consume_front("&") ||
             Text.consume_front("intrinsic(@")) {
    Into = F.symbol(readLlvmName(Text), relocationOf(Whole));
  } else if (Text.starts_with("csr_") || Text.starts_with("CustomRegMask(") ||
             Text.starts_with("<regmask")) {
    Into = F.callMask(keptBy(Text));
  } else if (Text == "true" || Text == "false") {
    Into = Operand::of(Operand::Kind::Immediate, Text == "true");
  } else if (int64_t Value = 0; !Text.consumeInteger(0, Value) && !Text.starts_with(".")) {
    Into = Operand::of(Operand::Kind::Immediate, Value);
  }
  if (IsResult && !Into.isRegister())
    return SyntaxError{Start, "expected a register before the ="};
  return std::nullopt;
}

/// A name has to get the same number in every dump of the function, so it is hashed.
unsigned MirOperandReader::numberOf(Virtual &V) {
  if (!V.Number) {
    size_t Room = std::max<size_t>(FirstNumberForNames, llvm::NextPowerOf2(2 * IndexOfName.size()));
    unsigned Number = FirstNumberForNames + llvm::djbHash(V.Name) % Room;
    while (!IndexOfNumber.try_emplace(Number, 0).second)
      ++Number;
    V.Number = Number;
    F.VirtualNames.emplace(Number, V.Name.copy(*F.Arena));
  }
  return *V.Number;
}

void MirOperandReader::resolve(Operand &O) {
  if (!O.isRegister() || !O.Value)
    return;
  Virtual &V = Virtuals[std::exchange(O.Value, 0) - 1];
  Register Part = O.Reg;
  O.Reg = Register::makeVirtual(numberOf(V), Part.Count ? Part.Count : V.Cells, V.File);
  O.Reg.First += Part.First;
  O.Reg.Part = Part.Part;
  O.IsNarrow = V.IsNarrow;
}

} // namespace amdgpulint
