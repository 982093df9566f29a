/// \file
/// Whether one lane ever uses what a cell holds: liveness on the lane graph, found on demand.
///
/// A search goes forward over (node, cell). A move that the lane executes carries the value on, so
/// a copy into a dead register is no use; a write that it executes ends the search for that cell.
/// Any other read counts, even one whose result is dropped, such as the operand that a select does
/// not pick.
#pragma once

#include "checkers/analysis/Witness.h"
#include "checkers/analysis/lanes/LaneSearch.h"

namespace amdgpulint {

struct LaneUse {
  /// It has no operand where a call or a return takes the value without naming it.
  Place Reader;
  /// From the node where the search began to the reader's.
  std::vector<NodeId> Path;
  /// The moves that carried the value there.
  std::vector<InstrId> Carriers;
};

class LaneUses {
public:
  enum class Of : uint8_t {
    /// A value that the compiler has put there for every lane, so that any reader needs it.
    AnyReader,
    /// The lane's own value. Whole-wave code and lane reads do not count as uses.
    TheLaneAlone,
  };

  LaneUses(LaneSearch &Search, Of Whose) : Search(Search), Whose(Whose) {}

  /// The nearest use of what \p C holds at \p From.
  std::optional<LaneUse> find(LanePoint From, Cell C);

private:
  struct Item {
    LanePoint At;
    Cell Holder;
    size_t Parent;
  };

  std::optional<LaneUse> scan(size_t Index);
  bool isUse(const LaneNode &N, const Instruction &I, Cell Holder) const;
  LaneUse describe(size_t Index, const Instruction &Reader) const;

  LaneSearch &Search;
  Of Whose;
  std::vector<Item> Queue;
  /// What the current search has queued, and what earlier ones showed to be dead.
  llvm::DenseSet<std::tuple<NodeId, InstrId, Cell>> Seen;
};

} // namespace amdgpulint
