#include "checkers/core/Checker.h"

namespace amdgpulint {
namespace {

std::vector<const Checker *> &registered() {
  static std::vector<const Checker *> All;
  return All;
}

auto positionOf(llvm::StringRef Name) {
  return llvm::partition_point(registered(), [&](const Checker *C) { return C->name() < Name; });
}

} // namespace

void registerChecker(llvm::StringRef Name, Checker &C) {
  C.Name = Name;
  registered().insert(positionOf(Name), &C);
}

llvm::ArrayRef<const Checker *> allCheckers() { return registered(); }

const Checker *findChecker(llvm::StringRef Name) {
  auto Found = positionOf(Name);
  return Found != registered().end() && (*Found)->name() == Name ? *Found : nullptr;
}

} // namespace amdgpulint
