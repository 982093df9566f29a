/// \file
/// Copies, spills, reloads and lane moves, as moves of one dword between cells.
///
/// Stack dwords are cells too. One is named by its frame object, or once frames are laid out by its
/// address: the value that its base register comes from, and the distance from that. An access
/// through a per-lane address is no move at all.
#pragma once

#include "checkers/core/Context.h"
#include "checkers/model/Access.h"

namespace amdgpulint {

/// A cell, or the one lane of a vector cell that `v_writelane` and `v_readlane` name.
struct Home {
  static constexpr uint8_t AllLanes = 0xff;
  Cell Where = 0;
  uint8_t Lane = AllLanes;

  auto operator<=>(const Home &) const = default;
};

struct Move {
  enum class Kind : uint8_t { Copy, Constant, Undefined };
  Home To;
  Kind Is = Kind::Copy;
  Home From;
  int32_t Constant = 0;
};

using MoveList = llvm::SmallVector<Move, 4>;

/// They all happen at once. A cell that \p I writes and no move names takes a computed value.
MoveList movesOf(Context &Ctx, const Instruction &I);
/// The same without spills and reloads.
MoveList registerMovesOf(const Instruction &I);

/// Whether two stack cells have one base, so that they differ only if their addresses do.
bool shareBase(Cell A, Cell B);

/// The move among \p Moves that fills \p To, narrowed to its lane if it names one.
std::optional<Move> moveInto(Home To, llvm::ArrayRef<Move> Moves);

/// Whether \p I changes \p C, a register or a stack cell. \p Moves are those of \p I.
bool overwrites(const Instruction &I, llvm::ArrayRef<Move> Moves, Cell C, const Target &Chip);

} // namespace amdgpulint
