/// \file
/// What became of the blocks and instructions of one snapshot in a later one, both in SSA form.
///
/// A value is matched by its name in IR and by its number in MIR. A block is matched by its name,
/// by a phi or a branch in it, by its place in the graph, or by its stores, in that order. The rest
/// follows from users: if a matched user now reads another instruction of the same opcode, that one
/// is the *heir* of what it read before. A value that vanished is thus never taken for merged
/// unless a user shows where it went.
#pragma once

#include "checkers/analysis/Cfg.h"
#include "checkers/analysis/ssa/Values.h"

#include "llvm/ADT/DenseSet.h"

namespace amdgpulint {

class Counterparts {
public:
  Counterparts(Context &Before, Context &After);

  /// `NoBlock` if it is gone.
  BlockId blockAfter(BlockId Earlier) const { return LaterBlocks[Earlier]; }
  /// `NoBlock` if it is new.
  BlockId blockBefore(BlockId Later) const { return EarlierBlocks[Later]; }
  /// The instructions that now do the work of \p Earlier: itself, or what its users read instead.
  llvm::ArrayRef<InstrId> heirsOf(InstrId Earlier) const { return Heirs[Earlier]; }
  /// Whether its result kept its name or number.
  bool survives(InstrId Earlier) const { return Survives[Earlier]; }
  /// Whether the search for its heirs stopped early.
  bool isUnfollowed(InstrId Earlier) const { return Unfollowed[Earlier]; }
  /// Whether it is the heir of more than one.
  bool isShared(InstrId Later) const { return Inheritances[Later] > 1; }
  /// False if the two are known to have different operands.
  bool readsTheSame(const Instruction &Earlier, const Instruction &Later) const;
  /// Whether a pass found that an IR branch always goes one way, and removed it.
  bool wasDecided(const Instruction &Branch) const;

private:
  using Pair = std::pair<const Instruction *, const Instruction *>;

  std::vector<Pair> pairsByName() const;
  std::vector<Pair> pairsByNumber() const;
  void pairBlocks(BlockId Earlier, BlockId Later);
  void pairBlocksByName();
  void pairBlocksByEdges();
  void pairBlocksByContents();
  void pairEffectsInOrder();
  void pairEffectsOf(BlockId Earlier, BlockId Later);
  void pairOperands(llvm::ArrayRef<const Instruction *> Earlier,
                    llvm::ArrayRef<const Instruction *> Later);
  void follow();
  void leaveUnfollowed(const Instruction *Earlier);
  void followChange(const Instruction *Earlier, const Instruction *Later);

  const Function &Old, &New;
  const Values &OldValues, &NewValues;
  std::vector<BlockId> LaterBlocks, EarlierBlocks, UnexploredBlocks;
  std::vector<llvm::SmallVector<InstrId, 1>> Heirs;
  std::vector<bool> Survives, Unfollowed;
  std::vector<unsigned> Inheritances;
  std::vector<Pair> Pending;
  llvm::DenseMap<const Instruction *, unsigned> Attempts;
  llvm::DenseSet<Pair> Tried;
};

} // namespace amdgpulint
