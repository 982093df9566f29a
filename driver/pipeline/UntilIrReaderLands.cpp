// Weak placeholders, so that the program links until driver/input/ir has its bodies. Then delete
// this.
#include "driver/input/ir/IrReader.h"
#include "driver/input/ir/ValueNames.h"
namespace amdgpulint {
[[gnu::weak]] bool hasCrossLaneOperation(const llvm::Function &) { return false; }
[[gnu::weak]] Snapshot readIr(const llvm::Function &, const IrOrigin &) { abort(); }
[[gnu::weak]] void nameValues(llvm::Function &) {}
[[gnu::weak]] std::string nameValuesInText(llvm::StringRef Text) { return Text.str(); }
} // namespace amdgpulint
