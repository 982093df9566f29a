#include "checkers/analysis/values/Excuses.h"

#include "checkers/model/semantics/Transfer.h"

#include "llvm/ADT/MapVector.h"

namespace amdgpulint::values {
namespace {

using Accesses = llvm::SmallVector<const TracedAccess *, 2>;
using AccessesByWord = llvm::MapVector<std::pair<uint64_t, unsigned>, Accesses>;

AccessesByWord byWord(const Trace &T) {
  AccessesByWord Words;
  for (const TracedAccess &A : T.Accesses)
    for (uint64_t Word = A.Key >> 2; Word <= (A.Key + A.Bytes - 1) >> 2; ++Word)
      Words[{Word, A.Lane}].push_back(&A);
  return Words;
}

bool isFormatted(const Instruction &I) {
  const Transfer *Means = Transfer::of(*I.Op);
  return Means && Means->IsFormatted;
}

/// \p ByChance says that the pointers were made to collide, and need not be one in the source.
bool mayBeTakenApart(const Function &F, const Instruction &A, const Instruction &B, Space In,
                     bool ByChance) {
  if (A.accessesConstant() || B.accessesConstant() || isFormatted(A) || isFormatted(B) ||
      (A.Access.HasScopes && B.Access.HasScopes) ||
      (A.Access.Type && B.Access.Type && A.Access.Type != B.Access.Type))
    return true;
  if (!ByChance)
    return false;
  bool AreNamed = A.Access.NamesValue && B.Access.NamesValue;
  if (In == Space::Global)
    return F.MayHaveNoAliasArguments && AreNamed;
  // Variables lie side by side in LDS and on the stack, so a stray index leads into the next. And
  // LLVM knows of some generic pointers that they lead to neither.
  return In == Space::Buffer || AreNamed || A.AddressSpaces != B.AddressSpaces;
}

bool hasExcusedPair(const Program &Code, const Accesses &OfWord, bool ByChance) {
  llvm::SmallMapVector<const Instruction *, bool, 4> Stores;
  for (const TracedAccess *A : OfWord)
    Stores[&Code.instructionOf(A->At.StepIndex)] |= A->IsStore;
  for (auto [Store, IsStore] : Stores)
    for (const Instruction *Other : llvm::make_first_range(Stores))
      if (IsStore && Other != Store &&
          mayBeTakenApart(*Code.Code, *Store, *Other, OfWord.front()->In, ByChance))
        return true;
  return false;
}

/// Whether the later accesses see or leave what the earlier ones do not. A load may be dropped.
bool differ(const Accesses &Earlier, const Accesses &Later) {
  auto StoresIn = [](const Accesses &All) {
    llvm::SmallVector<std::pair<uint64_t, uint32_t>> Stores;
    for (const TracedAccess *A : All)
      if (A->IsStore)
        Stores.emplace_back(A->Key, A->Value);
    return Stores;
  };
  auto LoadsIn = [](const Accesses &All) {
    llvm::SmallVector<std::tuple<size_t, uint64_t>> Loads;
    size_t Stores = 0;
    for (const TracedAccess *A : All)
      A->IsStore ? void(++Stores) : void(Loads.emplace_back(Stores, A->Key));
    llvm::sort(Loads);
    return Loads;
  };
  auto Before = StoresIn(Earlier), After = StoresIn(Later);
  bool AreSame = Before == After;
  llvm::sort(Before);
  llvm::sort(After);
  bool AreSwapped = !AreSame && Before == After;
  return AreSwapped || !llvm::includes(LoadsIn(Earlier), LoadsIn(Later));
}

} // namespace

bool reordersSeparateAccesses(const Trace &Earlier, const Trace &Later, const Scenario &Run) {
  AccessesByWord OfLater = byWord(Later);
  bool ByChance = Run.Are != Scenario::Inputs::Wide;
  return llvm::any_of(byWord(Earlier), [&](const auto &Entry) {
    return Entry.second.size() > 1 && differ(Entry.second, OfLater.lookup(Entry.first)) &&
           hasExcusedPair(*Earlier.Code, Entry.second, ByChance);
  });
}

} // namespace amdgpulint::values
