#include "driver/check/FindingKey.h"

#include <deque>
#include <map>

namespace amdgpulint {

std::vector<FindingKey> keysOf(llvm::ArrayRef<LocatedFinding> Findings) {
  std::vector<FindingKey> Keys;
  for (const LocatedFinding &D : Findings)
    Keys.push_back({D.Severity, D.Signature, D.Message});
  return Keys;
}

std::vector<std::optional<size_t>> pairFindings(llvm::ArrayRef<FindingKey> Later,
                                                llvm::ArrayRef<FindingKey> Earlier) {
  std::vector<std::optional<size_t>> Partner(Later.size());
  std::vector<bool> IsTaken(Earlier.size());
  for (int Strictness : {2, 1, 0}) {
    auto Key = [&](const FindingKey &F) {
      return std::tuple(F.Severity, llvm::StringRef(Strictness >= 1 ? F.Signature.c_str() : ""),
                        llvm::StringRef(Strictness == 2 ? F.Message.c_str() : ""));
    };
    std::map<std::tuple<Level, llvm::StringRef, llvm::StringRef>, std::deque<size_t>> Free;
    for (auto [Index, F] : llvm::enumerate(Earlier))
      if (!IsTaken[Index])
        Free[Key(F)].push_back(Index);
    for (auto [Index, F] : llvm::enumerate(Later)) {
      auto Alike = Free.find(Key(F));
      if (Partner[Index] || Alike == Free.end() || Alike->second.empty())
        continue;
      Partner[Index] = Alike->second.front();
      IsTaken[Alike->second.front()] = true;
      Alike->second.pop_front();
    }
  }
  return Partner;
}

} // namespace amdgpulint
