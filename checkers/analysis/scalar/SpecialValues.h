/// \file
/// Where the value in SCC, VCC or M0 comes from at each instruction that reads it.
///
/// Lattice: for each of the four cells, the set of `Doubt`s that hold on some path. Meet: union.
/// Transfer: a write replaces the set, but passes on that an unread comparison was overwritten; a
/// read settles every doubt that it is reported for. A call writes every cell that its mask does
/// not keep.
///
/// Precision: every path counts, feasible or not. Which instruction raised a doubt is not kept;
/// `pathFromWrite` finds it again for the few reads that have one.
#pragma once

#include "checkers/analysis/ShortestPath.h"
#include "checkers/core/Context.h"
#include "checkers/model/SpecialRegisters.h"

namespace amdgpulint {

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
  /// It is a by-product, and no carry on its way to the next addition. That is often meant.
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

  /// The instructions whose write reaches \p Reader; none if many other readers come first.
  llvm::SmallVector<InstrId> writersOf(InstrId Reader, Cell Read) const;

private:
  class Flow;

  bool reads(const Instruction &I, Cell C) const;
  bool writes(const Instruction &I, Cell C) const;
  bool isScrap(const Instruction &Writer, Cell C) const;
  bool isEverRead(const Instruction &Writer, Cell C) const;
  Search judge(const Instruction &I, Cell C, Doubt D) const;

  const Function &F;
  std::vector<SpecialAccess> Accesses;
  std::vector<DoubtfulRead> Doubtful;
};

} // namespace amdgpulint
