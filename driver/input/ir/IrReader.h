/// \file
/// Translates LLVM IR into the model: a value is a virtual register, and an argument is an
/// instruction at the top of the entry block.
#pragma once

#include "driver/input/Snapshot.h"
#include "driver/input/Source.h"

namespace llvm {
class DILocation;
class Function;
} // namespace llvm

namespace amdgpulint {

struct IrOrigin {
  /// The `.ll` or `.bc` file that holds the function as it is now; passes may then go on to change
  /// it. If null, the function must stay as it is while the snapshot is used, since it is printed
  /// when there is a finding.
  const Source *File = nullptr;
  /// What findings call the text, unless `File` is text and the input.
  std::string ListingName;
  /// From the command line. A cpu here wins over the function's attributes.
  std::string Cpu, Features;
};

bool hasCrossLaneOperation(const llvm::Function &F);

/// Whether a rule on IR has anything to look at. Most functions need no translation.
bool isReadAsIr(const llvm::Function &F, bool IsInput);

/// The `LLVMContext` and `From.File` must outlive the snapshot.
Snapshot readIr(const llvm::Function &F, const IrOrigin &From);

/// The line of the original source, if debug information gives one.
std::optional<Region> sourceOf(const llvm::DILocation *Location);

} // namespace amdgpulint
