/// \file
/// Keeps what `v_writelane` puts into the lanes that have no values of their own. The lane that
/// stands for them holds a name for all of it, so it survives any copy, spill and reload.
#pragma once

#include "checkers/analysis/values/Wave.h"
#include "checkers/model/semantics/Micro.h"

#include "llvm/ADT/DenseMap.h"

namespace amdgpulint::values {

class SpillLanes {
public:
  struct Value {
    uint32_t Bits = 0, Undefined = 0;
    bool operator==(const Value &) const = default;
  };

  void clear() {
    IndexOfName.clear();
    Contents.clear();
  }

  /// \p Held is what the standing-in lane holds.
  Value read(Value Held, unsigned Number) const {
    const Row *Found = find(Held);
    return Found ? (*Found)[Number] : Held;
  }

  Value write(Value Held, unsigned Number, Value New) {
    Row Changed;
    const Row *Found = find(Held);
    Found ? void(Changed = *Found) : Changed.fill(Held);
    Changed[Number] = New;
    // Both snapshots give the same name to the same writes.
    uint32_t Name =
        hashOf(Held.Undefined ? ~Number : Held.Bits, New.Bits, Number, 1 + New.Undefined);
    for (; !IndexOfName.try_emplace(Name, Contents.size()).second;
         Name = scramble(Name + Contents.size()))
      if (Contents[IndexOfName[Name]] == Changed)
        return {Name};
    Contents.push_back(Changed);
    return {Name};
  }

private:
  using Row = std::array<Value, 64>;

  const Row *find(Value Held) const {
    auto Found = Held.Undefined ? IndexOfName.end() : IndexOfName.find(Held.Bits);
    return Found == IndexOfName.end() ? nullptr : &Contents[Found->second];
  }

  llvm::DenseMap<uint64_t, uint32_t> IndexOfName;
  std::vector<Row> Contents;
};

} // namespace amdgpulint::values
