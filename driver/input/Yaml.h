/// \file
/// Walks YAML as it is parsed. A node of another kind than was asked for counts as empty.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/YAMLParser.h"

namespace amdgpulint {

inline std::string scalar(llvm::yaml::Node *Node) {
  llvm::SmallString<64> Storage;
  auto *Scalar = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(Node);
  return Scalar ? Scalar->getValue(Storage).str() : "";
}

inline void forEachKey(llvm::yaml::Node *Node,
                       llvm::function_ref<void(llvm::StringRef, llvm::yaml::Node *)> Visit) {
  if (auto *Mapping = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(Node))
    for (llvm::yaml::KeyValueNode &Entry : *Mapping) {
      std::string Key = scalar(Entry.getKey());
      Visit(Key, Entry.getValue());
    }
}

inline void forEachItem(llvm::yaml::Node *Node,
                        llvm::function_ref<void(llvm::yaml::Node *)> Visit) {
  if (auto *Sequence = llvm::dyn_cast_or_null<llvm::yaml::SequenceNode>(Node))
    for (llvm::yaml::Node &Item : *Sequence)
      Visit(&Item);
}

} // namespace amdgpulint
