#include "checkers/core/Checker.h"

#include <set>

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

std::string fullName(llvm::StringRef Rule, llvm::StringRef Kind) {
  return Kind.empty() ? Rule.str() : (Rule + "/" + Kind).str();
}

std::vector<std::string> allFullNames() {
  std::set<std::string> Names;
  for (const Checker *Rule : allCheckers()) {
    Names.insert(Rule->name().str());
    for (const FindingKind &Kind : Rule->kinds())
      Names.insert(fullName(Rule->name(), Kind.Name));
  }
  return {Names.begin(), Names.end()};
}

} // namespace amdgpulint
