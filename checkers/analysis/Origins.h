/// \file
/// Where the value in a register, a lane or a stack slot comes from, found on demand.
///
/// A query walks back from write to write. Each write and each start of a block that it meets
/// becomes a node, which later queries share, so all of them together cost no more than one pass
/// for each cell. Lattice: a set of origins. Meet: union. Transfer: a move passes on the origins of
/// its source, and any other write is an origin itself.
///
/// Precision: every path counts, feasible or not. A move is taken to reach every lane; `LaneValues`
/// asks the same of one lane.
#pragma once

#include "checkers/analysis/Moves.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint {

/// A value, in terms of some earlier point.
struct ValueOrigin {
  enum class Kind : uint8_t {
    /// What `At` holds at that point. In the answer to a query, the point is the function's entry.
    Held,
    Constant,
    Undefined,
    /// What `By` wrote to `At`.
    Computed,
  };
  Kind Is = Kind::Held;
  Home At;
  InstrId By = 0;
  /// The constant, or what has been added since.
  int32_t Offset = 0;

  static ValueOrigin in(Cell C) { return {Kind::Held, {C}}; }
  bool isHeld() const { return Is == Kind::Held; }
  bool isComputed() const { return Is == Kind::Computed; }
  /// Wraps around, as a register does.
  void add(int64_t More) { Offset = static_cast<int32_t>(Offset + static_cast<uint32_t>(More)); }
  /// The same value in terms of the point before \p I, whose moves are \p Moves.
  ValueOrigin before(const Function &F, const Instruction &I, llvm::ArrayRef<Move> Moves) const;
  auto operator<=>(const ValueOrigin &) const = default;
};

/// Looks through copies, lane moves, spills, and calls that leave the register alone.
class Origins {
public:
  using Set = llvm::SmallVector<ValueOrigin, 1>;

  explicit Origins(Context &Ctx) : Origins(Ctx, Through::Moves) {}

  /// The origins of what \p At holds just before \p I. Empty if nothing reaches \p I.
  Set before(const Instruction &I, Home At);
  /// Whether there may be more origins than these.
  static bool isPartial(const Set &Found) { return Found.size() == MostOrigins; }

protected:
  enum class Through : uint8_t { Nothing, Moves, Additions };
  Origins(Context &Ctx, Through Follows);

private:
  static constexpr size_t MostOrigins = 16;

  struct Node {
    /// An instruction, or past those numbers the start of a block.
    uint32_t Point;
    Home At;
    Set Known;
    /// The nodes that take its value, and what they add to it.
    llvm::SmallVector<std::pair<uint32_t, int32_t>, 1> Users;
  };

  llvm::ArrayRef<InstrId> writersOf(Cell C);
  uint32_t nodeBefore(BlockId B, InstrId End, Home At);
  ValueOrigin stepBack(const Instruction &I, Home At);
  void expand(uint32_t N);
  void link(uint32_t From, uint32_t To, int32_t Added);
  void add(uint32_t To, ValueOrigin New);

  Context &Ctx;
  const Function &F;
  Through Follows;
  std::vector<InstrId> CallSites;
  /// In layout order, by cell. Scalar and other cells are each indexed when first asked for.
  llvm::DenseMap<Cell, llvm::SmallVector<InstrId, 2>> Writers;
  bool IsIndexed[2] = {};
  std::vector<Node> Nodes;
  llvm::DenseMap<std::tuple<uint32_t, Cell, uint8_t>, uint32_t> NodeAt;
};

/// Looks through nothing: each origin is the last write on some path.
struct LastWrites : Origins {
  explicit LastWrites(Context &Ctx) : Origins(Ctx, Through::Nothing) {}
};

/// For the stack pointer and other addresses: looks through the addition of a constant too. It
/// stops at a reload, and takes every call to keep the register. A constant has its `By` too, since
/// a relocation may patch it.
struct AddressOrigins : Origins {
  explicit AddressOrigins(Context &Ctx) : Origins(Ctx, Through::Additions) {}
};

} // namespace amdgpulint
