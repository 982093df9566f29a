/// \file
/// Registers as ranges of 32-bit cells in one flat space, so that overlap is arithmetic.
#pragma once

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace amdgpulint {

using Cell = uint32_t;

namespace cell {
constexpr Cell Sgpr = 0;
constexpr Cell Vcc = 106;
constexpr Cell Ttmp = 108;
constexpr Cell M0 = 124;
constexpr Cell Exec = 126;
constexpr Cell FlatScratch = 128;
constexpr Cell XnackMask = 130;
constexpr Cell Scc = 132;
constexpr Cell Mode = 133;
constexpr Cell LdsDirect = 134;
/// Every special register that has no cell: placeholders such as `$sp_reg`, and unknown names.
constexpr Cell Other = 135;
/// These can only be read: the two apertures of generic addresses, and the tests of two masks.
constexpr Cell PrivateBase = 136, SharedBase = 138, VccZero = 140, ExecZero = 141;
/// This too: where gfx1250's scratch lies among generic addresses.
constexpr Cell FlatScratchBase = 142;
constexpr Cell Vgpr = 256;
constexpr Cell Agpr = Vgpr + 1024;
constexpr Cell PhysicalEnd = Agpr + 256;
/// Virtual register N owns the `PerVirtual` cells from `Virtual + N * PerVirtual` on.
constexpr Cell Virtual = 2048;
constexpr unsigned PerVirtual = 32;
/// Stack dwords follow the virtual registers; `Moves` numbers them.
constexpr Cell Stack = 1U << 31;
} // namespace cell

/// Scalar registers hold one value a wave, the other two one a lane. IR values have no bank.
enum class Bank : uint8_t { Unknown, Scalar, Vector, Accumulator };

/// The part of its cell that a 16-bit register names.
enum class Half : uint8_t { Both, Low, High };

struct Register {
  Cell First = 0;
  /// 0 for `$noreg`, `off` and `null`, which overlap nothing.
  uint16_t Count = 0;
  Bank File = Bank::Unknown;
  Half Part = Half::Both;

  static Register physical(Cell First, unsigned Count = 1);
  static Register makeVirtual(unsigned Number, unsigned Count, Bank File) {
    return {cell::Virtual + Number * cell::PerVirtual, static_cast<uint16_t>(Count), File};
  }

  /// Reads LLVM's name for a physical register, in either case: `vgpr2_vgpr3`, `EXEC_LO`.
  static Register named(llvm::StringRef Name);

  /// Narrows a whole register by one of LLVM's subregister indexes: `sub2_sub3`, `hi16`.
  Register subregister(llvm::StringRef Index) const;

  Cell end() const { return First + Count; }
  auto cells() const { return llvm::seq(First, end()); }
  bool contains(Cell C) const { return C - First < Count; }
  bool overlaps(Register Other) const {
    return Count && Other.Count && First < Other.end() && Other.First < end();
  }
  bool isScalar() const { return File == Bank::Scalar; }
  bool isPerLane() const { return File == Bank::Vector || File == Bank::Accumulator; }
  /// False for a register that has no cell of its own, or whose value is worked out as it is read.
  bool holdsValue() const { return First < cell::Other || First >= cell::Vgpr; }
  bool isVirtual() const { return First >= cell::Virtual && First < cell::Stack; }
  unsigned virtualNumber() const { return (First - cell::Virtual) / cell::PerVirtual; }
  bool operator==(const Register &) const = default;

  /// As assembly spells it: `v[2:3]`, `vcc_lo`; `%5` for a virtual register.
  std::string str() const;
  /// As MIR spells a whole physical register: `$vgpr2_vgpr3`.
  std::string mirName() const;
};

/// The bank of one of LLVM's register classes or banks, in either case: `sreg_64_xexec`, `vgpr`.
Bank bankOfClass(llvm::StringRef ClassName);

inline bool isNarrowClass(llvm::StringRef ClassName) {
  return ClassName.equals_insensitive("vgpr_16");
}
/// How many cells a register of that class has, if its name tells.
std::optional<unsigned> cellsOfClass(llvm::StringRef ClassName);

} // namespace amdgpulint
