/// \file
/// What the opcodes of the two ALUs compute. Integer and mask operations are interpreted. Floating
/// point is hashed, by a name that all forms of one operation share.
#pragma once

#include "checkers/model/Opcode.h"
#include "checkers/model/semantics/Formula.h"

namespace amdgpulint {

/// How an operand is read or written.
enum class ValueType : char {
  None = '-',
  Word = 'w',
  Long = 'q',
  Unsigned16 = 'h',
  Signed16 = 'i',
  Half = 'g',
  Float = 'f',
  Double = 'F',
  /// Two halves, which the modifiers pick and negate.
  Halves = 'p',
  /// A float, or a half that is widened, as the modifiers say.
  Mixed = 'x',
  /// 0 or 1: SCC, or the lane's bit of a mask.
  Bit = 'm',
};

inline bool isFloat(ValueType T) {
  return T == ValueType::Half || T == ValueType::Float || T == ValueType::Double;
}
inline bool is16Bit(ValueType T) {
  return T == ValueType::Unsigned16 || T == ValueType::Signed16 || T == ValueType::Half;
}
inline bool is64Bit(ValueType T) { return T == ValueType::Long || T == ValueType::Double; }

/// The relations of two numbers for which a comparison holds.
namespace relation {
constexpr uint8_t Less = 1, Equal = 2, Greater = 4, Unordered = 8;
/// Not a relation: the second operand names classes of floating-point numbers.
constexpr uint8_t InClass = 16;
} // namespace relation

struct Arithmetic {
  ValueType Result = ValueType::None;
  llvm::SmallVector<ValueType, 3> Sources;
  /// A formula that names no upper half gets a hash of each wide source, unless it is `Cellwise`.
  Formula Computes;
  /// For a comparison, which has no formula.
  std::optional<uint8_t> HoldsFor;
  /// The seed of its hashes.
  uint32_t Seed = 0;
  /// The formula makes each cell of the result from the same cell of each source.
  bool Cellwise = false;
  /// The formula is for each half of a register, or each register of a pair.
  bool Packed = false;
  /// It has no formula: a truth table follows its sources.
  bool TakesTable = false;
  /// The first two sources come the other way round.
  bool Reversed = false;
  /// On the scalar unit, SCC says whether the result is not 0.
  bool TestsResult = false;
  /// The last source is also the destination, and may have no modifiers.
  bool Accumulates = false;
  /// Without a destination for it, the carry goes to VCC.
  bool CarriesToVcc = false;
  /// The half that a 16-bit result goes to, with the other taken from an operand after the sources.
  std::optional<unsigned> MergesAtBit;
  /// On gfx9, a 16-bit result leaves the upper half of its register alone.
  bool KeepsUpperHalf = false;

  /// Null if the opcode has no row.
  static const Arithmetic *of(const Opcode &Op);
  /// The same for the two operations of a dual instruction.
  using Halves = std::array<const Arithmetic *, 2>;
  static const Halves &halvesOf(const Opcode &Dual);
};

/// The same on every run of the program.
uint32_t seedOf(llvm::StringRef Name);

} // namespace amdgpulint
