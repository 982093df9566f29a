/// \file
/// Where the value in SCC, VCC or M0 comes from at each instruction that reads it.
///
/// Lattice: for each of the four cells, the set of `Doubt`s that hold on some path. Meet: union.
/// Transfer: a write replaces the set, but passes on that an unread comparison was overwritten; a
/// read clears every doubt that it is reported for. A call writes every cell that the callee may
/// change.
///
/// Precision: every path counts, feasible or not. Which instruction raised a doubt is not kept;
/// `pathFromWrite` finds it again for the few reads that have one.
#pragma once

#include "checkers/analysis/Witness.h"
#include "checkers/core/Context.h"
#include "checkers/model/Access.h"

namespace amdgpulint {

/// What a write is for.
enum class Purpose : uint8_t {
  /// A comparison, which has no other effect.
  Comparison,
  /// A value that is put there to be read: a move, a mask operation, a load.
  Value,
  /// The carry of an addition or subtraction.
  Carry,
  /// Any other by-product of an instruction whose result is elsewhere.
  ByProduct,
  /// A by-product that nothing is meant to read.
  Scrap,
};

/// For an instruction that writes \p C, which is SCC, M0 or a half of VCC.
Purpose purposeOfWrite(const Instruction &I, Cell C);

/// Why a value may not be the one that its reader was meant to see, the strongest first.
enum class Doubt : uint8_t {
  /// A call wrote it.
  Called,
  /// The writer marked it dead, or is of a kind whose write means nothing.
  Scrapped,
  /// It is a by-product that took the place of a comparison which nothing had read.
  LostComparison,
  /// Nothing has written it.
  Unset,
  /// It is a by-product, other than the carry of a wide addition. Correct code often reads one.
  Incidental,
};

struct DoubtfulRead {
  InstrId Reader;
  Cell Read;
  uint8_t Doubts = 0;
  /// Whether some path brings a value that is neither unset nor a callee's.
  bool MayBeSet = true;

  bool has(Doubt D) const { return Doubts >> static_cast<unsigned>(D) & 1; }
};

/// Whether it does no harm with a value that was never set: it only moves it, or may ignore it.
inline bool toleratesUnsetValue(const Instruction &I) {
  return I.is(Role::Copy) || I.is(Role::Spill) || I.is(Role::WriteLane) || sendsM0(*I.Op);
}

class SpecialValues {
public:
  explicit SpecialValues(Context &Code);

  /// In layout order.
  llvm::ArrayRef<DoubtfulRead> doubtfulReads() const { return Doubtful; }

  /// From the nearest write that raises \p D, or from the entry for `Unset`, to the reader.
  /// Empty for `LostComparison` if the comparison is read on another path.
  CodePath pathFromWrite(const DoubtfulRead &Use, Doubt D) const;

  /// The first instruction after the start of \p Path that writes what is read.
  InstrId writerOn(const CodePath &Path, const DoubtfulRead &Use) const;

private:
  class Flow;
  /// Sets of the four cells.
  struct Access {
    uint8_t Reads = 0, Writes = 0;
    /// The writes that the compiler marked dead.
    uint8_t Dead = 0;
  };

  void solve(bool AsksCallees);
  Access accessBy(const Instruction &I, bool AsksCallees) const;
  bool reads(const Instruction &I, Cell C) const;
  bool writes(const Instruction &I, Cell C) const;
  bool isScrap(const Instruction &Writer, Cell C) const;
  bool isEverRead(const Instruction &Writer, Cell C) const;
  Search judge(const Instruction &I, Cell C, Doubt D) const;

  Context &Ctx;
  const Function &F;
  std::vector<Access> Accesses;
  std::vector<DoubtfulRead> Doubtful;
};

} // namespace amdgpulint
