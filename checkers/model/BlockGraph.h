/// \file
/// Lets LLVM's graph algorithms walk the blocks of a function.
#pragma once

#include "checkers/model/Function.h"

#include "llvm/ADT/GraphTraits.h"

namespace amdgpulint {

/// Blocks sit in one array, so any block leads to all the others.
struct BlockWithId {
  const Block *First;
  const Block *operator()(BlockId Id) const { return First + Id; }
};

} // namespace amdgpulint

template <> struct llvm::GraphTraits<const amdgpulint::Function *> {
  using NodeRef = const amdgpulint::Block *;
  using ChildIteratorType = mapped_iterator<const amdgpulint::BlockId *, amdgpulint::BlockWithId>;

  static NodeRef getEntryNode(const amdgpulint::Function *F) { return F->Blocks.data(); }
  static ChildIteratorType child_begin(NodeRef B) { return {B->Successors.begin(), {B - B->Id}}; }
  static ChildIteratorType child_end(NodeRef B) { return {B->Successors.end(), {B - B->Id}}; }
};
